"""When it takes two people to release a request, and who the first was."""

from django.contrib.auth.models import User
from django.db.models import F, QuerySet

from classification.engine.policy.definition import DEFAULT
from classification.engine.terms import Json, Priority, Risk
from classification.models import Classification, PolicyVersion
from classification.rounds.outcomes import LABELS, current_labels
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
    rules = [rule for round in rounds for rule in (round.verdict["explanation"] or {}).get("house_rules", ())]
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
    """First approvals that still count: the request is as it was then, and the approver has not been deactivated."""
    return Decision.objects.filter(
        occasion=Decision.Occasion.FIRST_APPROVAL, revision=F("classification__revision"), reviewer__is_active=True
    ).order_by("id")


def void_firsts_by(user: User) -> None:
    """Stop this person's first approvals from counting. They stay in the history."""
    firsts = Decision.objects.filter(occasion=Decision.Occasion.FIRST_APPROVAL, reviewer=user)
    firsts.filter(revision=F("classification__revision")).update(revision=None)


def first_of(classification: Classification) -> Decision | None:
    return awaiting_a_second().filter(classification=classification).first()


def labels_to_decide_on(classification: Classification) -> Json:
    """The labels that the first approver gave, or else the request's present ones."""
    first = first_of(classification)
    return {name: first.after[name] for name in LABELS} if first else current_labels(classification)
