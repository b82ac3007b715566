"""Telling reviewers of their holds: by mail, in Slack and by pager."""
