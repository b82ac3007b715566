"""Working out everything about a worded request: its risk, category, doubts, complexity and confidence."""
