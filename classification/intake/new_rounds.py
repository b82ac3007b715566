"""How a submission relates to earlier ones: a repeat, the next round of an exchange, or something new."""

import json
import uuid

from django.contrib.auth.models import User
from django.db.models import QuerySet

from classification.audit.entries import sha256
from classification.common import tracing
from classification.common.compiled_sql import compiled
from classification.common.errors import Conflict, Refusal
from classification.engine.admission import HISTORY_TURNS, Admitted
from classification.engine.operations.calls import CallContext, ToolCall
from classification.engine.terms import Json, Priority, Risk, State
from classification.engine.verdict import Request, Turn
from classification.models import Classification, Client, Exchange
from classification.policies import labels
from classification.privacy import originals, stored_calls
from classification.rounds import pairs
from classification.rounds.pairs import Pair
from classification.sessions.keys import tool_key

MOST_REMEMBERED = 10


def repeated_by(submission: Admitted, uses: list[Classification]) -> Classification | None:
    """Find the stored round that had the same input, secrets included."""
    if not uses:
        return None
    digest = _digest(submission)
    # Up to release 1.1.0, the fingerprint was the digest itself.
    same = (use for use in uses if use.fingerprint == digest or originals.is_keyed_hash_of(digest, use.fingerprint))
    return next(same, None)


def _digest(submission: Admitted) -> str:
    """Hash every field but those that a retry may change: a paused run can be resumed later, from another checkout."""
    ignored: Json = dict.fromkeys(["clarification_timestamp", "expires_at", "metadata"], True)
    ignored["context"] = {"repository", "branch"}
    fields = submission.model_dump(mode="json", exclude=ignored, exclude_defaults=True)
    return sha256(json.dumps(fields, sort_keys=True))


def rounds_of(client: Client | int) -> QuerySet[Classification]:
    """Query a client's rounds with their exchanges, so that a version is never newer than what was read under it."""
    return Classification.objects.filter(client=client).select_related("exchange")


def stored_under(client: Client, submission: Admitted, person: User | None) -> list[Classification]:
    """Every result with the submission's clarification id, by use. A rejected one has no `use`.

    A personal key is refused an id that anybody else has used, and learns nothing about that request.
    """
    if submission.has_generated_id:
        return []
    stored = _stored_under(client.pk, submission.clarification_id)
    if person and any(result.use is not None and result.person_id != person.pk for result in stored):
        raise Conflict("CLARIFICATION_ID_REUSED", "This clarification_id is somebody else's.", field="clarification_id")
    return stored


@compiled
def _stored_under(client_id: int, clarification_id: uuid.UUID) -> QuerySet[Classification]:
    return rounds_of(client_id).filter(clarification_id=clarification_id).order_by("use")


def previous_round(
    client: Client, submission: Admitted, uses: list[Classification], person: User | None
) -> Classification | None:
    """The round that the submission continues, if any. A personal key can continue only its person's."""
    if uses and not uses[-1].awaits_clarification:
        raise Conflict(
            "CLARIFICATION_ID_REUSED",
            "This clarification_id or Idempotency-Key came before with other input, and is not awaiting clarification.",
            field="clarification_id",
            classification_id=str(uses[-1].id),
        )
    named = submission.previous_classification_id
    if uses:
        if named and named not in [uses[0].previous_id, *(use.id for use in uses)]:
            # Following either chain alone would lose the other's holds.
            raise Conflict(
                "TWO_EXCHANGES",
                "clarification_id and previous_classification_id belong to different exchanges.",
                field="previous_classification_id",
            )
        return uses[-1]
    previous = rounds_of(client).filter(id=named).first() if named else None
    if named and (not previous or (person and previous.person_id != person.pk)):
        raise Refusal(
            "UNKNOWN_PREVIOUS",
            "previous_classification_id names no result of this client.",
            field="previous_classification_id",
        )
    return previous


def opening_round(client: Client, id: uuid.UUID | None = None, **fields: object) -> Classification:
    """Build a new exchange and its first round, without saving either."""
    id = id or uuid.uuid4()
    round = Classification(id=id, exchange=Exchange(id=id), client=client, enforced=not client.observing, **fields)
    if sent := tracing.current.get().sent():
        round.context["trace_ids"] = sent
    return round


def first_round(client: Client, submission: Admitted, person: User | None) -> Classification:
    """Build a submission's round, unmasked and unsaved. `stored_rounds.keep` masks it and adds its tool call."""
    call, context = submission.tool_call, submission.context.model_dump(exclude_none=True, exclude={"session"})
    return opening_round(
        client,
        policy=submission.policy or "",
        requester=submission.requester or "",
        session=submission.context.session or None,
        tool_key=tool_key(client.pk, call.name if call else ""),
        person=person,
        is_call=call is not None,
        text="" if call else submission.clarified_input,
        original_text=submission.clarified_input if call else submission.original_input,
        input_hash=stored_calls.hash_of(vars(call), context) if call else sha256(submission.clarified_input),
        context={
            "history": [turn.model_dump() for turn in submission.history],
            "earlier_texts": [],
            "pairs": [] if call else pairs.added_by(submission),
            **({"call_context": context} if context else {}),
            **({"client_environment": client.environment} if client.environment else {}),
        },
        metadata=submission.metadata,
        min_risk=submission.min_risk or "",
        expires_at=submission.expires_at,
        clarification_id=submission.clarification_id,
        fingerprint=originals.keyed_hash(_digest(submission)),
    )


def continue_from(previous: Classification, current: Classification, submission: Admitted) -> list[Pair]:
    """Make `current` the round after `previous`, carrying the whole exchange. Returns the pairs that it adds."""
    current.previous, current.exchange = previous, previous.exchange
    previous = originals.as_sent(previous)
    current.number = previous.exchange.rounds.count() + 1
    if previous.requester and current.requester not in ("", previous.requester):
        current.context["also_asked_by"] = current.requester
    current.requester = previous.requester or current.requester
    current.person_id = previous.person_id
    current.policy = previous.policy or current.policy
    current.named_team = previous.named_team
    current.metadata = previous.metadata | current.metadata
    current.expires_at = current.expires_at or previous.expires_at
    current.min_risk = Risk.highest([previous.min_risk, current.min_risk]) or ""

    before, now = previous.context, current.context
    texts = [*before.get("earlier_texts", []), *([] if previous.text in ("", current.text) else [previous.text])]
    now["earlier_texts"] = list(dict.fromkeys(texts))[-MOST_REMEMBERED:]
    now["history"] = (now["history"] or before.get("history", []))[-HISTORY_TURNS:]
    if current.is_call:
        return []
    if previous.call_context:
        now["call_context"] = previous.call_context | current.call_context
        current.session = current.session or previous.session

    earlier, offered = pairs.pairs_of(previous), (previous.outcome or {}).get("questions") or []
    added = pairs.added_by(submission, earlier=earlier, offered=offered, is_reworded=current.text != previous.text)
    now["pairs"] = pairs.joined(earlier, added)
    # The requester may have been shown questions that are in no pair, and a "yes" could be meant for any of them.
    shown = [*before.get("also_offered", []), *offered, *pairs.questions_in(submission)]
    paired = set(pairs.said(now["pairs"], "question"))
    now["also_offered"] = [question for question in dict.fromkeys(shown) if question not in paired]
    return added


def request_of(classification: Classification, call: ToolCall | None = None) -> Request:
    """Build what the engine is asked about a round, unmasked. A call is only stored masked, so pass it as it came."""
    classification = originals.as_sent(classification)
    context, so_far = classification.context, pairs.pairs_of(classification)
    chain: list[tuple[str, str]] = []
    if classification.previous_id:
        earlier = Classification.objects.filter(exchange=classification.exchange_id, number__lt=classification.number)
        chain = list(earlier.values_list("chain_hold", "outcome_state"))
    marks = {mark for mark, _ in chain}
    return Request(
        text=classification.original_text if call else classification.text,
        original=classification.original_text,
        history=tuple(Turn(**turn) for turn in context.get("history", ())),
        earlier_texts=tuple(context.get("earlier_texts", ())),
        questions=(*context.get("also_offered", ()), *pairs.said(so_far, "question")),
        answers=tuple(pairs.said(so_far, "answer")),
        returns=sum(state == State.NEEDS_CLARIFICATION for _, state in chain),
        min_risk=Risk(classification.min_risk) if classification.min_risk else None,
        earlier_hold=next((priority for priority in Priority if priority in marks), None),
        precedent=None if classification.is_call else labels.precedent_for(classification),
        tool_call=call,
        call_context=CallContext(**classification.call_context),
        client=classification.client.name,
        client_environment=classification.client_environment,
        requester=classification.requester,
        metadata=classification.metadata,
        totals=context.get("totals"),
    )
