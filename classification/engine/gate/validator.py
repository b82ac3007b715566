"""The rules that every ambiguity report must obey, whether the engine or the LLM wrote it."""

import re
from collections.abc import Collection

from classification.engine.terms import Clarity
from classification.engine.verdict import AmbiguityReport

_QUOTED = re.compile(r'“[^”]*”|"[^"]*"|`[^`]*`')
_SENTENCE_BREAK = re.compile(r"[?!]\s+\S|\.\s+[A-Z]|\n")


def violations(ambiguity: AmbiguityReport, targets: Collection[str]) -> list[str]:
    """The rules this assessment breaks, worded so that its author can correct it."""
    kind = ambiguity.classification
    rules = {
        "confidence must be between 0 and 1": 0 <= ambiguity.confidence <= 1,
        "is_ambiguous must be false exactly when CLEAR": ambiguity.is_ambiguous == (kind is not Clarity.CLEAR),
        "detected_intents must all be offered targets": all(name in targets for name in ambiguity.detected_intents),
        "only an UNDERSPECIFIED message is out of scope": kind is Clarity.UNDERSPECIFIED or not ambiguity.out_of_scope,
    }
    if kind is Clarity.CLEAR:
        rules |= {
            "CLEAR needs a routing_target among the offered targets": ambiguity.routing_target in targets,
            "CLEAR needs at least one detected intent": bool(ambiguity.detected_intents),
            "CLEAR has no clarification_question": ambiguity.clarification_question is None,
        }
    else:
        rules |= {
            "routing_target must be null unless CLEAR": ambiguity.routing_target is None,
            "ambiguity_reason is required unless CLEAR": bool(ambiguity.ambiguity_reason),
            "clarification_question must be one question": _is_one_question(ambiguity.clarification_question or ""),
        }
    match kind:
        case Clarity.MULTI_INTENT:
            rules["MULTI_INTENT needs two or more detected intents"] = len(ambiguity.detected_intents) > 1
            rules["MULTI_INTENT needs a question that offers a choice"] = " or " in (
                ambiguity.clarification_question or ""
            )
        case Clarity.CONTRADICTORY:
            rules["CONTRADICTORY needs at least one contradiction"] = bool(ambiguity.contradictions)
        case Clarity.AMBIGUOUS_REFERENCE:
            rules["AMBIGUOUS_REFERENCE needs at least one reference"] = bool(ambiguity.ambiguous_references)
    return [rule for rule, holds in rules.items() if not holds]


def _is_one_question(text: str) -> bool:
    # The requester's own words may hold any punctuation.
    return text.endswith("?") and not _SENTENCE_BREAK.search(_QUOTED.sub("x", text))
