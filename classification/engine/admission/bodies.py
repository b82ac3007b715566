"""Decoding and validating request bodies. Only JSON that every parser and database reads the same way is accepted."""

import difflib
import json
import math
import re
import unicodedata
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from classification.engine.reading import hidden
from classification.engine.terms import Failure, Json, Priority, Reason, Risk, State
from classification.engine.verdict import Verdict

MAX_CHARACTERS = 50_000
MAX_DEPTH = 32
MOST_WARNINGS = 10

# PostgreSQL can store neither NUL nor half a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Rejection(Exception):
    """Input that cannot be judged, with the field at fault and the cause."""

    def __init__(self, failure: Failure, field: str, cause: str, *, warnings: tuple[str, ...] = ()) -> None:
        """Take the field at fault and the cause. Both are kept for good, so only `warnings` may quote the caller."""
        self.failure, self.warnings = failure, warnings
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
            warnings=self.warnings,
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


class _RepeatedKeys(dict[str, Any]):
    """Marks an object that had a key twice. Parsers disagree on which wins, so unjudged text might be acted on."""


def _object(pairs: list[tuple[str, Any]]) -> Json:
    fields = dict(pairs)
    return fields if len(fields) == len(pairs) else _RepeatedKeys(fields)


def decode(body: bytes) -> object:
    try:
        return loads(body.decode("utf-8-sig"), "body")
    except UnicodeDecodeError as error:
        raise malformed("body", f"is not UTF-8 (byte {error.start})") from None


def loads(text: str, field: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_object)
    except RecursionError:
        raise malformed(field, f"is nested more than {MAX_DEPTH} deep") from None
    except ValueError as error:
        raise malformed(field, f"is not valid JSON ({error})") from None


BodyT = TypeVar("BodyT", bound=BaseModel)


def parse(shape: type[BodyT], data: object) -> BodyT:
    """Validate a decoded body against a pydantic model, or raise a Rejection."""
    fields = fields_of(data)
    if shape.model_config.get("extra") == "forbid" and isinstance(data, dict):
        # Null stands for a known field's default. An unknown field is refused whatever its value.
        fields |= {name: value for name, value in data.items() if name not in shape.model_fields}
    return validate(shape, fields)


def fields_of(data: object) -> Json:
    """Return a body's fields without the null ones, after checking that it is an object that can be stored."""
    if not isinstance(data, dict):
        raise malformed("body", "must be a JSON object")
    check_storable(data)
    return {name: value for name, value in data.items() if value is not None}


def check_storable(value: object, field: str = "", depth: int = 1) -> None:
    """Reject a value that has NUL, an unpaired surrogate, NaN, a repeated key or too much nesting anywhere in it."""
    if isinstance(value, str) and (found := UNSTORABLE.search(value)):
        raise malformed(field, "contains NUL" if found[0] == "\x00" else "contains an unpaired surrogate")
    if isinstance(value, float) and not math.isfinite(value):
        raise malformed(field, "is not a finite number")
    check_keys_differ(value, field)
    if isinstance(value, dict | list) and depth > MAX_DEPTH:
        raise malformed(field, f"is nested more than {MAX_DEPTH} deep")
    if isinstance(value, dict):
        for key, item in value.items():
            check_storable(key, field)
            check_storable(item, field or key, depth + 1)
    elif isinstance(value, list):
        for item in value:
            check_storable(item, field, depth + 1)


def check_nothing_is_hidden(words: object, field: str) -> None:
    """Reject text that neither the engine nor a reviewer would see, but an LLM that gets the go-ahead could read."""
    if hidden.first_in(words):
        raise malformed(
            field, "contains invisible text (Unicode tag characters, variation selectors or a run of zero-width ones)"
        )


def check_keys_differ(value: object, field: str = "") -> None:
    """Reject an object that had the same key twice. Objects inside it are not checked."""
    if isinstance(value, _RepeatedKeys):
        raise malformed(field, "has the same key twice")


def validate(shape: type[BodyT], fields: Json) -> BodyT:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        # A union reports its members as path segments; callers know only field names and positions.
        path = ".".join(str(part) for part in first["loc"] if "[" not in str(part))
        raise malformed(path, first["msg"].removeprefix("Value error, ")) from None


def malformed(field: str, cause: str) -> Rejection:
    return Rejection(Failure.MALFORMED_INPUT, field or "body", cause)


def unknown_fields(sent: Iterable[str], known: Collection[str], *, inside: str = "") -> list[str]:
    """Return a warning for each unknown field, so that a misspelt `min_risk` is not ignored in silence."""
    warnings = []
    for name in [name[:100] for name in sent if name not in known][:MOST_WARNINGS]:
        # By its letters alone, an abbreviation such as `env` is nearer to any short name than to its own.
        longer = [field for field in known if field.startswith(name.lower())]
        nearest = difflib.get_close_matches(name.lower(), longer or known, n=1, cutoff=0)[0]
        warnings.append(f"The field `{inside}{name}` was ignored. The nearest known field is `{inside}{nearest}`.")
    return warnings
