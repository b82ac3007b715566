"""A reviewer's decision: who may make it, what it must contain, and what it changes."""
