"""The three ways of submitting: plain text, a clarification system's hand-off, and a tool call."""

from dataclasses import dataclass
from typing import Annotated
from uuid import UUID, uuid4

from pydantic import Field

from classification.engine.admission.bodies import (
    MAX_CHARACTERS,
    UNSTORABLE,
    AnyCaseRisk,
    Body,
    FilledText,
    Moment,
    Name,
    Rejection,
    Text,
    check_nothing_is_hidden,
    fields_of,
    is_blank,
    malformed,
    parse,
    unknown_fields,
    validate,
)
from classification.engine.admission.history import History
from classification.engine.admission.tool_calls import Context, SentCall, read_tool_call
from classification.engine.operations.calls import ToolCall
from classification.engine.terms import Failure, Json


class Options(Body):
    """The fields that every way of submitting accepts."""

    clarification_timestamp: Moment | None = None
    clarification_questions_asked: list[Text] | Annotated[int, Field(strict=True, ge=0)] = []
    clarification_responses: list[Text] | list[dict[str, Text]] | dict[str, Text] = []
    history: History = []
    context: Context = Field(default_factory=Context)
    policy: Name | None = None
    previous_classification_id: UUID | None = None
    metadata: Json = Field({}, description="The client's own, echoed in every hand-off.")
    requester: Name | None = Field(None, description="Who asked, on the client's word.")
    min_risk: AnyCaseRisk | None = Field(None, description="Can only raise the risk.")
    expires_at: Moment | None = Field(None, description="A hold ends then, at the latest. UTC unless it has an offset.")


class PlainSubmission(Options):
    """A worded request from a client that has no clarification step."""

    text: FilledText
    clarification_id: UUID | None = None


class CallSubmission(Options):
    """A tool call that an agent is about to make."""

    tool_call: SentCall
    text: Text = Field("", description="What the agent was asked to do. The reviewer sees it; it lowers nothing.")
    clarification_id: UUID | None = None


class Submission(Options):
    """The hand-off from a clarification system."""

    clarified_input: FilledText
    original_input: Text
    clarification_id: UUID
    clarification_status: Name = Field(examples=["complete"])


class Admitted(Submission):
    """Any submission, in the terms of a hand-off. For a tool call both inputs are what the agent was asked, or ""."""

    tool_call: ToolCall | None = None
    has_generated_id: bool = Field(False, exclude=True)
    warnings: list[str] = Field([], exclude=True)


KNOWN_FIELDS = frozenset(CallSubmission.model_fields | Submission.model_fields)


def admit(data: object, *, default_id: UUID | None = None) -> Admitted:
    """Validate a submission of any kind, or raise a Rejection. `default_id` replaces a missing `clarification_id`."""
    sent_call = data.get("tool_call") if isinstance(data, dict) else None
    call, warnings = (None, []) if sent_call is None else read_tool_call(sent_call)
    fields = _storable_fields(data)
    warnings += unknown_fields(fields, KNOWN_FIELDS)
    has_generated_id = default_id is None and "clarification_id" not in fields

    is_hand_off = "text" not in fields and not fields.keys().isdisjoint({"clarified_input", "original_input"})
    name = "clarified_input" if is_hand_off else "text"
    text = fields.get(name, "")
    if not call and isinstance(text, str) and is_blank(text):
        raise Rejection(Failure.EMPTY_INPUT, name, "is blank" if name in fields else "is missing")
    if fields.get("clarified_input", text) != text:
        raise malformed("text", "differs from clarified_input; send one of the two")
    if call or not is_hand_off:
        validate(CallSubmission if call else PlainSubmission, fields | {"text": text})
        implied = {
            "original_input": text,
            "clarification_id": default_id or uuid4(),
            "clarification_status": "complete",
        }
        # A call may come with no text, which a hand-off must have.
        fields = implied | fields | {"clarified_input": call.name if call else text}
    submission = validate(Submission, fields)
    if submission.clarification_status != "complete":
        raise Rejection(Failure.UNCLARIFIED_INPUT, "clarification_status", 'is not "complete"')
    if not call:
        for field in (name, "original_input", "clarification_questions_asked", "clarification_responses"):
            check_nothing_is_hidden(fields.get(field), field)
    warnings += unknown_fields(fields.get("context", ()), Context.model_fields, inside="context.")
    admitted: Json = dict(submission) | {"clarified_input": text}
    return Admitted.model_construct(**admitted, tool_call=call, has_generated_id=has_generated_id, warnings=warnings)


def _storable_fields(data: object) -> Json:
    """Return a submission's fields that are not null, or raise a Rejection if one cannot be stored.

    An unknown field is named only in a warning, because its name is the client's text and must be erasable.
    """
    try:
        return fields_of(data)
    except Rejection as rejection:
        if rejection.field in {*KNOWN_FIELDS, "body"}:
            raise
        cause, warning = f"has an unknown field that {rejection.cause}", f"The unknown field is `{rejection.field}`."
        raise Rejection(rejection.failure, "body", cause, warnings=(warning,)) from None


@dataclass(frozen=True)
class Salvaged:
    """Whatever can be kept of a rejected submission, so that its sender can recognise it."""

    text: str
    is_call: bool
    original: str
    clarification_id: UUID | None
    requester: str
    metadata: Json


def salvage(data: object, body: bytes = b"") -> Salvaged:
    """Keep the valid parts of a rejected submission. `body` is its bytes, for when they were not JSON."""
    fields = (
        data if isinstance(data, dict) else {"text": data if isinstance(data, str) else body.decode(errors="replace")}
    )

    def text_of(*names: str) -> str:
        if fields.get("tool_call") is not None:
            # This would be the person's request, which is kept only with a call that is held.
            return ""
        found = next((value for name in names if isinstance(value := fields.get(name), str)), "")
        return UNSTORABLE.sub("\ufffd", found[:MAX_CHARACTERS])

    def valid(name: str) -> PlainSubmission:
        try:
            return parse(PlainSubmission, {"text": "-", name: fields.get(name)})
        except Rejection:
            return PlainSubmission(text="-")

    return Salvaged(
        text=text_of("text", "clarified_input"),
        is_call=fields.get("tool_call") is not None or b'"tool_call"' in body,
        original=text_of("original_input", "text", "clarified_input"),
        clarification_id=valid("clarification_id").clarification_id,
        requester=valid("requester").requester or "",
        metadata=valid("metadata").metadata,
    )
