"""The names that results use for states, priorities, levels, failures, reasons and tiers."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

Json = dict[str, Any]


class State(StrEnum):
    CLASSIFIED = "CLASSIFIED"
    NEEDS_CLARIFICATION = "NEEDS_CLARIFICATION"
    ESCALATED = "ESCALATED"
    REJECTED = "REJECTED"


class Priority(StrEnum):
    IMMEDIATE = "immediate"
    HIGH = "high"
    NORMAL = "normal"

    @property
    def rank(self) -> int:
        return list(Priority).index(self)


class Complexity(StrEnum):
    TRIVIAL = "TRIVIAL"
    SIMPLE = "SIMPLE"
    MODERATE = "MODERATE"
    COMPLEX = "COMPLEX"
    VERY_COMPLEX = "VERY_COMPLEX"

    @classmethod
    def of(cls, score: float) -> "Complexity":
        return list(cls)[sum(score >= edge for edge in (20, 40, 60, 85))]


class Risk(StrEnum):
    """The risk levels. Compare them by `floor`, since as strings they sort alphabetically."""

    MINIMAL = "MINIMAL"
    LOW = "LOW"
    MODERATE = "MODERATE"
    HIGH = "HIGH"
    CRITICAL = "CRITICAL"

    @classmethod
    def of(cls, score: float) -> "Risk":
        return list(cls)[min(int(score // 20), 4)]

    @classmethod
    def highest(cls, levels: Iterable[str | None]) -> "Risk | None":
        return max((cls(level) for level in levels if level), key=lambda risk: risk.floor, default=None)

    @property
    def floor(self) -> int:
        return 20 * list(Risk).index(self)

    @property
    def hold_priority(self) -> Priority | None:
        """How urgently a person must look, or None where the level alone holds nothing."""
        return {Risk.CRITICAL: Priority.IMMEDIATE, Risk.HIGH: Priority.HIGH}.get(self)


class Failure(StrEnum):
    """The kinds of failure. A member's name is the failure's type, and its value the code, such as F01."""

    EMPTY_INPUT = "F01"
    MALFORMED_INPUT = "F02"
    UNCLARIFIED_INPUT = "F03"
    CATEGORY_MATCH_FAILURE = "F04"
    TIE_BREAKING_FAILURE = "F05"
    CONFIDENCE_CALCULATION_ERROR = "F06"
    TIMEOUT = "F07"
    SYSTEM_OVERLOAD = "F08"


class Reason(StrEnum):
    """Why a request is held, questioned or rejected."""

    CRITICAL_RISK_LEVEL = "CRITICAL_RISK_LEVEL"
    HIGH_RISK_LEVEL = "HIGH_RISK_LEVEL"
    EARLIER_HOLD = "EARLIER_HOLD"
    HOUSE_RULE = "HOUSE_RULE"
    CATEGORY_MATCH_FAILURE = "CATEGORY_MATCH_FAILURE"
    LOW_CONFIDENCE = "LOW_CONFIDENCE"
    CLARIFICATION_LIMIT = "CLARIFICATION_LIMIT"
    REQUESTED = "REQUESTED"

    TIMEOUT_FALLBACK = "TIMEOUT_FALLBACK"
    CONTRADICTORY = "CONTRADICTORY"
    AMBIGUOUS_REFERENCE = "AMBIGUOUS_REFERENCE"
    LOW_CONFIDENCE_AMBIGUOUS_INPUT = "LOW_CONFIDENCE_AMBIGUOUS_INPUT"
    UNDERSPECIFIED = "UNDERSPECIFIED"
    TIE_BREAKING_FAILURE = "TIE_BREAKING_FAILURE"
    MULTI_INTENT = "MULTI_INTENT"
    REVIEWER_QUESTION = "REVIEWER_QUESTION"

    EMPTY_INPUT = "EMPTY_INPUT"
    MALFORMED_INPUT = "MALFORMED_INPUT"
    UNCLARIFIED_INPUT = "UNCLARIFIED_INPUT"
    CANCELLED = "CANCELLED"
    DENIED = "DENIED"
    REVIEW_EXPIRED = "REVIEW_EXPIRED"
    SESSION_STOPPED = "SESSION_STOPPED"
    PROMPTED = "PROMPTED"


RISK_HOLDS = frozenset({Reason.CRITICAL_RISK_LEVEL, Reason.HIGH_RISK_LEVEL, Reason.EARLIER_HOLD, Reason.HOUSE_RULE})
STOPS = ("deny", "hold")
"""What a house rule can do to stop a request, the stronger first. `allow` and `confirm` loosen."""


class Clarity(StrEnum):
    CLEAR = "CLEAR"
    MULTI_INTENT = "MULTI_INTENT"
    UNDERSPECIFIED = "UNDERSPECIFIED"
    CONTRADICTORY = "CONTRADICTORY"
    AMBIGUOUS_REFERENCE = "AMBIGUOUS_REFERENCE"


class Tier(StrEnum):
    RULES = "rules"
    SEMANTIC = "semantic"
    EXPERT = "expert"
    LLM = "llm"
    HUMAN = "human"


def spoken(category: str) -> str:
    """Write a category as a sentence would: CODE_REVIEW gives "code review"."""
    return " ".join(category.replace("_", " ").replace("?", "").lower().split())
