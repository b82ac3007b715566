"""Text in, verdict out. No Django, no database, and no clock but the deadline."""
