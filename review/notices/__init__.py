"""Telling a team of its holds in Slack and by pager."""
