"""What may enter: bytes become a Submission, or a Rejection that names the field and the cause (F01-F03)."""

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar
from uuid import UUID, uuid4

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, ValidationError

from classification.engine.terms import Failure, Json, Priority, Reason, Risk, State
from classification.engine.verdict import Turn, Verdict

MAX_CHARACTERS = 50_000
MAX_DEPTH = 32
HISTORY_TURNS = 5

# PostgreSQL can store neither NUL nor half a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Rejection(Exception):
    def __init__(self, failure: Failure, field: str, cause: str) -> None:
        self.failure = failure
        self.field = UNSTORABLE.sub("\ufffd", field)[:200]
        self.cause = cause
        super().__init__(f"{self.field}: {cause}")

    @property
    def details(self) -> Json:
        return {"field": self.field, "cause": self.cause}

    def as_verdict(self) -> Verdict:
        details: Json = {"error_message": str(self), "error_details": self.details}
        if self.failure is Failure.UNCLARIFIED_INPUT:
            details["routing"] = "clarification"
        return Verdict(
            state=State.REJECTED,
            reason=Reason[self.failure.name],
            priority=Priority.NORMAL,
            failure=self.failure,
            details=details,
        )


def is_blank(text: str) -> bool:
    return all(char.isspace() or unicodedata.category(char) in {"Cc", "Cf"} for char in text)


def _not_blank(text: str) -> str:
    if is_blank(text):
        raise ValueError("must not be blank")
    return text


def _in_utc(moment: datetime) -> datetime:
    if not 1970 <= moment.year < 9999:
        raise ValueError("must be between the years 1970 and 9998")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


Text = Annotated[str, Field(max_length=MAX_CHARACTERS)]
FilledText = Annotated[str, Field(min_length=1, max_length=MAX_CHARACTERS), AfterValidator(_not_blank)]
Name = Annotated[str, Field(max_length=200)]
Moment = Annotated[datetime, AfterValidator(_in_utc)]
AnyCaseRisk = Annotated[Risk, BeforeValidator(lambda level: level.upper() if isinstance(level, str) else level)]


class Body(BaseModel):
    model_config = ConfigDict(frozen=True)


class HistoryTurn(Body):
    role: Name
    content: Text


History = Annotated[list[HistoryTurn], AfterValidator(lambda turns: turns[-HISTORY_TURNS:])]


def turns(history: list[HistoryTurn]) -> tuple[Turn, ...]:
    return tuple(Turn(turn.role, turn.content) for turn in history)


class Options(Body):
    """The fields that both ways of submitting accept."""

    clarification_timestamp: Moment | None = None
    clarification_questions_asked: list[Text] | Annotated[int, Field(strict=True, ge=0)] = []
    clarification_responses: list[Text] | list[dict[str, Text]] | dict[str, Text] = []
    history: History = Field([], description="Earlier turns of the conversation. The last five count.")
    policy: Name | None = None
    previous_classification_id: UUID | None = None
    metadata: Json = Field({}, description="The caller's own, echoed in every hand-off.")
    requester: Name | None = Field(None, description="Who asked, on the client's word.")
    min_risk: AnyCaseRisk | None = Field(None, description="Can only raise the risk.")
    expires_at: Moment | None = Field(None, description="A hold ends then, at the latest. UTC unless it has an offset.")

    @property
    def questions(self) -> list[str]:
        asked = self.clarification_questions_asked
        answered = [question for question, _ in self._responses() if question]
        return list(dict.fromkeys([*(asked if isinstance(asked, list) else []), *answered]))

    @property
    def answers(self) -> list[str]:
        return [answer for _, answer in self._responses()]

    def _responses(self) -> Iterator[tuple[str, str]]:
        """They come as a list of answers, as answers keyed by question, or as one object for each exchange."""
        responses = self.clarification_responses
        for entry in [responses] if isinstance(responses, dict) else responses:
            if isinstance(entry, str):
                yield "", entry
            else:
                yield from ((entry.get("question", key), text) for key, text in entry.items() if key != "question")


class PlainSubmission(Options):
    """From a caller with no clarification step."""

    text: FilledText
    clarification_id: UUID | None = None


class Submission(Options):
    """The hand-off from a clarification system."""

    clarified_input: FilledText
    original_input: Text
    clarification_id: UUID
    clarification_status: Name = Field(examples=["complete"])
    _has_generated_id: bool = PrivateAttr(False)

    @property
    def has_generated_id(self) -> bool:
        return self._has_generated_id


class _RepeatedKeys(dict[str, Any]):
    """Parsers disagree on which of two equal keys wins, so the caller might act on text that was never judged."""


def _object(pairs: list[tuple[str, Any]]) -> Json:
    fields = dict(pairs)
    return fields if len(fields) == len(pairs) else _RepeatedKeys(fields)


def decode(body: bytes) -> object:
    try:
        return json.loads(body.decode("utf-8-sig"), object_pairs_hook=_object)
    except UnicodeDecodeError as error:
        raise _malformed("body", f"is not UTF-8 (byte {error.start})") from None
    except RecursionError:
        raise _malformed("body", f"is nested more than {MAX_DEPTH} deep") from None
    except ValueError as error:
        raise _malformed("body", f"is not valid JSON ({error})") from None


def admit(data: object) -> Submission:
    fields = fields_of(data)
    name = "clarified_input" if "clarified_input" in fields or "original_input" in fields else "text"
    name = "text" if "text" in fields else name
    text = fields.get(name)
    if text is None or (isinstance(text, str) and is_blank(text)):
        raise Rejection(Failure.EMPTY_INPUT, name, "is missing" if text is None else "is blank")
    has_id = "clarification_id" in fields
    if name == "text":
        if fields.get("clarified_input", text) != text:
            raise _malformed("text", "differs from clarified_input; send one of the two")
        plain = _validate(PlainSubmission, fields)
        implied = {"original_input": text, "clarification_id": uuid4(), "clarification_status": "complete"}
        fields = implied | fields | {"clarified_input": plain.text}
    submission = _validate(Submission, fields)
    if submission.clarification_status != "complete":
        raise Rejection(Failure.UNCLARIFIED_INPUT, "clarification_status", 'is not "complete"')
    submission._has_generated_id = not has_id
    return submission


BodyT = TypeVar("BodyT", bound=BaseModel)


def parse(shape: type[BodyT], data: object) -> BodyT:
    """Check any other body by the rules that a submission meets."""
    return _validate(shape, fields_of(data))


def fields_of(data: object) -> Json:
    if not isinstance(data, dict):
        raise _malformed("body", "must be a JSON object")
    check_storable(data)
    return {name: value for name, value in data.items() if value is not None}


def check_storable(value: object, field: str = "", depth: int = 1) -> None:
    if isinstance(value, str) and (found := UNSTORABLE.search(value)):
        raise _malformed(field, "contains NUL" if found[0] == "\x00" else "contains an unpaired surrogate")
    if isinstance(value, float) and not math.isfinite(value):
        raise _malformed(field, "is not a finite number")
    if isinstance(value, _RepeatedKeys):
        raise _malformed(field, "has the same key twice")
    if isinstance(value, dict | list) and depth > MAX_DEPTH:
        raise _malformed(field, f"is nested more than {MAX_DEPTH} deep")
    if isinstance(value, dict):
        for key, item in value.items():
            check_storable(key, field)
            check_storable(item, field or key, depth + 1)
    elif isinstance(value, list):
        for item in value:
            check_storable(item, field, depth + 1)


def _validate(shape: type[BodyT], fields: Json) -> BodyT:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        # A union reports its members as path segments; callers know only field names and positions.
        path = ".".join(str(part) for part in first["loc"] if "[" not in str(part))
        raise _malformed(path, first["msg"].removeprefix("Value error, ")) from None


def _malformed(field: str, cause: str) -> Rejection:
    return Rejection(Failure.MALFORMED_INPUT, field or "body", cause)


@dataclass(frozen=True)
class Salvaged:
    """Whatever can be kept of a rejected submission, so that its sender can recognise it."""

    text: str
    original: str
    clarification_id: UUID | None
    requester: str
    metadata: Json


def salvage(data: object, body: bytes = b"") -> Salvaged:
    fields = (
        data if isinstance(data, dict) else {"text": data if isinstance(data, str) else body.decode(errors="replace")}
    )

    def text_of(*names: str) -> str:
        found = next((value for name in names if isinstance(value := fields.get(name), str)), "")
        return UNSTORABLE.sub("\ufffd", found[:MAX_CHARACTERS])

    def valid(name: str) -> PlainSubmission:
        try:
            return parse(PlainSubmission, {"text": "-", name: fields.get(name)})
        except Rejection:
            return PlainSubmission(text="-")

    return Salvaged(
        text=text_of("text", "clarified_input"),
        original=text_of("original_input", "text", "clarified_input"),
        clarification_id=valid("clarification_id").clarification_id,
        requester=valid("requester").requester or "",
        metadata=valid("metadata").metadata,
    )
