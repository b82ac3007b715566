"""The audit trail, and the log files."""
