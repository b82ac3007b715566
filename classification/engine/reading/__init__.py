"""From characters to clauses: what asks, what is background, what was pasted."""
