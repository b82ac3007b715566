"""Checking a proposed decision, and planning what it would change. `decisions.py` carries the plan out."""

from dataclasses import dataclass, field, replace

from django.contrib.auth.models import User
from django.utils import timezone

from classification.common.errors import Conflict, Refusal
from classification.engine.policy.conditions import compiled
from classification.engine.policy.schema import HouseRule
from classification.engine.risk import house_rules
from classification.engine.terms import Json, Priority, Reason, Risk, State
from classification.models import Classification, DecidedBy
from classification.policies.active_policies import categories_of
from classification.rounds.events import Kind
from classification.rounds.outcomes import LABELS, current_labels
from escalation import ladder
from escalation.models import Escalation
from review.accounts import people, teams
from review.deciding import claims, session_changes, session_stops, standing_approvals, two_approvals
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
NEEDS_THE_FORM = "One key cannot release this request. Open Approve or Override, and send that form."
SESSION_CHANGED = (
    "A later call in its session has changed what this one would do, as by rewriting its script. "
    "Deny it, and the agent can send it again."
)
WHY_ENDED = {
    DecidedBy.CALLER: "It was withdrawn by its client.",
    DecidedBy.REQUESTER: "Its requester declined it.",
    DecidedBy.EXPIRY: "It expired before anybody decided it.",
    DecidedBy.CLASSIFIER: "It was rejected as it came in.",
}


@dataclass(frozen=True)
class ProposedDecision:
    """What a reviewer asks for, before it is checked."""

    action: Action
    changes: Json = field(default_factory=dict)
    """Labels that an override replaces."""
    note: str = ""
    question: str = ""
    confirmed: bool = False
    standing_minutes: int | None = None
    """For how long an approval also covers the same tool call again."""
    by_one_key: bool = False
    """Whether it came from a console button that a single key presses, and so may be a slip."""


@dataclass(frozen=True)
class DecisionPlan:
    """A decision that passed the checks, with the request's state and labels before and after it."""

    proposed: ProposedDecision
    """In a second approval, this includes the first approver's changes."""
    occasion: Occasion
    before: Json
    after: Json
    only_agrees: bool = False
    """Whether it only agrees with a spot check, and so changes nothing."""
    first_approver: str | None = None


def plan_for(
    classification: Classification, proposed: ProposedDecision, item: claims.Item | None, reviewer: User
) -> DecisionPlan:
    """Work out what a decision would do. Raises Refusal if it lacks something, or this reviewer may not make it."""
    if proposed.standing_minutes and not (
        proposed.action is Action.APPROVE and may_stand(classification, item, reviewer)
    ):
        raise Refusal("NOT_STANDING", standing_approvals.LIMITS)
    if proposed.by_one_key and not takes_one_key(classification, item):
        raise Refusal("UNCONFIRMED", NEEDS_THE_FORM)
    occasion = {Escalation: Occasion.HOLD, SpotCheck: Occasion.SPOT_CHECK}[type(item)] if item else Occasion.CORRECTION
    before = current_labels(classification) | {"state": state_judged(classification)}
    # Approving a spot check says that Sluice was right, whether it routed or asked.
    if occasion is Occasion.SPOT_CHECK and proposed.action is Action.APPROVE:
        return DecisionPlan(proposed, occasion, before, before, only_agrees=True)

    # Correcting the labels of a released request hands it off again, so house rules apply to that too.
    hands_off = STATE_AFTER[proposed.action] is State.CLASSIFIED and outcome_can_change(classification)
    releases = hands_off and classification.outcome_state != State.CLASSIFIED
    if releases and session_stops.stop_on(classification):
        raise Conflict("SESSION_STOPPED", "Its session is stopped. Lift the stop before you release it.")
    if releases and session_changes.has_new_danger(classification):
        raise Conflict("SESSION_CHANGED", SESSION_CHANGED)
    first = two_approvals.first_of(classification) if releases else None
    if first:
        proposed = _as_second_approval(first, proposed, reviewer)
    after = before | proposed.changes | {"state": STATE_AFTER[proposed.action]}
    _check_complete(classification, proposed, occasion, before, after)
    if hands_off and (tags := tags_still_known(classification, after)) != after["secondary_tags"]:
        proposed = replace(proposed, changes=proposed.changes | {"secondary_tags": tags})
        after |= proposed.changes
    rules = ladder.rules_stopping(classification, after) if hands_off else []
    _check_house_rules(classification, rules, reviewer)
    if rules and (first or not releases):
        _check_none_newly_takes_two(classification, rules, approved=first.after if first else before)
    takes_two = releases and (
        first is not None
        or two_approvals.needed(classification, risk=after["risk_level"]) > 1
        or any(fired.rule.approvals > 1 for fired in rules)
    )
    if after["state"] is State.CLASSIFIED:
        # Labels that end a house rule's `allow` bring back the risk that it allowed, even if they name a lower one.
        risk = Risk.highest([after["risk_level"], *(classification.risk for fired in rules if fired.is_lapsed_allow)])
        _check_release(classification, proposed, risk, reviewer, is_guarded=takes_two or bool(rules))
    if takes_two and not first:
        return DecisionPlan(proposed, Occasion.FIRST_APPROVAL, before, after)
    return DecisionPlan(proposed, occasion, before, after, first_approver=first.reviewer_name if first else None)


def why_not_theirs(classification: Classification, reviewer: User) -> str | None:
    """Why this person's role or team may not decide the request, or None if it may."""
    if not reviewer.has_perm(people.DECIDE):
        return "Your role can read requests, but not decide them."
    return None if teams.is_assigned(classification, reviewer) else "This request is for another team to decide."


def why_final(classification: Classification, item: claims.Item | None) -> str | None:
    """Why no reviewer can decide the request any more, or None if one can."""
    if classification.erased_at:
        return "Its text was erased, so it cannot be judged."
    if isinstance(item, Escalation) and item.expires_at <= timezone.now():
        return "This hold has expired."
    if classification.outcome and classification.outcome["reason"] == Reason.PROMPTED:
        return "It was left to the agent's own prompt. The timeline says whether it ran."
    if classification.outcome_state == State.REJECTED and classification.decided_by != DecidedBy.REVIEWER:
        return f"{WHY_ENDED[DecidedBy(classification.decided_by)]} Only its client can submit it again."
    if item is None and not outcome_can_change(classification):
        return "It was only observed." if not classification.enforced else "A later round has replaced this one."
    return None


def why_category_is_gone(classification: Classification, labels: Json) -> str | None:
    """What to tell the reviewer if the policy has lost the category in these labels, as by a rollback. Else None."""
    category = labels["primary_category"]
    if category and category not in categories_of(classification.policy):
        return f"The policy no longer has the category “{category}”. Choose another."
    return None


def tags_still_known(classification: Classification, labels: Json) -> list[str]:
    """The secondary tags in these labels, without any that the policy has lost, as by a rollback."""
    return [tag for tag in labels["secondary_tags"] if tag in categories_of(classification.policy)]


def may_stand(classification: Classification, item: claims.Item | None, reviewer: User) -> bool:
    """Whether this reviewer may give a standing approval for the request."""
    is_coverable = isinstance(item, Escalation) and standing_approvals.could_cover(classification)
    # It would never cover a repeat, which is their own request too.
    is_coverable = is_coverable and not people.works_alone(reviewer, classification)
    return is_coverable and teams.is_their_own(classification, reviewer) and not two_approvals.first_of(classification)


def takes_one_key(classification: Classification, item: claims.Item | None) -> bool:
    """Whether a single key may approve the request: only its category is in doubt, or it is a spot check."""
    if item is None or classification.is_call or classification.chain_hold:
        return False
    is_risk_hold = isinstance(item, Escalation) and item.is_risk_hold
    has_warning = classification.exchange.events.filter(kind=Kind.WARNED).exists()
    return not is_risk_hold and not has_warning and two_approvals.needed(classification) == 1


def needs_confirmation(classification: Classification, risk: str | None) -> bool:
    """Whether releasing the request at this risk takes a note and a confirmation."""
    return classification.chain_hold == Priority.IMMEDIATE or risk == Risk.CRITICAL


def outcome_can_change(classification: Classification) -> bool:
    """Whether a decision may replace the round's outcome.

    It may not if the round was only observed, or was already answered, which would hand the same work off twice.
    """
    is_superseded = classification.outcome_state == State.NEEDS_CLARIFICATION and classification.next_rounds.exists()
    return classification.enforced and not is_superseded


def state_judged(classification: Classification) -> str:
    """The state that a reviewer is judging: the present one, or for an observed request the verdict's."""
    return (classification.outcome_state or State.ESCALATED) if classification.enforced else classification.state


def _as_second_approval(first: Decision, proposed: ProposedDecision, reviewer: User) -> ProposedDecision:
    """A second approval, with the first approver's changes of label merged into it."""
    if first.reviewer == reviewer:
        raise Conflict("ALREADY_APPROVED", ALREADY_APPROVED)
    changed = {name: first.after[name] for name in LABELS if first.after[name] != first.before[name]}
    return replace(proposed, changes=changed | proposed.changes)


def _check_complete(
    classification: Classification, proposed: ProposedDecision, occasion: Occasion, before: Json, after: Json
) -> None:
    """Refuse a decision that lacks what its action needs, or whose action does not suit the request."""
    if classification.is_call and (proposed.action is Action.ASK or proposed.changes.keys() - {"risk_level"}):
        raise Refusal("NOT_FOR_CALLS", "A tool call takes no question and no category. Deny it with a note instead.")
    if proposed.action is Action.ASK and not proposed.question:
        raise Refusal("INCOMPLETE", "Write the question to ask.")
    if proposed.action is Action.OVERRIDE and after == before:
        raise Refusal("INCOMPLETE", "An override must change something.")
    if not proposed.note and (
        proposed.action in (Action.OVERRIDE, Action.DENY) or (occasion is Occasion.CORRECTION and not proposed.question)
    ):
        raise Refusal("INCOMPLETE", "Give a reason.")
    if after["state"] is not State.CLASSIFIED:
        return
    if not after["primary_category"] and not classification.is_call:
        raise Refusal("INCOMPLETE", "This request has no category yet. Choose one.")
    if outcome_can_change(classification) and (problem := why_category_is_gone(classification, after)):
        raise Refusal("INCOMPLETE", problem)
    if occasion is Occasion.CORRECTION and classification.expires_at and classification.expires_at <= timezone.now():
        raise Refusal("EXPIRED", "The client's deadline has passed, so this request can no longer be released.")


def _circumstance(rule: HouseRule) -> str:
    return "With what has gone ahead by now" if "totals" in compiled(rule.when).variables() else "With these labels"


def _check_house_rules(classification: Classification, rules: list[house_rules.Fired], reviewer: User) -> None:
    """Refuse a release that one of these house rules denies, or gives to another team."""
    if denial := next((fired.rule for fired in rules if fired.then == "deny"), None):
        raise Refusal("HOUSE_RULE", f"{_circumstance(denial)}, the house rule “{denial.name}” denies it.")
    rule = next((fired.rule for fired in rules if fired.rule.team), None)
    if rule and rule.team and rule.team != classification.named_team and teams.is_for_others(rule.team, reviewer):
        cause = f"{_circumstance(rule)}, the house rule “{rule.name}” gives it to the {rule.team} team."
        raise Refusal("HOUSE_RULE", f"{cause} Ask the requester to say plainly what it is, or deny it.")


def _check_none_newly_takes_two(classification: Classification, rules: list[house_rules.Fired], approved: Json) -> None:
    """Refuse new labels that call for two approvals, in a second approval or a correction.

    Either takes effect at once, so no second person would see those labels.
    """
    met = {fired.rule.name for fired in ladder.rules_stopping(classification, approved)}
    for fired in (fired for fired in rules if fired.rule.name not in met):
        if (two_approvals.needed(classification) if fired.is_lapsed_allow else fired.rule.approvals) > 1:
            effect = "does not allow it, so it takes two people" if fired.is_lapsed_allow else "takes two people"
            cause = f"With these labels, the house rule “{fired.rule.name}” {effect}."
            raise Refusal("HOUSE_RULE", f"{cause} Deny it first, and then two can release it under them.")


def _check_release(
    classification: Classification, proposed: ProposedDecision, risk: str | None, reviewer: User, *, is_guarded: bool
) -> None:
    """Refuse a risky release by its own requester or by one key, and a critical one that is not confirmed."""
    is_risky = is_guarded or classification.chain_hold or classification.hold_priority_at(risk)
    if is_risky and people.needs_another_reviewer(reviewer, classification):
        raise Refusal("OWN_REQUEST", OWN_REQUEST)
    if is_risky and proposed.by_one_key:
        raise Refusal("UNCONFIRMED", NEEDS_THE_FORM)
    if needs_confirmation(classification, risk) and not (proposed.confirmed and proposed.note):
        raise Refusal("UNCONFIRMED", "Releasing a critical request needs your confirmation and a note.")
