"""People, their roles, their teams and their tokens."""
