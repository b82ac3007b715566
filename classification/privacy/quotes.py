"""The parts of a verdict, hold, outcome or event that may repeat the requester's words: erasing and masking them."""

import re
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar, cast

from classification.engine.operations.describing import TARGET_CHARACTERS
from classification.engine.terms import Json
from classification.privacy.masking import Masker

T = TypeVar("T")

QUOTING_FIELDS = frozenset(
    {
        "ambiguity_reason",
        "ambiguous_references",
        "asks",
        "clarification_question",
        "contradictions",
        "evidence",
        "matches",
        "operations",
        "questions",
        "suggested_questions",
        "suggested_review_actions",
        "warnings",
    }
)
WRITTEN_FIELDS = frozenset({"answer", "note", "question", "warning"})
FREE_TEXT_FIELDS = QUOTING_FIELDS | WRITTEN_FIELDS

# Only these are masked, or a password of `HIGH` would blank a risk level.
QUOTATIONS = frozenset(
    {"agreed_to", "candidates", "element_a", "element_b", "error", "evidence", "field", "phrase", "reference"}
    | {"target", "text"}
)
SENTENCES = QUOTING_FIELDS | {"description", "review_actions"}
_QUOTED = re.compile("“.*”", re.DOTALL)


def without_quotes(value: Any, fields: frozenset[str] = QUOTING_FIELDS) -> Any:
    """Return a copy in the same shape, with every quoting list emptied and every quoting string null."""
    if isinstance(value, dict):
        return {
            name: _emptied(item) if name in fields else without_quotes(item, fields) for name, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [without_quotes(item, fields) for item in value]
    return value


def without_free_text(details: Any) -> Any:
    """Return an event's details without quotations, and without whatever a client or a reviewer wrote."""
    return without_quotes(details, FREE_TEXT_FIELDS)


def with_quotes_masked(value: T, masker: Masker) -> T:
    """Return a copy of a verdict, hold, outcome or event's details, with the request's secrets masked."""
    return cast(T, _masked(value, masker, ""))


def _masked(value: Any, masker: Masker, name: str) -> Any:
    match value:
        case str() if name in QUOTATIONS:
            return masker.quote(value)
        case str() if name in WRITTEN_FIELDS:
            return masker.mask(value)
        case str() if name in SENTENCES:
            return _QUOTED.sub(lambda quoted: masker.quote(quoted[0]), value)
        case list() | tuple() if name != "nearest_examples":
            return type(value)(_masked(item, masker, name) for item in value)
        case dict():
            fields = {key: _masked(item, masker, key) for key, item in value.items()}
            is_operation = name == "operations" and "target" in value
            return fields | {"description": _description(value, fields["target"])} if is_operation else fields
        case _ if is_dataclass(value) and not isinstance(value, type):
            # A verdict's own `candidates` are categories.
            names = vars(value).keys() - ({"candidates"} if not name else set())
            return replace(value, **{key: _masked(getattr(value, key), masker, key) for key in names})
    return value


def _description(operation: Json, masked_target: str) -> str:
    """Mask an operation's description: Sluice's own words around the target, on one line and perhaps cut short."""
    sent, masked = (" ".join(text.split())[:TARGET_CHARACTERS] for text in (operation["target"], masked_target))
    return str(operation["description"]).replace(sent, masked)


def _emptied(value: Any) -> list[Any] | None:
    return [] if isinstance(value, list | tuple) else None
