"""Which parts of a verdict, hold, outcome or event may repeat the requester's words."""

from typing import Any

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
FREE_TEXT_FIELDS = QUOTING_FIELDS | {"answer", "note", "question", "warning"}


def without_quotes(value: Any, fields: frozenset[str] = QUOTING_FIELDS) -> Any:
    """A copy in the same shape, with every quoting list emptied and every quoting string null."""
    if isinstance(value, dict):
        return {
            name: _emptied(item) if name in fields else without_quotes(item, fields) for name, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [without_quotes(item, fields) for item in value]
    return value


def without_free_text(details: Any) -> Any:
    """An event's details without quotations, and without whatever a client or a reviewer wrote."""
    return without_quotes(details, FREE_TEXT_FIELDS)


def _emptied(value: Any) -> list[Any] | None:
    return [] if isinstance(value, list | tuple) else None
