"""What earlier calls mean for the next one: an agent session's facts, a stop on it, and each tool's totals."""
