"""The HTTP API. Each view parses its request, calls one action, and renders the result."""
