"""Stopping an agent's session, so that its later calls are rejected, and lifting the stop."""

from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from classification import actions
from classification.audit import trail
from classification.common.errors import Conflict, Forbidden, Refusal
from classification.engine.terms import Reason, State, Tier
from classification.engine.verdict import Step
from classification.models import AgentSession, Classification, DecidedBy
from classification.privacy.masking import masked
from classification.rounds import events
from classification.rounds.outcomes import Outcome
from classification.sessions import agent_sessions
from escalation import holds
from review.accounts import people, teams

LONGEST_NOTE = 2000


def in_force() -> QuerySet[AgentSession]:
    """Query the stopped sessions, the latest first."""
    stopped = AgentSession.objects.filter(classification__isnull=False).order_by("-stopped_at")
    return stopped.select_related("classification__client").defer("facts", "classification__tool_call")


def stop_on(classification: Classification) -> AgentSession | None:
    """Return the request's session if it is stopped."""
    return in_force().filter(id=agent_sessions.id_of(classification)).first() if classification.session else None


def may_act(classification: Classification, reviewer: User) -> bool:
    return reviewer.has_perm(people.DECIDE) and teams.is_assigned(classification, reviewer)


def stop(classification: Classification, *, note: str, reviewer: User) -> AgentSession:
    """Stop the request's session and deny its open holds. A stopped one keeps its first note. Raises Refusal."""
    if not may_act(classification, reviewer):
        raise Forbidden("NOT_YOURS", "Only a reviewer of this request's team can stop its session.")
    if not classification.session:
        raise Conflict("NO_SESSION", "This request names no session, or has been erased.")
    if not 0 < len(note := note.strip()) <= LONGEST_NOTE or "\0" in note:
        raise Refusal("INCOMPLETE", f"Give a reason, in plain text of at most {LONGEST_NOTE:,} characters.")
    with transaction.atomic():
        session = agent_sessions.locked(agent_sessions.id_of(classification))
        if not session.stopped_at:
            session.classification, session.stop_note = classification, masked(note)
            session.stopped_at, session.stopped_by = timezone.now(), reviewer.username
            session.save()
            _audit(trail.Event.SESSION_STOPPED, session, reviewer)
    # Each in a transaction of its own, since a decision locks its exchange before its session.
    for held in agent_sessions.rounds_of(classification).filter(outcome_state="").only("exchange"):
        _deny(held, session.stop_note, reviewer)
    return session


def why_not_lift(session: AgentSession, reviewer: User) -> str | None:
    """Say why this person may not lift the stop, or return None if they may."""
    assert session.classification
    if not may_act(session.classification, reviewer):
        return "Only a reviewer of the team that stopped this session can lift the stop."
    if session.stopped_by != reviewer.username and people.asked_for(reviewer, session.classification):
        return "This is your own session, so another reviewer must lift the stop."
    return None


@transaction.atomic
def lift(id: UUID, *, reviewer: User) -> None:
    """Let a stopped session go on. What was denied or rejected meanwhile stays so. Raises Refusal."""
    session = agent_sessions.locked(id)
    if not session.stopped_at:
        raise Conflict("NOT_STOPPED", "This session is not stopped.")
    if obstacle := why_not_lift(session, reviewer):
        raise Forbidden("NOT_YOURS", obstacle)
    _audit(trail.Event.SESSION_STOP_LIFTED, session, reviewer)
    AgentSession.objects.filter(id=id).update(classification=None, stopped_at=None, stopped_by="", stop_note="")


@transaction.atomic
def _deny(held: Classification, note: str, reviewer: User) -> None:
    held = events.locked(held)
    if not held.is_held:
        return
    outcome = Outcome.of(
        held,
        state=State.REJECTED,
        decided_by=DecidedBy.REVIEWER,
        reviewer=reviewer.username,
        reason=Reason.DENIED,
        note=note,
    )
    actions.add_ladder_step(held, Step(Tier.HUMAN, outcome.primary_category, 1.0, "stopped the session", 0))
    holds.resolve(held, outcome=outcome, actor=people.actor_of(reviewer))


def _audit(event: trail.Event, session: AgentSession, reviewer: User) -> None:
    about, actor = session.classification, people.actor_of(reviewer)
    trail.write(event, actor=actor, about=about, session_id=session.id, note=session.stop_note)
