"""The optional LLM: one metered client, and the ladder tier that uses it."""
