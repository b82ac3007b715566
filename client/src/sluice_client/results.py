"""Sluice's replies, as named tuples."""

from typing import Any, NamedTuple, Self

Json = dict[str, Any]


class Outcome(NamedTuple):
    state: str
    """CLASSIFIED, NEEDS_CLARIFICATION or REJECTED."""
    decided_by: str
    reviewer: str | None
    reason: str | None
    note: str | None
    questions: list[str]
    primary_category: str | None
    risk_level: str | None


class Operation(NamedTuple):
    effect: str
    target: str
    reversible: bool
    risk_level: str


class Message(NamedTuple):
    id: str
    type: str
    data: Json


class Result(NamedTuple):
    """Where one request stands. `raw` is the whole reply."""

    id: str
    outcome: Outcome | None
    """None while the request is held."""
    user_message: str
    risk_level: str | None
    review_url: str | None
    operations: list[Operation]
    raw: Json

    @classmethod
    def parse(cls, raw: Json) -> Self:
        """Read a reply, raising KeyError or TypeError if it is not a result."""
        outcome = raw["outcome"]
        return cls(
            id=raw["classification_id"],
            outcome=None if outcome is None else Outcome(*(outcome[name] for name in Outcome._fields)),
            user_message=raw["user_message"],
            risk_level=raw["risk_level"],
            review_url=raw.get("review_url"),
            operations=[Operation(*(each[name] for name in Operation._fields)) for each in raw.get("operations") or ()],
            raw=raw,
        )

    def __bool__(self) -> bool:
        """True only for a go-ahead, so that `if sluice.submit(...):` is safe."""
        return self.is_allowed

    @property
    def is_allowed(self) -> bool:
        return self.outcome is not None and self.outcome.state == "CLASSIFIED"

    @property
    def is_held(self) -> bool:
        return self.outcome is None

    @property
    def needs_answer(self) -> bool:
        return self.outcome is not None and self.outcome.state == "NEEDS_CLARIFICATION"

    @property
    def reason(self) -> str:
        """Why the request is not going ahead, with whatever helps the requester to change course."""
        if self.outcome is None:
            return "It was held for review, and nobody decided in time."
        if self.outcome.state not in ("CLASSIFIED", "NEEDS_CLARIFICATION", "REJECTED"):
            return f"Sluice answered {self.outcome.state!r}, which this client does not know."
        said = [f"It needs an answer first: {self.user_message}" if self.needs_answer else self.user_message]
        if (error := self.raw.get("error_message")) and error not in self.user_message:
            said.append(error)
        if self.outcome.note and self.outcome.note not in " ".join(said):
            said.append(f"Note: {self.outcome.note}")
        return " ".join(said)
