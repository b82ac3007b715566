"""What the hourly schedule erases and removes from the database."""

from datetime import datetime, timedelta

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone
from django_q.models import Failure

from classification.audit import chain
from classification.handoff import outbox
from classification.sessions import agent_sessions, totals
from classifier_site.removal import deleting, erasing
from review.models import Draft, Notice

KEEP_LEFTOVERS = timedelta(days=7)


def enforce() -> None:
    now = timezone.now()
    if settings.KEEP_TEXT:
        erasing.erase_older_than(now - settings.KEEP_TEXT)
    if settings.KEEP_MESSAGES:
        outbox.prune(before=now - settings.KEEP_MESSAGES)
    _delete_old_requests(now)
    agent_sessions.prune()
    totals.prune()
    Notice.objects.filter(escalation__closed_at__lt=now - KEEP_LEFTOVERS).delete()
    Draft.objects.filter(created_at__lt=now - KEEP_LEFTOVERS).delete()
    chain.prune(before=now - settings.KEEP_AUDIT)
    Failure.objects.filter(stopped__lt=now - KEEP_LEFTOVERS).delete()
    call_command("clearsessions")
    erasing.drop_old_pages()


def _delete_old_requests(now: datetime) -> None:
    """Delete what has outlived both its text and its audit records, and calls that passed after their own time."""
    before = now - max(settings.KEEP_TEXT, settings.KEEP_AUDIT) if settings.KEEP_TEXT else None
    calls_before = now - settings.KEEP_PASSED_CALLS if settings.KEEP_PASSED_CALLS else None
    deleting.delete_requests(before=before, passed_calls_before=calls_before)
    if before:
        deleting.delete_checks_and_tasks(before=before)
