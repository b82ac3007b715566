"""When it takes two people to release a request, and who the first was."""

from django.db import transaction
from django.db.models import F, QuerySet

from classification import actions
from classification.engine.policy.definition import DEFAULT
from classification.engine.terms import Json, Priority, Risk
from classification.models import Classification, PolicyVersion
from classification.rounds import events
from classification.rounds.outcomes import LABELS, current_labels
from review.accounts import people, teams
from review.models import Decision

RISK_OF_MARK: dict[str, Risk] = {Priority.IMMEDIATE: Risk.CRITICAL, Priority.HIGH: Risk.HIGH}


def asked_by_policy(name: str) -> Json:
    """For each risk level, the most approvals that the policy or `default` asks for."""
    # From the stored config, because building a whole policy is too slow for a list or a notification.
    active = PolicyVersion.objects.filter(name__in=[name, DEFAULT], is_active=True)
    asked = [approvals or {} for approvals in active.values_list("config__approvals", flat=True)]
    return {level: max(each.get(level, 1) for each in asked) for approvals in asked for level in approvals}


def needed(classification: Classification, *, risk: str | None = None, by_policy: Json | None = None) -> int:
    """How many people must approve the request. Neither a lower risk nor a milder round lowers the number.

    `risk` is one that a reviewer is about to give it.
    """
    rounds = [classification]
    if classification.number > 1:
        rounds += Classification.objects.filter(exchange=classification.exchange_id, number__lt=classification.number)
    rules = [rule for round in rounds for rule in round.house_rules]
    risks = [risk, *(round.risk for round in rounds), *(RISK_OF_MARK.get(round.chain_hold) for round in rounds)]
    highest = Risk.highest(risks) or Risk.MINIMAL
    by_policy = asked_by_policy(classification.policy) if by_policy is None else by_policy
    return max(
        [
            1,
            *(rule["approvals"] for rule in rules if rule["then"] == "hold"),
            *(count for level, count in by_policy.items() if Risk(level).floor <= highest.floor),
        ]
    )


def awaiting_a_second() -> QuerySet[Decision]:
    """The first approvals that have not been voided, of requests that have not changed since."""
    return Decision.objects.filter(
        occasion=Decision.Occasion.FIRST_APPROVAL, revision=F("classification__revision")
    ).order_by("id")


def first_of(classification: Classification) -> Decision | None:
    """The request's first approval, if it has one that counts."""
    first = awaiting_a_second().filter(classification=classification).first()
    return first if first and not _why_unentitled(first) else None


def void_unentitled() -> None:
    """Void each first approval whose giver could no longer give it. Call this after changing roles or teams."""
    for first in awaiting_a_second():
        if cause := _why_unentitled(first):
            void(first, cause=cause)


def void_if_unentitled(classification: Classification) -> None:
    """Void the request's first approval if its giver could no longer give it. The caller has locked the exchange."""
    for first in awaiting_a_second().filter(classification=classification):
        if cause := _why_unentitled(first):
            _void(first, classification, cause)


@transaction.atomic
def void(first: Decision, *, cause: str) -> None:
    """Stop a first approval from counting, for good. It stays in the history, and an event gives the cause."""
    _void(first, events.locked(first.classification), cause)


def _void(first: Decision, locked: Classification, cause: str) -> None:
    if Decision.objects.filter(pk=first.pk, revision=locked.revision).update(revision=None):
        actions.lapse_first_approval(locked, cause=cause)


def _why_unentitled(first: Decision) -> str | None:
    """Why the giver of a first approval could not give it now, or None if they could."""
    if not first.reviewer or not first.reviewer.is_active:
        return "its giver has left"
    if not first.reviewer.has_perm(people.DECIDE):
        return "its giver is no longer a reviewer"
    return None if teams.is_assigned(first.classification, first.reviewer) else "its giver is no longer in its team"


def labels_to_decide_on(classification: Classification) -> Json:
    """The labels that the first approver gave, or else the request's present ones."""
    first = first_of(classification)
    return {name: first.after[name] for name in LABELS} if first else current_labels(classification)
