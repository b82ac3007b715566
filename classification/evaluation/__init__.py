"""Measuring an engine against labelled text."""
