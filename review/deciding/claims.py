"""Claims, which keep two reviewers from working on one request. A claim expires unless it is renewed."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from classification.models import Classification
from escalation.models import Escalation
from review.accounts import people, teams
from review.deciding import two_approvals
from review.models import SpotCheck

LEASE = timedelta(minutes=5)

Item = Escalation | SpotCheck
ItemT = TypeVar("ItemT", Escalation, SpotCheck)


def open_item(classification: Classification) -> Item | None:
    """The open hold on a request, or else its waiting spot check."""
    return (
        classification.escalations.open().first()
        or SpotCheck.objects.waiting().filter(classification=classification).first()
    )


@transaction.atomic
def claim(item: Item, reviewer: User) -> bool:
    """Take or renew the claim on an item, and say whether that worked. Of several who try at once, one succeeds."""
    row = type(item).objects.filter(Q(pk=item.pk), _free_for(reviewer), closed_at=None)
    won = row.update(claimed_by=reviewer, claimed_until=timezone.now() + LEASE) == 1
    item.refresh_from_db(fields=["claimed_by", "claimed_until", "closed_at"])
    return won


def release(item: Item) -> None:
    type(item).objects.filter(Q(pk=item.pk)).update(claimed_by=None, claimed_until=None)


@transaction.atomic
def release_unless_renewed(item: Item, reviewer: User, *, until: datetime) -> None:
    """End the claim that a closing page had, unless another page, such as its own reload, has renewed it."""
    theirs = type(item).objects.filter(Q(pk=item.pk), claimed_by=reviewer, claimed_until=until)
    theirs.update(claimed_by=None, claimed_until=None)


@transaction.atomic
def release_all(reviewer: User, *, keep: Item | None = None) -> None:
    """End all of a reviewer's claims, except the one on `keep`."""
    for model in (Escalation, SpotCheck):
        held = model.objects.filter(claimed_by=reviewer)
        (held.exclude(Q(pk=keep.pk)) if isinstance(keep, model) else held).update(claimed_by=None, claimed_until=None)


def claim_next(queue: QuerySet[ItemT], reviewer: User, *, skipping: Collection[str] = ()) -> ItemT | None:
    """Claim the first item in the queue that nobody else has open and that this reviewer may release."""
    approved = two_approvals.awaiting_a_second().filter(reviewer=reviewer, classification=OuterRef("classification"))
    available = teams.assigned(queue, reviewer).filter(_free_for(reviewer))
    available = available.exclude(classification_id__in=skipping).exclude(Exists(approved))
    for item in available.select_related("classification")[:200]:
        is_own_risk = item.classification.chain_hold and people.needs_another_reviewer(reviewer, item.classification)
        if not is_own_risk and claim(item, reviewer):
            return item
    return None


def _free_for(reviewer: User) -> Q:
    """The condition that a reviewer may claim an item: it is unclaimed, theirs already, or abandoned."""
    # A subquery, because with a join PostgreSQL would not check the condition again after waiting for the row.
    deactivated = Q(claimed_by__in=User.objects.filter(is_active=False))
    return Q(claimed_by=None) | Q(claimed_by=reviewer) | Q(claimed_until__lte=timezone.now()) | deactivated
