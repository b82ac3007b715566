"""How a submission relates to earlier ones: a repeat, the next round of an exchange, or something new."""

import json
import uuid

from classification import labels
from classification.audit.entries import sha256
from classification.engine.admission import HISTORY_TURNS, Submission
from classification.engine.terms import Priority, Risk, State
from classification.engine.verdict import Request, Turn
from classification.errors import Conflict, Refusal
from classification.models import Classification, Client

MOST_REMEMBERED = 10


def fingerprint(submission: Submission) -> str:
    """Equal for the same input: every field but the timestamps and the caller's metadata."""
    fields = submission.model_dump(
        mode="json", exclude={"clarification_timestamp", "expires_at", "metadata"}, exclude_defaults=True
    )
    return sha256(json.dumps(fields, sort_keys=True))


def stored_under(client: Client, submission: Submission) -> list[Classification]:
    """Every result with the submission's clarification id, by use. A rejected one has no `use`."""
    if submission.has_generated_id:
        return []
    stored = Classification.objects.filter(client=client, clarification_id=submission.clarification_id)
    return list(stored.order_by("use"))


def previous_round(client: Client, submission: Submission, uses: list[Classification]) -> Classification | None:
    if uses and not uses[-1].awaits_clarification:
        raise Conflict(
            "CLARIFICATION_ID_REUSED",
            "This clarification_id came before with other input, and is not awaiting clarification.",
            field="clarification_id",
            classification_id=str(uses[-1].id),
        )
    named = submission.previous_classification_id
    if uses:
        if named and named not in [use.id for use in uses]:
            # Following either chain alone would lose the other's holds.
            raise Conflict(
                "TWO_EXCHANGES",
                "clarification_id and previous_classification_id belong to different exchanges.",
                field="previous_classification_id",
            )
        return uses[-1]
    previous = Classification.objects.filter(client=client, id=named).first() if named else None
    if named and not previous:
        raise Refusal(
            "UNKNOWN_PREVIOUS",
            "previous_classification_id names no result of this client.",
            field="previous_classification_id",
        )
    return previous


def first_round(client: Client, submission: Submission) -> Classification:
    """Not yet judged or saved."""
    id = uuid.uuid4()
    return Classification(
        id=id,
        chain_id=id,
        client=client,
        enforced=not client.observing,
        policy=submission.policy or "",
        requester=submission.requester or "",
        text=submission.clarified_input,
        original_text=submission.original_input,
        input_hash=sha256(submission.clarified_input),
        context={
            "history": [turn.model_dump() for turn in submission.history],
            "earlier_texts": [],
            "questions": submission.questions,
            "answers": submission.answers,
        },
        metadata=submission.metadata,
        min_risk=submission.min_risk or "",
        expires_at=submission.expires_at,
        clarification_id=submission.clarification_id,
        fingerprint=fingerprint(submission),
    )


def continue_from(previous: Classification, current: Classification) -> None:
    """Make `current` the round after `previous`, carrying the whole exchange."""
    current.previous, current.chain_id = previous, previous.chain_id
    if previous.requester and current.requester not in ("", previous.requester):
        current.context["also_asked_by"] = current.requester
    current.requester = previous.requester or current.requester
    current.policy = previous.policy or current.policy
    current.metadata = previous.metadata | current.metadata
    current.expires_at = current.expires_at or previous.expires_at
    current.min_risk = Risk.highest([previous.min_risk, current.min_risk]) or ""

    before, now = previous.context, current.context
    texts = [*before.get("earlier_texts", []), *([] if previous.text in ("", current.text) else [previous.text])]
    asked = (previous.outcome or {}).get("questions") or []
    answers = before.get("answers", [])
    # A clarification system sends every answer so far; the answer route sends only the new one.
    repeats_answers = len(now["answers"]) > len(answers) and now["answers"][: len(answers)] == answers
    now["earlier_texts"] = list(dict.fromkeys(texts))[-MOST_REMEMBERED:]
    now["questions"] = list(dict.fromkeys([*before.get("questions", []), *asked[:1], *now["questions"]]))
    # An answer is to the first question, but the requester may have been shown them all.
    now["also_offered"] = [*before.get("also_offered", []), *asked[1:]]
    now["answers"] = now["answers"] if repeats_answers else [*answers, *now["answers"]]
    now["history"] = (now["history"] or before.get("history", []))[-HISTORY_TURNS:]


def revisions_of(classification: Classification) -> dict[uuid.UUID, int]:
    """Differs once any round of the exchange has been added or decided."""
    return dict(Classification.objects.filter(chain_id=classification.chain_id).values_list("id", "revision"))


def request_of(classification: Classification) -> Request:
    """What the engine is asked about a round."""
    context = classification.context
    earlier = Classification.objects.filter(chain_id=classification.chain_id, created_at__lt=classification.created_at)
    chain = list(earlier.values_list("chain_hold", "outcome_state")) if classification.previous_id else []
    marks = {mark for mark, _ in chain}
    return Request(
        text=classification.text,
        original=classification.original_text,
        history=tuple(Turn(**turn) for turn in context.get("history", ())),
        earlier_texts=tuple(context.get("earlier_texts", ())),
        questions=(*context.get("also_offered", ()), *context.get("questions", ())),
        answers=tuple(context.get("answers", ())),
        returns=sum(state == State.NEEDS_CLARIFICATION for _, state in chain),
        min_risk=Risk(classification.min_risk) if classification.min_risk else None,
        earlier_hold=next((priority for priority in Priority if priority in marks), None),
        precedent=labels.precedent_for(classification),
    )
