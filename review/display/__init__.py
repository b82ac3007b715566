"""A request, a tool call and their history, as a reviewer sees them."""
