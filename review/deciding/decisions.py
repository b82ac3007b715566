"""Recording a reviewer's decision and carrying it out: on a hold, on a spot check, or as a correction.

The console, the API and Slack all call `decide`, so each rule about deciding is written once.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from classification import actions
from classification.audit import trail
from classification.common.errors import Conflict, Forbidden, Refusal
from classification.engine.terms import RISK_HOLDS, Json, Reason, Risk, State, Tier
from classification.engine.verdict import Step
from classification.models import Classification, DecidedBy, ExchangeEvent
from classification.policies import labels
from classification.privacy import stored_rounds
from classification.privacy.masking import masked
from classification.rounds import events
from classification.rounds.events import Kind
from classification.rounds.outcomes import Outcome
from escalation import holds
from escalation.models import Escalation
from review.accounts import people, teams
from review.deciding import claims, comparisons, decision_rules, session_changes, standing_approvals, two_approvals
from review.deciding.decision_rules import STATE_AFTER, Action, DecisionPlan, Occasion, ProposedDecision
from review.models import Decision, SpotCheck


class Seen(NamedTuple):
    """A round's revision and its exchange's version, as a reviewer was shown them."""

    revision: int
    version: int | None = None


@transaction.atomic
def decide(
    classification: Classification,
    proposed: ProposedDecision,
    *,
    revision: int,
    version: int | None = None,
    reviewer: User,
) -> Decision:
    """Check a decision, record it, and change the request's outcome to match. Raises Refusal.

    `revision` and `version` are what the reviewer saw. Without the version, only this round must be unchanged.
    A decision sent twice, as by a double click, is made once. The first of two approvals changes no outcome.
    """
    classification = events.locked(classification)
    proposed = replace(proposed, note=masked(proposed.note), question=masked(proposed.question))
    proposed = stored_rounds.masked_for(classification, proposed)
    if made := _already_made(classification, proposed, revision, reviewer):
        return made
    if obstacle := decision_rules.why_not_theirs(classification, reviewer):
        raise Forbidden("NOT_YOURS", obstacle)
    if classification.revision != revision or version not in (None, classification.exchange.version):
        raise Conflict("STALE", "This request changed while you had it open, so your decision was not recorded.")
    item = claims.open_item(classification)
    if item and not claims.claim(item, reviewer):
        raise Conflict(
            "CLAIMED", f"{item.claimed_by or 'Someone else'} has this request open, so your decision was not recorded."
        )
    if obstacle := decision_rules.why_final(classification, item):
        raise Conflict("FINAL", obstacle)

    two_approvals.void_if_unentitled(classification)
    plan = decision_rules.plan_for(classification, proposed, item, reviewer)
    actor = people.actor_of(reviewer)
    details: Json = {"occasion": plan.occasion, "action": proposed.action, "note": proposed.note}
    details |= {"before": plan.before, "after": plan.after}
    is_first = plan.occasion is Occasion.FIRST_APPROVAL
    kind = Kind.FIRST_APPROVAL if is_first else Kind.REVIEWED
    stands = {"standing_minutes": proposed.standing_minutes} if proposed.standing_minutes else {}
    events.append(events.new(classification, kind, actor=actor, question=proposed.question, **details, **stands))
    decision = Decision.objects.create(
        classification=classification,
        escalation=item if isinstance(item, Escalation) else None,
        reviewer=reviewer,
        reviewer_name=reviewer.username,
        revision=revision,
        category_before=plan.before["primary_category"] or "",
        category_after=plan.after["primary_category"] or "",
        mark="" if is_first else comparisons.of_round(classification).mark,
        waited_seconds=(timezone.now() - item.created_at).total_seconds() if isinstance(item, Escalation) else None,
        **details,
    )
    if is_first:
        _await_second(classification, plan, item)
    else:
        _carry_out(decision, plan, item, reviewer)
    details["first_approver"] = plan.first_approver
    trail.write(trail.Event.REVIEW_DECISION, actor=actor, about=classification, **details)
    return decision


def decide_in_bulk(seen: Mapping[UUID, Seen], proposed: ProposedDecision, *, reviewer: User) -> tuple[int, list[str]]:
    """Make one decision on many requests, each on its own. Gives how many were settled, and why the rest were not."""
    ticked = teams.readable(Classification.objects.filter(id__in=seen), reviewer)
    settled, problems = 0, ["It is no longer in your queue."] * (len(seen) - len(ticked))
    for classification in ticked:
        try:
            _decide_ticked(classification, proposed, seen[classification.id], reviewer)
            settled += 1
        except Refusal as refusal:
            problems.append(str(refusal))
    return settled, problems


@transaction.atomic
def _decide_ticked(classification: Classification, proposed: ProposedDecision, seen: Seen, reviewer: User) -> None:
    classification = events.locked(classification)
    if _already_made(classification, proposed, seen.revision, reviewer):
        return
    if not classification.is_held:
        raise Conflict("STALE", "Somebody else settled it first.")
    if (
        not classification.escalations.open().filter(can_settle_in_bulk()).exists()
        or two_approvals.needed(classification) > 1
    ):
        raise Refusal("NOT_IN_BULK", "Only requests held for low confidence, with no warning, can be settled in bulk.")
    decide(classification, proposed, revision=seen.revision, version=seen.version, reviewer=reviewer)


def can_settle_in_bulk() -> Q:
    """The condition that a hold may be settled in bulk: it is for low confidence, and its exchange has no warning."""
    warnings = ExchangeEvent.objects.filter(exchange=OuterRef("classification__exchange"), kind=Kind.WARNED)
    return Q(~Exists(warnings), reason=Reason.LOW_CONFIDENCE, rank=Escalation.Rank.OTHER)


def _already_made(
    classification: Classification, proposed: ProposedDecision, revision: int, reviewer: User
) -> Decision | None:
    """The round's latest decision, if the proposed one repeats it and it is still in effect."""
    kinds = [Kind.FIRST_APPROVAL, Kind.REVIEWED]
    latest = classification.exchange.events.filter(classification=classification, kind__in=kinds).last()
    if latest is None or (latest.actor, latest.revision) != (people.actor_of(reviewer), revision):
        return None
    made = latest.details
    is_same = (made["action"], made["note"], made["question"]) == (proposed.action, proposed.note, proposed.question)
    is_same = is_same and made["after"] | proposed.changes == made["after"]
    decision = classification.decisions.latest("id")
    is_same = is_same and standing_approvals.minutes_given(decision) == proposed.standing_minutes
    # A first approval, or agreeing with a spot check, leaves the revision as it was. Any other decision raises it.
    stands = classification.revision == revision or (
        classification.revision == revision + 1 and classification.decided_by == DecidedBy.REVIEWER
    )
    return decision if is_same and stands and decision.revision == revision else None


def _await_second(classification: Classification, plan: DecisionPlan, item: claims.Item | None) -> None:
    """Mark the exchange as held for risk, so that a raised risk lasts even if a warning voids this approval."""
    holds.bind_later_rounds(classification, risk=Risk.highest([plan.after["risk_level"], Risk.HIGH]), is_denied=False)
    if item:
        claims.release(item)


def _carry_out(decision: Decision, plan: DecisionPlan, item: claims.Item | None, reviewer: User) -> None:
    """Apply a recorded decision to the outcome, the spot check, the learned labels and the standing approvals."""
    classification, proposed = decision.classification, plan.proposed
    if isinstance(item, SpotCheck):
        SpotCheck.objects.filter(pk=item.pk).update(closed_at=timezone.now(), claimed_by=None)
    if not plan.only_agrees and decision_rules.outcome_can_change(classification):
        _settle(classification, proposed, decision, reviewer)
    elif not plan.only_agrees and classification.enforced:
        holds.bind_later_rounds(classification, risk=plan.after["risk_level"], is_denied=proposed.action is Action.DENY)
    _teach(classification, plan.after, chance=_chance_of_review(classification, plan, item))
    if proposed.action in (Action.DENY, Action.ASK):
        labels.withdraw_approvals_of_same(classification)
    standing_approvals.give_or_revoke(decision, minutes=proposed.standing_minutes, actor=people.actor_of(reviewer))


def _settle(classification: Classification, proposed: ProposedDecision, decision: Decision, reviewer: User) -> None:
    """Close the hold, with the decision as the request's outcome."""
    outcome = Outcome.of(
        classification,
        state=STATE_AFTER[proposed.action],
        decided_by=DecidedBy.REVIEWER,
        reviewer=reviewer.username,
        reason={Action.DENY: Reason.DENIED, Action.ASK: Reason.REVIEWER_QUESTION}.get(proposed.action),
        note=proposed.note or None,
        questions=(proposed.question,) if proposed.action is Action.ASK else (),
        **proposed.changes,
    )
    if proposed.action is Action.DENY:
        session_changes.attach_harms(classification)
    ms = round((decision.waited_seconds or 0) * 1000)
    actions.add_ladder_step(classification, Step(Tier.HUMAN, outcome.primary_category, 1.0, proposed.action.value, ms))
    holds.resolve(classification, outcome=outcome, actor=people.actor_of(reviewer))


def _teach(classification: Classification, after: Json, *, chance: float | None) -> None:
    """Store the decided category, and any raised risk, for Sluice to learn from. They replace earlier ones."""
    risk = Risk(after["risk_level"]) if after["risk_level"] else None
    raised = risk if risk and risk.floor > Risk(classification.risk or Risk.MINIMAL).floor else None
    category = after["primary_category"] if after["state"] == State.CLASSIFIED else None
    labels.teach(classification, category=category, risk=raised, chance=chance)


def _chance_of_review(classification: Classification, plan: DecisionPlan, item: claims.Item | None) -> float | None:
    """How likely such a request was to reach a reviewer. None if the decision is no fair test of its category."""
    if isinstance(item, SpotCheck):
        return item.chance if plan.before["state"] == State.CLASSIFIED else None
    if item is None:
        return classification.labels.order_by("id").values_list("chance", flat=True).last()
    if item.reason == Reason.LOW_CONFIDENCE:
        return 1.0 if classification.verdict["explanation"].get("is_readable") else None
    # Denying a dangerous request says nothing about its category.
    return 1.0 if classification.reason in RISK_HOLDS and plan.after["state"] == State.CLASSIFIED else None
