"""A reviewer's decision: on a hold, on a spot check, or as a correction of an earlier outcome."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from classification import actions, labels
from classification.audit import trail
from classification.engine.terms import Json, Priority, Reason, Risk, State, Tier
from classification.engine.verdict import Step
from classification.errors import Conflict, Refusal
from classification.exchanges import events
from classification.exchanges.events import Kind
from classification.models import Classification, DecidedBy, ExchangeEvent
from classification.outcomes import Outcome, current_labels
from escalation import holds
from escalation.models import Escalation
from review import claims, comparisons, people
from review.models import Decision, SpotCheck

Action = Decision.Action
Occasion = Decision.Occasion

STATE_AFTER = {
    Action.APPROVE: State.CLASSIFIED,
    Action.OVERRIDE: State.CLASSIFIED,
    Action.ASK: State.NEEDS_CLARIFICATION,
    Action.DENY: State.REJECTED,
}
WHY_ENDED = {
    DecidedBy.CALLER: "It was withdrawn by its caller.",
    DecidedBy.EXPIRY: "It expired before anybody decided it.",
    DecidedBy.CLASSIFIER: "It was rejected as it came in.",
}


class Seen(NamedTuple):
    """A round's revision and its exchange's version, as a reviewer was shown them."""

    revision: int
    version: int | None = None


@dataclass(frozen=True)
class Ruling:
    action: Action
    changes: Json = field(default_factory=dict)
    """Labels that an override replaces."""
    note: str = ""
    question: str = ""
    confirmed: bool = False


@transaction.atomic
def decide(
    classification: Classification, ruling: Ruling, *, revision: int, version: int | None = None, reviewer: User
) -> Decision:
    """`revision` and `version` are what the reviewer saw. Without the version, only this round must be unchanged.

    The same ruling sent twice, as by a double click, gives the one decision both times.
    """
    classification = events.locked(classification)
    if made := _already_made(classification, ruling, revision, reviewer):
        return made
    if classification.revision != revision or version not in (None, classification.exchange.version):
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

    actor = people.actor_of(reviewer)
    details = {"occasion": occasion, "action": ruling.action, "before": before, "after": after, "note": ruling.note}
    events.append(events.new(classification, Kind.REVIEWED, actor=actor, question=ruling.question, **details))
    decision = Decision.objects.create(
        classification=classification,
        escalation=item if isinstance(item, Escalation) else None,
        reviewer=reviewer,
        reviewer_name=reviewer.username,
        category_before=before["primary_category"] or "",
        category_after=after["primary_category"] or "",
        mark=comparisons.of_round(classification).mark,
        waited_seconds=(timezone.now() - item.created_at).total_seconds() if isinstance(item, Escalation) else None,
        **details,
    )
    if isinstance(item, SpotCheck):
        SpotCheck.objects.filter(pk=item.pk).update(closed_at=timezone.now(), claimed_by=None)
    if not agrees and _outcome_can_change(classification):
        _settle(classification, ruling, decision, reviewer)
    elif not agrees and classification.enforced:
        holds.bind_later_rounds(classification, risk=after["risk_level"], is_denied=ruling.action is Action.DENY)
    _teach(classification, after)
    trail.write(trail.Event.REVIEW_DECISION, actor=actor, about=classification, **details)
    return decision


def decide_in_bulk(seen: Mapping[UUID, Seen], ruling: Ruling, *, reviewer: User) -> tuple[int, list[str]]:
    """How many were settled, and why each of the others was not. Each stands or falls alone."""
    settled, problems = 0, []
    for classification in Classification.objects.filter(id__in=seen):
        try:
            _decide_unread(classification, ruling, seen[classification.id], reviewer)
            settled += 1
        except Refusal as refusal:
            problems.append(str(refusal))
    return settled, problems


@transaction.atomic
def _decide_unread(classification: Classification, ruling: Ruling, seen: Seen, reviewer: User) -> None:
    classification = events.locked(classification)
    if _already_made(classification, ruling, seen.revision, reviewer):
        return
    if not classification.is_held:
        raise Conflict("STALE", "Somebody else settled it first.")
    if not classification.escalations.open().filter(can_settle_in_bulk()).exists():
        raise Refusal("NOT_IN_BULK", "Only requests held for low confidence, with no warning, can be settled in bulk.")
    decide(classification, ruling, revision=seen.revision, version=seen.version, reviewer=reviewer)


def can_settle_in_bulk() -> Q:
    """A condition on escalations. A warning about any round of the exchange has to be read."""
    warnings = ExchangeEvent.objects.filter(exchange=OuterRef("classification__exchange"), kind=Kind.WARNED)
    return Q(~Exists(warnings), reason=Reason.LOW_CONFIDENCE, rank=Escalation.Rank.OTHER)


def _already_made(classification: Classification, ruling: Ruling, revision: int, reviewer: User) -> Decision | None:
    """The round's latest decision, if it is this very one and still stands."""
    latest = classification.exchange.events.filter(classification=classification, kind=Kind.REVIEWED).last()
    if latest is None or (latest.actor, latest.revision) != (people.actor_of(reviewer), revision):
        return None
    made = latest.details
    is_same = (made["action"], made["note"], made["question"]) == (ruling.action, ruling.note, ruling.question)
    is_same = is_same and made["after"] | ruling.changes == made["after"]
    decision = classification.decisions.latest("id")
    # Agreeing with a spot check leaves the revision as it was; any other decision raises it by one.
    stands = classification.revision == revision or (
        classification.revision == revision + 1 and classification.decided_by == DecidedBy.REVIEWER
    )
    return decision if is_same and stands else None


def why_final(classification: Classification, item: claims.Item | None) -> str | None:
    """Why no reviewer can decide this request any more."""
    if classification.erased_at:
        return "Its text was erased, so it cannot be judged."
    if isinstance(item, Escalation) and item.expires_at <= timezone.now():
        return "This hold has expired."
    if classification.outcome_state == State.REJECTED and classification.decided_by != DecidedBy.REVIEWER:
        return f"{WHY_ENDED[DecidedBy(classification.decided_by)]} Only its sender can submit it again."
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
    if classification.is_call and (ruling.action is Action.ASK or ruling.changes.keys() - {"risk_level"}):
        raise Refusal("NOT_FOR_CALLS", "A tool call takes no question and no category. Deny it with a note instead.")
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
    if not after["primary_category"] and not classification.is_call:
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
    holds.resolve(classification, outcome=outcome, actor=people.actor_of(reviewer))


def _teach(classification: Classification, after: Json) -> None:
    """The latest decision on a request replaces whatever an earlier one taught."""
    risk = Risk(after["risk_level"]) if after["risk_level"] else None
    raised = risk if risk and risk.floor > Risk(classification.risk or Risk.MINIMAL).floor else None
    labels.teach(
        classification, category=after["primary_category"] if after["state"] == State.CLASSIFIED else None, risk=raised
    )
