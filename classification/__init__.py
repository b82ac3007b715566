"""Judging requests, storing them and handing them off. `engine/` does the judging."""
