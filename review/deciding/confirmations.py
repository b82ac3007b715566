"""Holds that a `confirm` rule leaves to their own requester.

The agent can read its key, so only `confirm`, which takes a signed-in person, gives a go-ahead. With the key alone, a
hook can `leave_to_prompt`, which ends the hold without one, and `report` what then happened, which changes no outcome.
"""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from classification import actions
from classification.audit import trail
from classification.clients import bindings
from classification.common.errors import Conflict, Forbidden
from classification.engine.terms import Reason, State, Tier
from classification.engine.verdict import Step, Verdict
from classification.intake import judging
from classification.models import Classification, DecidedBy, ExchangeEvent
from classification.privacy import stored_calls
from classification.rounds import events
from classification.rounds.events import Kind
from classification.rounds.outcomes import Outcome, current_labels
from escalation import holds
from escalation.models import Escalation
from review.accounts import people
from review.deciding import decision_rules, session_changes, two_approvals

NOT_CONFIRMABLE = "This request is not waiting for its requester to confirm it."
NO_LONGER = "A policy or an earlier request has changed since this came in, so its requester may no longer confirm it."


def is_for_its_requester(classification: Classification, verdict: Verdict) -> bool:
    """Whether a new round's hold is for its own requester to confirm. Call this just before the round is stored."""
    if not (verdict.is_confirmable and classification.person):
        return False
    actions.apply_verdict(classification, verdict)
    return _needs_no_reviewer(classification)


def waiting_for(person: User) -> QuerySet[Escalation]:
    """Query the holds that this person can confirm now, oldest first."""
    theirs = Escalation.objects.open().filter(handler=Escalation.Handler.REQUESTER, classification__person=person)
    return theirs.filter(expires_at__gt=timezone.now()).order_by("created_at")


def hold_for(classification: Classification, person: User | None) -> Escalation | None:
    """Return the request's hold if this person can confirm it now."""
    return waiting_for(person).filter(classification=classification).first() if person else None


def confirm(classification: Classification, *, person: User) -> None:
    """Release a hold for its signed-in requester. Never call this on the strength of a key. Raises Conflict."""
    _end_if_still_theirs(classification, person, people.actor_of(person), State.CLASSIFIED, DecidedBy.REQUESTER)


def leave_to_prompt(classification: Classification, *, person: User | None) -> None:
    """End a call's hold without a go-ahead, because its agent is about to ask the person itself. Raises Conflict.

    Nothing stays open for a reviewer to release after the person has said no, or a second time after a yes.
    """
    if not classification.is_call:
        raise Conflict("NOT_CONFIRMABLE", "Only a tool call can be left to an agent's prompt.")
    actor = classification.client.actor
    _end_if_still_theirs(classification, person, actor, State.REJECTED, DecidedBy.CALLER, Reason.PROMPTED)


@transaction.atomic
def decline(classification: Classification, *, person: User) -> None:
    """Withdraw a hold at its requester's wish. Unlike a reviewer's denial, that leaves them free to ask again."""
    classification = events.locked(classification)
    if not hold_for(classification, person):
        raise Conflict("NOT_CONFIRMABLE", NOT_CONFIRMABLE)
    outcome = Outcome.of(
        classification,
        state=State.REJECTED,
        decided_by=DecidedBy.REQUESTER,
        reason=Reason.CANCELLED,
        note="Its requester declined it.",
    )
    _settle(classification, outcome, people.actor_of(person), step="declined")


@transaction.atomic
def report(classification: Classification, *, ran: bool) -> None:
    """Record whether a call ran after its prompt or its go-ahead. Once it has run, no later report changes that."""
    classification = events.locked(classification)
    was_prompted = (classification.outcome or {}).get("reason") == Reason.PROMPTED
    if not (classification.is_call and (was_prompted or classification.went_ahead_minute)):
        raise Conflict("NOT_RELEASED", "This is not a call that went ahead or was left to a prompt.")
    known = [Kind.RAN] if ran else [Kind.RAN, Kind.DID_NOT_RUN]
    if not classification.exchange.events.filter(classification=classification, kind__in=known).exists():
        actions.note_run(classification, ran=ran, actor=classification.client.actor)


def _end_if_still_theirs(
    classification: Classification,
    person: User | None,
    actor: str,
    state: State,
    decided_by: DecidedBy,
    reason: Reason | None = None,
) -> None:
    """End the hold, or hand it to the reviewers if it would be theirs were it sent now. A repeat changes nothing."""
    with transaction.atomic():
        classification = events.locked(classification)
        ended = (classification.outcome_state, classification.decided_by, (classification.outcome or {}).get("reason"))
        if person and classification.person_id == person.pk and ended == (state, decided_by, reason):
            return
        if not (hold := hold_for(classification, person)):
            raise Conflict("NOT_CONFIRMABLE", NOT_CONFIRMABLE)
        labels = current_labels(classification)
        has_category = not decision_rules.why_category_is_gone(classification, labels)
        if has_category and _needs_no_reviewer(classification) and _is_still_confirmable(classification):
            tags = decision_rules.tags_still_known(classification, labels)
            outcome = Outcome.of(classification, state=state, decided_by=decided_by, reason=reason, secondary_tags=tags)
            _settle(classification, outcome, actor, step="left to a prompt" if reason else "confirmed")
            return
        hold.classification = classification
        checks = [NO_LONGER, *classification.verdict["suggested_review_actions"]]
        holds.hand_over(hold, labels=labels, review_actions=checks, actor=trail.SYSTEM)
    # Raised after the commit, so that the reviewers keep it.
    raise Conflict("NOT_CONFIRMABLE", f"{NO_LONGER} It has gone to a reviewer.")


def _settle(classification: Classification, outcome: Outcome, actor: str, *, step: str) -> None:
    waited_ms = round((outcome.decided_at - classification.created_at).total_seconds() * 1000)
    actions.add_ladder_step(classification, Step(Tier.HUMAN, outcome.primary_category, 1.0, step, waited_ms))
    holds.resolve(classification, outcome=outcome, actor=actor)


def _needs_no_reviewer(classification: Classification) -> bool:
    """Whether its person may confirm at all, one approval will do, and nobody has objected to it or to its like."""
    person = classification.person
    if not (person and person.has_perm(people.REQUEST)) or two_approvals.needed(classification) > 1:
        return False
    # Otherwise sending it again would shake off a warning or a denial.
    alike = Classification.objects.filter(input_hash=classification.input_hash, person=person)
    alike = alike.filter(created_at__gt=timezone.now() - holds.EXPIRES_AFTER)
    exchanges = Q(exchange__in=alike.values("exchange")) | Q(exchange=classification.exchange_id)
    return not ExchangeEvent.objects.filter(exchanges, kind__in=[Kind.WARNED, Kind.DENIED]).exists()


def _is_still_confirmable(classification: Classification) -> bool:
    """Judge the request again, by the policy, the session and the totals as they are now.

    Any totals that it reads stay locked until the transaction ends.
    """
    try:
        engine = bindings.engine_for_client(classification.client, classification.policy)
    except Forbidden:
        return False
    if session_changes.has_new_danger(classification):
        return False
    with judging.judged(classification, stored_calls.replayed(classification), engine) as verdict:
        return verdict.is_confirmable or verdict.state is State.CLASSIFIED
