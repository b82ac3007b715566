"""Policies by version, the reviewers' labels that refine them, and the built-in policies' data."""
