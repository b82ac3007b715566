"""Views parse, call one action, and render."""
