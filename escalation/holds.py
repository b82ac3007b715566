"""Holding requests: opening an escalation, and closing it by an outcome, a cancellation or expiry."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from classification import actions
from classification.audit import trail
from classification.common.errors import Conflict
from classification.engine.terms import Json, Priority, Reason, State, Tier
from classification.engine.verdict import WAITING, Step
from classification.models import Classification, Client, DecidedBy
from classification.rounds import events
from classification.rounds.outcomes import Outcome, current_labels, timestamp
from escalation.models import Escalation

DUE_AFTER = {Priority.IMMEDIATE: timedelta(minutes=15), Priority.HIGH: timedelta(hours=4)}
EXPIRES_AFTER = timedelta(hours=72)


def new_escalation(
    classification: Classification,
    reason: Reason,
    *,
    risk_priority: Priority | None,
    handler: Escalation.Handler = Escalation.Handler.HUMAN_REVIEW,
) -> Escalation:
    """Build an unsaved escalation with its deadlines. `risk_priority` makes it a risk hold."""
    now = timezone.now()
    expires_at = min(filter(None, [now + EXPIRES_AFTER, classification.expires_at]))
    escalation = Escalation(
        classification=classification, created_at=now, reason=reason, handler=handler, expires_at=expires_at
    )
    prioritise(escalation, risk_priority)
    return escalation


def prioritise(escalation: Escalation, risk_priority: Priority | None) -> None:
    """Set the escalation's priority, its place in the queue, and when it is due and alerted about."""
    ranks = {Priority.IMMEDIATE: Escalation.Rank.IMMEDIATE, Priority.HIGH: Escalation.Rank.RISK_HOLD}
    escalation.priority = priority = risk_priority or Priority.HIGH
    escalation.rank = ranks[risk_priority] if risk_priority else Escalation.Rank.OTHER
    escalation.due_at = min(escalation.created_at + DUE_AFTER[priority], escalation.expires_at)
    escalation.alert_at = escalation.created_at if priority is Priority.IMMEDIATE else escalation.due_at


def describe(escalation: Escalation, *, labels: Json, review_actions: Sequence[str]) -> Json:
    """Return the JSON for `Classification.hold`, which results and hand-offs show."""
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
    is_with_a_person = escalation.handler in (Escalation.Handler.HUMAN_REVIEW, Escalation.Handler.REQUESTER)
    return Step(Tier.HUMAN if is_with_a_person else Tier(escalation.handler), None, None, WAITING, 0.0)


@transaction.atomic
def resolve(classification: Classification, *, outcome: Outcome, actor: str) -> None:
    """Settle a request, and close its escalation if it has one."""
    actions.settle(classification, outcome=outcome, actor=actor)
    classification.escalations.open().update(closed_at=outcome.decided_at, claimed_by=None, claimed_until=None)
    _mark_later_rounds(classification)


def stop_for_erasure(classification: Classification, *, actor: str) -> None:
    """Reject a request whose text is erased: nobody can review it, and nobody should go ahead with it."""
    outcome = Outcome.of(
        classification,
        state=State.REJECTED,
        decided_by=DecidedBy.ERASURE,
        reason=Reason.CANCELLED,
        note="Its text was erased.",
    )
    resolve(classification, outcome=outcome, actor=actor)


@transaction.atomic
def hand_over(
    escalation: Escalation,
    *,
    to: Escalation.Handler = Escalation.Handler.HUMAN_REVIEW,
    labels: Json,
    review_actions: Sequence[str],
    actor: str,
) -> None:
    """Save a new or changed escalation, and hold its request under it."""
    classification = escalation.classification
    if classification.erased_at:
        stop_for_erasure(classification, actor=trail.SYSTEM)
        return
    escalation.handler = to
    actions.add_ladder_step(classification, waiting_step(escalation))
    hold = describe(escalation, labels=labels, review_actions=review_actions)
    actions.put_on_hold(classification, hold=hold, actor=actor)
    escalation.save()
    _mark_later_rounds(classification)


def bind_later_rounds(classification: Classification, *, risk: str | None, is_denied: bool) -> None:
    """Apply a denial or a raised risk to later rounds only, as this one was answered or awaits a second approval."""
    classification.chain_hold = actions.chain_hold_after(classification, risk, is_denied=is_denied)
    classification.save(update_fields=["chain_hold"])
    _mark_later_rounds(classification)


def _mark_later_rounds(classification: Classification) -> None:
    """Pass this round's denial or risk hold on to the rounds after it, and hold those that no person released."""
    if not (mark := classification.chain_hold):
        return
    later = classification.exchange.rounds.filter(number__gt=classification.number)
    unmarked = later.exclude(chain_hold__in=[mark, Priority.IMMEDIATE]).order_by("number")
    ids = list(unmarked.values_list("id", flat=True))
    # Marking them all first leaves nothing to do when holding one of them comes back here.
    later.filter(id__in=ids).update(chain_hold=mark)
    for id in ids:
        round = later.get(id=id)
        escalation = round.escalations.open().first()
        if not escalation and not (round.outcome_state == State.CLASSIFIED and round.decided_by in events.AUTOMATIC):
            continue
        escalation = escalation or new_escalation(round, Reason.EARLIER_HOLD, risk_priority=None)
        if not escalation.is_risk_hold:
            escalation.reason = Reason.EARLIER_HOLD
        prioritise(escalation, Priority(round.chain_hold))
        own_checks = round.hold["suggested_review_actions"] if round.hold else []
        review_actions = list(dict.fromkeys(["Read why an earlier round was held or denied.", *own_checks]))
        hand_over(escalation, labels=current_labels(round), review_actions=review_actions, actor=trail.SYSTEM)


@transaction.atomic
def request_review(classification: Classification, *, reason: str, client: Client) -> Classification:
    """Record a client's warning, and hold the request for a person. Repeating a warning changes nothing."""
    classification = events.locked(classification)
    _require_enforced(classification)
    if actions.has_warned(classification, warning=reason, actor=client.actor):
        return classification
    if classification.outcome_state == State.REJECTED:
        raise Conflict("ALREADY_REJECTED", "A rejected request cannot be escalated. Submit it again.")
    if classification.next_rounds.exists() and classification.outcome_state == State.NEEDS_CLARIFICATION:
        raise Conflict("ALREADY_ANSWERED", "This round was answered. Escalate the latest round.")
    actions.warn(classification, warning=reason, actor=client.actor)
    current = classification.escalations.open().first()
    if current and current.handler == Escalation.Handler.HUMAN_REVIEW:
        return classification
    risk_priority = Priority(classification.chain_hold) if classification.chain_hold else None
    escalation = current or new_escalation(classification, Reason.REQUESTED, risk_priority=risk_priority)
    escalation.reason = Reason.REQUESTED
    review_actions = [f"Read why {client} asked for a person, then decide."]
    hand_over(escalation, labels=current_labels(classification), review_actions=review_actions, actor=client.actor)
    return classification


@transaction.atomic
def cancel(classification: Classification, *, client: Client) -> Classification:
    """Withdraw a request at its caller's wish, with any round that answered it."""
    classification = events.locked(classification)
    _require_enforced(classification)
    _withdraw(classification, client)
    return classification


def _withdraw(classification: Classification, client: Client) -> None:
    if classification.outcome_state == State.NEEDS_CLARIFICATION:
        # The request lives on in the round that answered this one.
        for id in classification.next_rounds.values_list("id", flat=True):
            _withdraw(classification.exchange.rounds.get(id=id), client)
    # A reviewer can correct a denial, but not a withdrawal.
    if classification.outcome_state != State.REJECTED or classification.decided_by == DecidedBy.REVIEWER:
        outcome = Outcome.of(classification, state=State.REJECTED, decided_by=DecidedBy.CALLER, reason=Reason.CANCELLED)
        resolve(classification, outcome=outcome, actor=client.actor)


def has_expired() -> bool:
    return Escalation.objects.open().filter(expires_at__lte=timezone.now()).exists()


def expire() -> None:
    """Reject the holds that nobody decided in time."""
    expired = Escalation.objects.open().filter(expires_at__lte=timezone.now())
    for escalation in expired.select_related("classification")[:500]:
        with transaction.atomic():
            classification = events.locked(escalation.classification)
            if expired.filter(pk=escalation.pk).exists():
                outcome = Outcome.of(
                    classification, state=State.REJECTED, decided_by=DecidedBy.EXPIRY, reason=Reason.REVIEW_EXPIRED
                )
                resolve(classification, outcome=outcome, actor=trail.SYSTEM)


def _require_enforced(classification: Classification) -> None:
    if not classification.enforced:
        raise Conflict("OBSERVING", "This request was only observed, so its outcome cannot change.")
