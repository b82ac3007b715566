"""A reviewer's decision: on a hold, on a spot check, or as a correction of an earlier outcome.

The console, the API and Slack all call `decide`, so each rule about who may decide what is here and nowhere else.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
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
from classification.errors import Conflict, Forbidden, Refusal
from classification.exchanges import events
from classification.exchanges.events import Kind
from classification.models import Classification, DecidedBy, ExchangeEvent
from classification.outcomes import LABELS, Outcome, current_labels
from escalation import holds
from escalation.models import Escalation
from review import approvals, claims, comparisons, people, standing, teams
from review.models import Decision, SpotCheck

Action = Decision.Action
Occasion = Decision.Occasion

STATE_AFTER = {
    Action.APPROVE: State.CLASSIFIED,
    Action.OVERRIDE: State.CLASSIFIED,
    Action.ASK: State.NEEDS_CLARIFICATION,
    Action.DENY: State.REJECTED,
}
OWN_REQUEST = "You asked for this, so another reviewer must release it."
ALREADY_APPROVED = "You have approved this already. Somebody else must approve it too."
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
    standing_minutes: int | None = None
    """For how long an approval also covers the same tool call again."""


@transaction.atomic
def decide(
    classification: Classification, ruling: Ruling, *, revision: int, version: int | None = None, reviewer: User
) -> Decision:
    """`revision` and `version` are what the reviewer saw. Without the version, only this round must be unchanged.

    The same ruling sent twice, as by a double click, gives the one decision both times. Where two must approve,
    the first one's decision is recorded and changes nothing else.
    """
    classification = events.locked(classification)
    if made := _already_made(classification, ruling, revision, reviewer):
        return made
    if obstacle := why_not_theirs(classification, reviewer):
        raise Forbidden("NOT_YOURS", obstacle)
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
    releases = not agrees and _would_release(classification, ruling)
    first = approvals.first_of(classification) if releases else None
    if first:
        ruling = _seconding(first, ruling, reviewer)
    after = before if agrees else before | ruling.changes | {"state": STATE_AFTER[ruling.action]}
    takes_two = releases and (first is not None or approvals.needed(classification, risk=after["risk_level"]) > 1)
    if not agrees:
        _check(classification, ruling, occasion, before, after)
    if not agrees and after["state"] is State.CLASSIFIED:
        _check_release(classification, ruling, after["risk_level"], reviewer, takes_two=takes_two)
    if ruling.standing_minutes and (takes_two or not _may_stand(classification, ruling, occasion)):
        raise Refusal("NOT_STANDING", standing.LIMITS)
    if takes_two and not first:
        occasion = Occasion.FIRST_APPROVAL

    actor = people.actor_of(reviewer)
    details = {"occasion": occasion, "action": ruling.action, "before": before, "after": after, "note": ruling.note}
    kind = Kind.FIRST_APPROVAL if occasion is Occasion.FIRST_APPROVAL else Kind.REVIEWED
    events.append(events.new(classification, kind, actor=actor, question=ruling.question, **details))
    decision = Decision.objects.create(
        classification=classification,
        escalation=item if isinstance(item, Escalation) else None,
        reviewer=reviewer,
        reviewer_name=reviewer.username,
        revision=revision,
        category_before=before["primary_category"] or "",
        category_after=after["primary_category"] or "",
        mark=comparisons.of_round(classification).mark if kind is Kind.REVIEWED else "",
        waited_seconds=(timezone.now() - item.created_at).total_seconds() if isinstance(item, Escalation) else None,
        **details,
    )
    if kind is Kind.REVIEWED:
        if isinstance(item, SpotCheck):
            SpotCheck.objects.filter(pk=item.pk).update(closed_at=timezone.now(), claimed_by=None)
        if not agrees and _outcome_can_change(classification):
            _settle(classification, ruling, decision, reviewer)
        elif not agrees and classification.enforced:
            holds.bind_later_rounds(classification, risk=after["risk_level"], is_denied=ruling.action is Action.DENY)
        _teach(classification, after)
        standing.follow(decision, minutes=ruling.standing_minutes, actor=actor)
    elif item:
        claims.release(item)
    first_approver = first and first.reviewer_name
    trail.write(
        trail.Event.REVIEW_DECISION, actor=actor, about=classification, first_approver=first_approver, **details
    )
    return decision


def why_not_theirs(classification: Classification, reviewer: User) -> str | None:
    if not reviewer.has_perm(people.DECIDE):
        return "Your role can read requests, but not decide them."
    return None if teams.is_assigned(classification, reviewer) else "This request is for another team to decide."


def _would_release(classification: Classification, ruling: Ruling) -> bool:
    is_stopped = classification.outcome_state != State.CLASSIFIED
    return STATE_AFTER[ruling.action] is State.CLASSIFIED and is_stopped and _outcome_can_change(classification)


def _may_stand(classification: Classification, ruling: Ruling, occasion: Occasion) -> bool:
    return ruling.action is Action.APPROVE and occasion is Occasion.HOLD and standing.could_cover(classification)


def _seconding(first: Decision, ruling: Ruling, reviewer: User) -> Ruling:
    """The second approval is of the request as the first approver labelled it."""
    if first.reviewer == reviewer:
        raise Conflict("ALREADY_APPROVED", ALREADY_APPROVED)
    changed = {name: first.after[name] for name in LABELS if first.after[name] != first.before[name]}
    return replace(ruling, changes=changed | ruling.changes)


def decide_in_bulk(seen: Mapping[UUID, Seen], ruling: Ruling, *, reviewer: User) -> tuple[int, list[str]]:
    """How many were settled, and why each of the others was not. Each stands or falls alone."""
    settled, problems = 0, []
    for classification in teams.readable(Classification.objects.filter(id__in=seen), reviewer):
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
    if (
        not classification.escalations.open().filter(can_settle_in_bulk()).exists()
        or approvals.needed(classification) > 1
    ):
        raise Refusal("NOT_IN_BULK", "Only requests held for low confidence, with no warning, can be settled in bulk.")
    decide(classification, ruling, revision=seen.revision, version=seen.version, reviewer=reviewer)


def can_settle_in_bulk() -> Q:
    """A condition on escalations. A warning about any round of the exchange has to be read."""
    warnings = ExchangeEvent.objects.filter(exchange=OuterRef("classification__exchange"), kind=Kind.WARNED)
    return Q(~Exists(warnings), reason=Reason.LOW_CONFIDENCE, rank=Escalation.Rank.OTHER)


def _already_made(classification: Classification, ruling: Ruling, revision: int, reviewer: User) -> Decision | None:
    """The round's latest decision, if it is this very one and still stands."""
    kinds = [Kind.FIRST_APPROVAL, Kind.REVIEWED]
    latest = classification.exchange.events.filter(classification=classification, kind__in=kinds).last()
    if latest is None or (latest.actor, latest.revision) != (people.actor_of(reviewer), revision):
        return None
    made = latest.details
    is_same = (made["action"], made["note"], made["question"]) == (ruling.action, ruling.note, ruling.question)
    is_same = is_same and made["after"] | ruling.changes == made["after"]
    decision = classification.decisions.latest("id")
    # A first approval, or agreeing with a spot check, leaves the revision as it was. Any other decision raises it.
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


def needs_confirmation(classification: Classification, risk: str | None) -> bool:
    """Whether releasing it at this risk takes a note and a confirmation."""
    return classification.chain_hold == Priority.IMMEDIATE or risk == Risk.CRITICAL


def _outcome_can_change(classification: Classification) -> bool:
    """Approving a round that was already answered would hand the same work off twice."""
    is_superseded = classification.outcome_state == State.NEEDS_CLARIFICATION and classification.next_rounds.exists()
    return classification.enforced and not is_superseded


def state_judged(classification: Classification) -> str:
    return (classification.outcome_state or State.ESCALATED) if classification.enforced else classification.state


def _check(classification: Classification, ruling: Ruling, occasion: Occasion, before: Json, after: Json) -> None:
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


def _check_release(
    classification: Classification, ruling: Ruling, risk: str | None, reviewer: User, *, takes_two: bool
) -> None:
    is_risky = takes_two or classification.chain_hold or classification.hold_priority_at(risk)
    if is_risky and people.asked_for(reviewer, classification):
        raise Refusal("OWN_REQUEST", OWN_REQUEST)
    if needs_confirmation(classification, risk) and not (ruling.confirmed and ruling.note):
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
