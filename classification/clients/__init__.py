"""The systems that call Sluice, and their API keys."""
