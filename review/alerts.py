"""E-mailing reviewers about immediate and overdue items."""

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import F, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from escalation.models import Escalation
from review.people import DECIDE

MOST_LISTED = 100


def _unannounced() -> QuerySet[Escalation]:
    return Escalation.objects.queue().filter(alert_at__lte=timezone.now())


def has_news() -> bool:
    return settings.MAIL_IS_SET_UP and _unannounced().exists()


def send() -> None:
    """One mail for all that is new. It holds no request text, which could not be erased from an inbox."""
    now = timezone.now()
    items = list(_unannounced().select_related("classification__client")[:MOST_LISTED])
    recipients = User.objects.with_perm(DECIDE, backend="django.contrib.auth.backends.ModelBackend").exclude(email="")
    if items and (addresses := list(recipients.values_list("email", flat=True))):
        subject = f"Sluice: {len(items)} urgent or overdue request{'s' * (len(items) > 1)}"
        EmailMessage(subject, render_to_string("review/alert.txt", {"items": items}), to=addresses).send()
    # Marked after sending: a crash in between repeats a mail, and loses none.
    with transaction.atomic():
        announced = Escalation.objects.filter(pk__in=[item.pk for item in items])
        announced.filter(due_at__lte=now).update(alert_at=None)
        announced.filter(due_at__gt=now).update(alert_at=F("due_at"))
