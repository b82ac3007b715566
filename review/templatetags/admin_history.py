"""A filter with which the admin shows its History button only where it leads to something."""

from django import template
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.db.models import Model

register = template.Library()


@register.filter
def has_history(row: Model) -> bool:
    """Whether a row was ever changed in the admin. Records never are, and commands write only to the audit trail."""
    return LogEntry.objects.filter(content_type=get_content_type_for_model(row), object_id=str(row.pk)).exists()
