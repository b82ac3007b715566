"""Which kind of work is asked for."""
