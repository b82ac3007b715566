"""Turning reviewers' decisions into better verdicts."""
