"""The command line: `sluice` once installed, and `manage.py` in a clone."""

import io
import os
import sys


def main() -> None:
    """Run the Django command that the arguments name."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "classifier_site.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Output quotes requests, which a terminal's encoding may have no letters for.
        sys.stdout.reconfigure(errors="backslashreplace")
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Sluice cannot start: {error}")
