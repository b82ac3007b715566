"""Signing in through an identity provider, and ending a person's access."""
