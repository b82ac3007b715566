"""Queries: validated descriptions that compile to the ORM with their person's permissions. Never SQL."""
