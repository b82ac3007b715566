"""Storing an agent session's facts: reading them for a call, and adding the call's change once its outcome is known."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone

from classification.common.compiled_sql import compiled
from classification.engine.memory import denials
from classification.engine.memory.facts import Change, Facts
from classification.engine.terms import Json, Priority, Reason, State
from classification.engine.verdict import Verdict
from classification.models import AgentSession, Classification
from classification.privacy.masking import Masker
from classification.sessions import stored_facts
from classification.sessions.keys import session_key


class SoFar(NamedTuple):
    """What a session has come to. Without a session there are no facts, and without a stop no note."""

    facts: Facts | None = None
    stop_note: str | None = None


def id_of(round: Classification) -> UUID:
    assert round.session
    return session_key(round.client_id, round.requester, round.session)


def rounds_of(round: Classification) -> QuerySet[Classification]:
    """Query the rounds of this one's session, newest first."""
    assert round.session
    # Adding 0 keeps SQLite from choosing the client's index over the session's.
    named = Classification.objects.alias(sender=F("client") + 0).filter(session=round.session)
    return named.filter(sender=round.client_id, requester=round.requester).order_by("-created_at")


def read(round: Classification) -> SoFar:
    if not round.session:
        return SoFar()
    for changed_at, stop_note in _state(id := id_of(round)):
        return SoFar(stored_facts.read(id, changed_at), stop_note or None)
    return SoFar(Facts())


@compiled
def _state(id: UUID) -> QuerySet[AgentSession, tuple[datetime, str]]:
    return AgentSession.objects.filter(id=id).values_list("changed_at", "stop_note")


def attach_change(round: Classification, verdict: Verdict, masker: Masker) -> None:
    """Put the verdict's change, masked, in the unsaved round's context, where it waits for the outcome."""
    if not verdict.change:
        return
    change = denials.without_secrets(verdict.change, masker.secrets, shown=(op["target"] for op in verdict.operations))
    # It may quote the middle of a long file, which the masker has not read.
    if stored := change.as_json(lambda text: masker.mask(masker.quote(text))):
        round.context["change"] = stored


def rejected(verdict: Verdict, stop_note: str) -> Verdict:
    """Turn a verdict into that of a stopped session. It still says what the request would have done."""
    cause = {"field": "context.session", "cause": "was stopped by a reviewer"}
    return replace(
        verdict,
        state=State.REJECTED,
        reason=Reason.SESSION_STOPPED,
        priority=Priority.NORMAL,
        questions=(),
        review_actions=(),
        is_confirmable=False,
        details={"error_message": stop_note, "error_details": cause},
    )


def remember(round: Classification, change: Json, *, has_gone_ahead_before: bool = False, ran: bool = False) -> None:
    """Add a call's change to its session's facts, if the call now goes ahead, is denied or `ran` after a prompt.

    Call this in the transaction that stores the outcome.
    """
    goes_ahead = ran or round.outcome_state == State.CLASSIFIED
    is_denied = (round.outcome or {}).get("reason") in (Reason.DENIED, Reason.HOUSE_RULE)
    # Only a call that has been decided before can have a denial to take back.
    may_matter = change.keys() - {"harms"} or round.revision > 2 if goes_ahead else is_denied and "harms" in change
    if not (round.session and change and may_matter):
        return
    session = locked(id_of(round))
    before = stored_facts.read(session.id, session.changed_at)
    facts = before.model_copy(update={"denials": tuple(each for each in before.denials if each.id != str(round.id))})
    if is_denied or not has_gone_ahead_before:
        facts = facts.after(Change.model_validate(change), denied_as=str(round.id) if is_denied else None)
    if facts != before:
        stored_facts.write(session.id, facts)


def locked(id: UUID) -> AgentSession:
    """Return the session's row, made if need be, and keep other writers from it until the transaction ends."""
    return AgentSession.objects.select_for_update().defer("facts").get_or_create(id=id)[0]


def erase(rounds: list[Classification]) -> None:
    """Take the words of these calls out of their sessions' facts. Call this before the calls are erased or deleted.

    A session that has no other call loses all its facts. Any other keeps what it can without words, and errs towards
    holding.
    """
    by_session = {id_of(round): round for round in rounds if round.session}
    changed = {id_of(round) for round in rounds if "change" in round.context}
    ids = {str(round.id) for round in rounds}
    for session in AgentSession.objects.filter(id__in=by_session).order_by("id").select_for_update():
        if not rounds_of(by_session[session.id]).exclude(id__in=ids).exists():
            stored_facts.write(session.id, Facts())
        elif session.id in changed:
            stored_facts.write(session.id, stored_facts.read(session.id, session.changed_at).without_words(ids))


def prune() -> None:
    """Delete expired facts. A stop stays until somebody lifts it."""
    expired = AgentSession.objects.filter(changed_at__lt=timezone.now() - stored_facts.LIFETIME)
    expired.filter(stopped_at=None).delete()
    expired.update(facts={})
