"""The ambiguity gate's answer, and the one validator that every such answer must pass."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from classification.engine.terms import Clarity, Risk

_QUOTED = re.compile(r'“[^”]*”|"[^"]*"|`[^`]*`')
_SENTENCE_BREAK = re.compile(r"[?!]\s+\S|\.\s+[A-Z]|\n")


@dataclass(frozen=True)
class Contradiction:
    element_a: str
    element_b: str
    description: str


@dataclass(frozen=True)
class Reference:
    reference: str
    candidates: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Assessment:
    classification: Clarity
    is_ambiguous: bool
    ambiguity_reason: str | None = None
    confidence: float
    risk_level: Risk | None = None
    out_of_scope: bool = False
    routing_target: str | None = None
    detected_intents: tuple[str, ...] = ()
    missing_parameters: tuple[str, ...] = ()
    contradictions: tuple[Contradiction, ...] = ()
    ambiguous_references: tuple[Reference, ...] = ()
    clarification_question: str | None = None


def violations(assessment: Assessment, targets: Collection[str]) -> list[str]:
    """The rules this assessment breaks, worded so that its author can correct it."""
    kind = assessment.classification
    rules = {
        "confidence must be between 0 and 1": 0 <= assessment.confidence <= 1,
        "is_ambiguous must be false exactly when CLEAR": assessment.is_ambiguous == (kind is not Clarity.CLEAR),
        "detected_intents must all be offered targets": all(name in targets for name in assessment.detected_intents),
        "only an UNDERSPECIFIED message is out of scope": kind is Clarity.UNDERSPECIFIED or not assessment.out_of_scope,
    }
    if kind is Clarity.CLEAR:
        rules |= {
            "CLEAR needs a routing_target among the offered targets": assessment.routing_target in targets,
            "CLEAR needs at least one detected intent": bool(assessment.detected_intents),
            "CLEAR has no clarification_question": assessment.clarification_question is None,
        }
    else:
        rules |= {
            "routing_target must be null unless CLEAR": assessment.routing_target is None,
            "ambiguity_reason is required unless CLEAR": bool(assessment.ambiguity_reason),
            "clarification_question must be one question": _is_one_question(assessment.clarification_question or ""),
        }
    match kind:
        case Clarity.MULTI_INTENT:
            rules["MULTI_INTENT needs two or more detected intents"] = len(assessment.detected_intents) > 1
            rules["MULTI_INTENT needs a question that offers a choice"] = " or " in (
                assessment.clarification_question or ""
            )
        case Clarity.CONTRADICTORY:
            rules["CONTRADICTORY needs at least one contradiction"] = bool(assessment.contradictions)
        case Clarity.AMBIGUOUS_REFERENCE:
            rules["AMBIGUOUS_REFERENCE needs at least one reference"] = bool(assessment.ambiguous_references)
    return [rule for rule, holds in rules.items() if not holds]


def _is_one_question(text: str) -> bool:
    # The requester's own words may hold any punctuation.
    return text.endswith("?") and not _SENTENCE_BREAK.search(_QUOTED.sub("x", text))
