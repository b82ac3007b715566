"""Opening and closing escalations."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from classification import actions
from classification.audit import trail
from classification.engine.terms import Json, Priority, Reason, State, Tier
from classification.engine.verdict import WAITING, Step
from classification.errors import Conflict
from classification.models import Classification, Client, DecidedBy
from classification.outcomes import Outcome, current_labels, timestamp
from escalation.models import Escalation

DUE_AFTER = {Priority.IMMEDIATE: timedelta(minutes=15), Priority.HIGH: timedelta(hours=4)}
EXPIRES_AFTER = timedelta(hours=72)
AUTOMATIC = (DecidedBy.CLASSIFIER, DecidedBy.LLM)


def new_escalation(
    classification: Classification,
    reason: Reason,
    *,
    risk_priority: Priority | None,
    handler: Escalation.Handler = Escalation.Handler.HUMAN_REVIEW,
) -> Escalation:
    """Not yet saved. `risk_priority` makes it a risk hold."""
    now = timezone.now()
    expires_at = min(filter(None, [now + EXPIRES_AFTER, classification.expires_at]))
    escalation = Escalation(
        classification=classification, created_at=now, reason=reason, handler=handler, expires_at=expires_at
    )
    prioritise(escalation, risk_priority)
    return escalation


def prioritise(escalation: Escalation, risk_priority: Priority | None) -> None:
    ranks = {Priority.IMMEDIATE: Escalation.Rank.IMMEDIATE, Priority.HIGH: Escalation.Rank.RISK_HOLD}
    escalation.priority = priority = risk_priority or Priority.HIGH
    escalation.rank = ranks[risk_priority] if risk_priority else Escalation.Rank.OTHER
    escalation.due_at = min(escalation.created_at + DUE_AFTER[priority], escalation.expires_at)
    escalation.alert_at = escalation.created_at if priority is Priority.IMMEDIATE else escalation.due_at


def describe(escalation: Escalation, *, labels: Json, review_actions: Sequence[str]) -> Json:
    """The escalation as it is kept on its classification, for results and hand-offs."""
    return {
        "escalation_id": str(escalation.id),
        "escalation_reason": escalation.reason,
        "next_system": escalation.handler,
        "suggested_review_actions": list(review_actions),
        "due_at": timestamp(escalation.due_at),
        "review_url": f"{settings.PUBLIC_URL}/review/requests/{escalation.classification_id}/",
        "routing_priority": escalation.priority,
        **labels,
    }


def waiting_step(escalation: Escalation) -> Step:
    return Step(Tier.LLM if escalation.handler == Escalation.Handler.LLM else Tier.HUMAN, None, None, WAITING, 0.0)


def locked(classification: Classification) -> Classification:
    """The current row, with its exchange locked until the transaction ends.

    Every change locks the exchange's first round before anything else, so changes to its rounds take turns.
    """
    Classification.objects.select_for_update(no_key=True).only("id").get(pk=classification.chain_id)
    return Classification.objects.select_related("client").get(pk=classification.pk)


@transaction.atomic
def resolve(classification: Classification, *, revision: int, outcome: Outcome, actor: str) -> None:
    """Settle a request, and close its escalation if it has one."""
    actions.settle(classification, revision=revision, outcome=outcome, actor=actor)
    classification.escalations.open().update(closed_at=outcome.decided_at, claimed_by=None, claimed_until=None)
    _mark_later_rounds(classification)


@transaction.atomic
def hand_to_person(escalation: Escalation, *, labels: Json, review_actions: Sequence[str], actor: str) -> None:
    """Save a new or changed escalation, and hold its request under it."""
    classification = escalation.classification
    escalation.handler = Escalation.Handler.HUMAN_REVIEW
    actions.climb(classification, waiting_step(escalation))
    hold = describe(escalation, labels=labels, review_actions=review_actions)
    actions.put_on_hold(classification, revision=classification.revision, hold=hold, actor=actor)
    escalation.save()
    _mark_later_rounds(classification)


def bind_later_rounds(classification: Classification, *, risk: str | None, is_denied: bool) -> None:
    """For a round whose own outcome can no longer change, because a later one has answered it."""
    classification.chain_hold = actions.marked(classification, risk, is_denied=is_denied)
    classification.save(update_fields=["chain_hold"])
    _mark_later_rounds(classification)


def _mark_later_rounds(classification: Classification) -> None:
    """A denial or a raised risk also binds rounds that came in before it, unless a person released them."""
    if not (mark := classification.chain_hold):
        return
    later = Classification.objects.filter(chain_id=classification.chain_id, created_at__gt=classification.created_at)
    unmarked = list(later.exclude(chain_hold__in=[mark, Priority.IMMEDIATE]).values_list("id", flat=True))
    later.filter(id__in=unmarked).update(chain_hold=mark)
    waiting = list(Escalation.objects.open().filter(classification__in=unmarked))
    routed = later.filter(id__in=unmarked, outcome_state=State.CLASSIFIED, decided_by__in=AUTOMATIC)
    for escalation in [*waiting, *(new_escalation(r, Reason.EARLIER_HOLD, risk_priority=None) for r in routed)]:
        if not escalation.is_risk_hold:
            escalation.reason = Reason.EARLIER_HOLD
        prioritise(escalation, Priority(mark))
        hand_to_person(
            escalation,
            labels=current_labels(escalation.classification),
            review_actions=["Read why an earlier round was held or denied."],
            actor=trail.SYSTEM,
        )


@transaction.atomic
def request_review(classification: Classification, *, reason: str, client: Client) -> Classification:
    classification = locked(classification)
    _require_enforced(classification)
    current = classification.escalations.open().first()
    is_repeat = classification.escalations.filter(requested_by=client, request_note=reason).exists()
    if is_repeat:
        return classification
    if current and current.handler == Escalation.Handler.HUMAN_REVIEW:
        # It is with a person already, who should still read the first warning.
        Escalation.objects.filter(pk=current.pk, requested_by=None).update(requested_by=client, request_note=reason)
        return classification
    if classification.outcome_state == State.REJECTED:
        raise Conflict("ALREADY_REJECTED", "A rejected request cannot be escalated. Submit it again.")
    if classification.next_rounds.exists() and classification.outcome_state == State.NEEDS_CLARIFICATION:
        raise Conflict("ALREADY_ANSWERED", "This round was answered. Escalate the latest round.")
    risk_priority = Priority(classification.chain_hold) if classification.chain_hold else None
    escalation = current or new_escalation(classification, Reason.REQUESTED, risk_priority=risk_priority)
    escalation.reason, escalation.requested_by, escalation.request_note = Reason.REQUESTED, client, reason
    review_actions = [f"Read why {client} asked for a person, then decide."]
    hand_to_person(escalation, labels=current_labels(classification), review_actions=review_actions, actor=client.actor)
    return classification


@transaction.atomic
def cancel(classification: Classification, *, client: Client) -> Classification:
    classification = locked(classification)
    _require_enforced(classification)
    if classification.outcome_state == State.NEEDS_CLARIFICATION:
        # The request lives on in the round that answered this one.
        for answered in classification.next_rounds.all():
            cancel(answered, client=client)
    # A reviewer can correct a denial, but not a withdrawal.
    if classification.outcome_state != State.REJECTED or classification.decided_by == DecidedBy.REVIEWER:
        outcome = Outcome.of(classification, state=State.REJECTED, decided_by=DecidedBy.CALLER, reason=Reason.CANCELLED)
        resolve(classification, revision=classification.revision, outcome=outcome, actor=client.actor)
    return classification


def has_expired() -> bool:
    return Escalation.objects.open().filter(expires_at__lte=timezone.now()).exists()


def expire() -> None:
    """Silence never approves."""
    expired = Escalation.objects.open().filter(expires_at__lte=timezone.now())
    for escalation in expired.select_related("classification")[:500]:
        with transaction.atomic():
            classification = locked(escalation.classification)
            if expired.filter(pk=escalation.pk).exists():
                outcome = Outcome.of(
                    classification, state=State.REJECTED, decided_by=DecidedBy.EXPIRY, reason=Reason.REVIEW_EXPIRED
                )
                resolve(classification, revision=classification.revision, outcome=outcome, actor=trail.SYSTEM)


def _require_enforced(classification: Classification) -> None:
    if not classification.enforced:
        raise Conflict("OBSERVING", "This request was only observed, so its outcome cannot change.")
