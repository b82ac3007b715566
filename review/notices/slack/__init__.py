"""Holds in Slack: posting them, and taking a press of Approve or Deny."""
