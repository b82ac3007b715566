"""Background work, which django-q2's clusters run."""
