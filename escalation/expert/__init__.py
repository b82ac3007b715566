"""The expert tier: a larger encoder that takes unsure requests in the background, before the LLM or a person."""
