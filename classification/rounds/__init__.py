"""Stored requests. A round is one submission; an exchange is a request with the rounds that followed it."""
