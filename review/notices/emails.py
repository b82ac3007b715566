"""E-mailing reviewers about immediate and overdue items."""

from collections import defaultdict

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import F, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from escalation.models import Escalation
from review.accounts import people, teams

MOST_LISTED = 100


def _unannounced() -> QuerySet[Escalation]:
    return Escalation.objects.queue().filter(alert_at__lte=timezone.now())


def has_news() -> bool:
    return settings.MAIL_IS_SET_UP and _unannounced().exists()


def send() -> None:
    """Mail each reviewer one list of what is new to them. It has no request text, which an inbox would keep."""
    now = timezone.now()
    items = list(_unannounced().select_related("classification__client")[:MOST_LISTED])
    for theirs, addresses in _recipients(items).items():
        subject = f"Sluice: {len(theirs)} urgent or overdue request{'s' * (len(theirs) > 1)}"
        EmailMessage(subject, render_to_string("review/alert.txt", {"items": theirs}), to=addresses).send()
    # Marked after sending: a crash in between repeats a mail, and loses none.
    with transaction.atomic():
        announced = Escalation.objects.filter(pk__in=[item.pk for item in items])
        announced.filter(due_at__lte=now).update(alert_at=None)
        announced.filter(due_at__gt=now).update(alert_at=F("due_at"))


def _recipients(items: list[Escalation]) -> dict[tuple[Escalation, ...], list[str]]:
    """The addresses to mail, grouped by the holds that they are to hear of."""
    roster, addresses = teams.Roster(), defaultdict(list)
    listed = Escalation.objects.filter(pk__in=[item.pk for item in items]).values_list("pk", flat=True)
    for person in people.reviewers().exclude(email=""):
        if ids := set(roster.for_person(listed, person)):
            addresses[tuple(item for item in items if item.pk in ids)].append(person.email)
    return addresses
