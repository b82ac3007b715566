"""Worded requests as operations: which verbs are asked for, on what, and where."""
