"""Which parts of a verdict, hold or outcome may repeat the requester's words."""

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
        "questions",
        "request_note",
        "suggested_questions",
        "suggested_review_actions",
    }
)


def without_quotes(value: Any) -> Any:
    """A copy in the same shape, with every quoting list emptied and every quoting string null."""
    if isinstance(value, dict):
        return {
            name: _emptied(item) if name in QUOTING_FIELDS else without_quotes(item) for name, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [without_quotes(item) for item in value]
    return value


def _emptied(value: Any) -> list[Any] | None:
    return [] if isinstance(value, list | tuple) else None
