"""The consequence of doing what is asked."""
