"""A reviewer's decision: on a hold, on a spot check, or as a correction of an earlier outcome."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from classification import actions, labels
from classification.audit import trail
from classification.engine.terms import Json, Priority, Reason, Risk, State, Tier
from classification.engine.verdict import Step
from classification.errors import Conflict, Refusal
from classification.models import Classification, DecidedBy
from classification.outcomes import Outcome, current_labels
from escalation import holds
from escalation.models import Escalation
from review import claims, people
from review.models import Decision, SpotCheck

Action = Decision.Action
Occasion = Decision.Occasion

STATE_AFTER = {
    Action.APPROVE: State.CLASSIFIED,
    Action.OVERRIDE: State.CLASSIFIED,
    Action.ASK: State.NEEDS_CLARIFICATION,
    Action.DENY: State.REJECTED,
}


@dataclass(frozen=True)
class Ruling:
    action: Action
    changes: Json = field(default_factory=dict)
    """Labels that an override replaces."""
    note: str = ""
    question: str = ""
    confirmed: bool = False


@transaction.atomic
def decide(classification: Classification, ruling: Ruling, *, revision: int, reviewer: User) -> Decision:
    classification = holds.locked(classification)
    if classification.revision != revision:
        raise Conflict("STALE", "This request changed while you had it open, so your decision was not recorded.")
    item = claims.open_item(classification)
    if item and not claims.claim(item, reviewer):
        raise Conflict(
            "CLAIMED", f"{item.claimed_by or 'Someone else'} has this request open, so your decision was not recorded."
        )
    if obstacle := why_final(classification, item):
        raise Conflict("FINAL", obstacle)

    occasion = {Escalation: Occasion.HOLD, SpotCheck: Occasion.SPOT_CHECK}[type(item)] if item else Occasion.CORRECTION
    before = current_labels(classification) | {"state": state_judged(classification)}
    # Approving a spot check says that Sluice was right, whether it routed or asked.
    agrees = occasion is Occasion.SPOT_CHECK and ruling.action is Action.APPROVE
    after = before if agrees else before | ruling.changes | {"state": STATE_AFTER[ruling.action]}
    if not agrees:
        _check(classification, ruling, occasion, before, after, reviewer)

    decision = Decision.objects.create(
        classification=classification,
        escalation=item if isinstance(item, Escalation) else None,
        reviewer=reviewer,
        reviewer_name=reviewer.username,
        occasion=occasion,
        action=ruling.action,
        before=before,
        after=after,
        note=ruling.note,
        category_before=before["primary_category"] or "",
        category_after=after["primary_category"] or "",
        mark=_mark(classification, before["state"], after["state"]),
        waited_seconds=(timezone.now() - item.created_at).total_seconds() if isinstance(item, Escalation) else None,
    )
    if isinstance(item, SpotCheck):
        was_right = all(after[name] == before[name] for name in ("state", "primary_category", "risk_level"))
        SpotCheck.objects.filter(pk=item.pk).update(closed_at=timezone.now(), was_right=was_right, claimed_by=None)
    if not agrees and _outcome_can_change(classification):
        _settle(classification, ruling, decision, reviewer)
    elif not agrees and classification.enforced:
        holds.bind_later_rounds(classification, risk=after["risk_level"], is_denied=ruling.action is Action.DENY)
    _teach(classification, after)
    trail.write(
        trail.Event.REVIEW_DECISION,
        actor=people.actor_of(reviewer),
        about=classification,
        occasion=occasion,
        action=ruling.action,
        before=before,
        after=after,
        note=ruling.note,
    )
    return decision


def decide_in_bulk(revisions: Mapping[UUID, int], ruling: Ruling, *, reviewer: User) -> tuple[int, list[str]]:
    """How many were settled, and why each of the others was not. Each stands or falls alone."""
    settled, problems = 0, []
    for classification in Classification.objects.filter(id__in=revisions):
        try:
            if not can_settle_in_bulk(classification.escalations.open().first()):
                raise Refusal("NOT_IN_BULK", "Only requests held for low confidence can be settled in bulk.")
            decide(classification, ruling, revision=revisions[classification.id], reviewer=reviewer)
            settled += 1
        except Refusal as refusal:
            problems.append(str(refusal))
    return settled, problems


def can_settle_in_bulk(escalation: Escalation | None) -> bool:
    if escalation is None or escalation.is_risk_hold or escalation.requested_by_id:
        return False
    return escalation.reason == Reason.LOW_CONFIDENCE


def why_final(classification: Classification, item: claims.Item | None) -> str | None:
    """Why no reviewer can decide this request any more."""
    if classification.erased_at:
        return "Its text was erased, so it cannot be judged."
    if isinstance(item, Escalation) and item.expires_at <= timezone.now():
        return "This hold has expired."
    if classification.outcome_state == State.REJECTED and classification.decided_by != DecidedBy.REVIEWER:
        return "It was withdrawn, expired or malformed. Only its sender can submit it again."
    if item is None and not _outcome_can_change(classification):
        return "It was only observed." if not classification.enforced else "A later round has replaced this one."
    return None


def needs_confirmation(classification: Classification) -> bool:
    return classification.chain_hold == Priority.IMMEDIATE


def _outcome_can_change(classification: Classification) -> bool:
    """Approving a round that was already answered would hand the same work off twice."""
    is_superseded = classification.outcome_state == State.NEEDS_CLARIFICATION and classification.next_rounds.exists()
    return classification.enforced and not is_superseded


def state_judged(classification: Classification) -> str:
    return (classification.outcome_state or State.ESCALATED) if classification.enforced else classification.state


def _check(
    classification: Classification, ruling: Ruling, occasion: Occasion, before: Json, after: Json, reviewer: User
) -> None:
    if ruling.action is Action.ASK and not ruling.question:
        raise Refusal("INCOMPLETE", "Write the question to ask.")
    if ruling.action is Action.OVERRIDE and after == before:
        raise Refusal("INCOMPLETE", "An override must change something.")
    if not ruling.note and (
        ruling.action in (Action.OVERRIDE, Action.DENY) or (occasion is Occasion.CORRECTION and not ruling.question)
    ):
        raise Refusal("INCOMPLETE", "Give a reason.")
    if after["state"] is not State.CLASSIFIED:
        return
    if not after["primary_category"]:
        raise Refusal("INCOMPLETE", "This request has no category yet. Choose one.")
    if occasion is Occasion.CORRECTION and classification.expires_at and classification.expires_at <= timezone.now():
        raise Refusal("EXPIRED", "The caller's deadline has passed, so this request can no longer be released.")
    is_risky = classification.chain_hold or (after["risk_level"] and Risk(after["risk_level"]).hold_priority)
    if is_risky and people.asked_for(reviewer, classification):
        raise Refusal("OWN_REQUEST", "You asked for this, so another reviewer must release it.")
    if (needs_confirmation(classification) or after["risk_level"] == Risk.CRITICAL) and not (
        ruling.confirmed and ruling.note
    ):
        raise Refusal("UNCONFIRMED", "Releasing a critical request needs your confirmation and a note.")


def _settle(classification: Classification, ruling: Ruling, decision: Decision, reviewer: User) -> None:
    outcome = Outcome.of(
        classification,
        state=STATE_AFTER[ruling.action],
        decided_by=DecidedBy.REVIEWER,
        reviewer=reviewer.username,
        reason={Action.DENY: Reason.DENIED, Action.ASK: Reason.REVIEWER_QUESTION}.get(ruling.action),
        note=ruling.note or None,
        questions=(ruling.question,) if ruling.action is Action.ASK else (),
        **ruling.changes,
    )
    ms = round((decision.waited_seconds or 0) * 1000)
    actions.climb(classification, Step(Tier.HUMAN, outcome.primary_category, 1.0, ruling.action.value, ms))
    holds.resolve(classification, revision=classification.revision, outcome=outcome, actor=people.actor_of(reviewer))


def _teach(classification: Classification, after: Json) -> None:
    """The latest decision on a request replaces whatever an earlier one taught."""
    risk = Risk(after["risk_level"]) if after["risk_level"] else None
    raised = risk if risk and risk.floor > Risk(classification.risk or Risk.MINIMAL).floor else None
    labels.teach(
        classification, category=after["primary_category"] if after["state"] == State.CLASSIFIED else None, risk=raised
    )


def _mark(classification: Classification, before: str, after: str) -> str:
    asked_needlessly = before == State.NEEDS_CLARIFICATION or classification.reason == Reason.CLARIFICATION_LIMIT
    if asked_needlessly and after == State.CLASSIFIED:
        return Decision.Mark.FALSE_INTERRUPTION
    if before == State.CLASSIFIED and after == State.NEEDS_CLARIFICATION:
        return Decision.Mark.MISSED_AMBIGUITY
    return ""
