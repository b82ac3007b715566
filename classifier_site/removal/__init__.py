"""Removing what was stored, across every app: erasing its text, deleting it whole, or masking its secrets."""
