"""What the hourly schedule compresses, erases and removes."""

from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone
from django_q.models import Failure

from classification import logfiles
from classification.audit import chain
from escalation import erasure

KEEP_FAILED_TASKS = timedelta(days=7)


def enforce() -> None:
    now = timezone.now()
    if settings.LOG_FOLDER:
        logfiles.tidy(settings.LOG_FOLDER, today=now.date())
    if settings.KEEP_TEXT:
        erasure.erase_older_than(now - settings.KEEP_TEXT)
    chain.prune(before=now - settings.KEEP_AUDIT)
    Failure.objects.filter(stopped__lt=now - KEEP_FAILED_TASKS).delete()
    call_command("clearsessions")
