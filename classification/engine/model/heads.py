"""The text that the trained models are given, and which of their outputs belong to each head. Training uses both."""

import re
from collections.abc import Sequence

from classification.engine.terms import Clarity

CATEGORIES = (
    *("DEBUGGING", "DEPLOYMENT", "CODE_GENERATION", "REFACTORING", "TESTING", "CODE_REVIEW", "DATA_ANALYSIS"),
    *("CONFIGURATION", "FILE_OPERATIONS", "CONVERSION", "DOCUMENTATION", "RESEARCH", "ANALYSIS", "COMMUNICATION"),
    "PLANNING",
)
FACTORS = ("operations", "time", "dependencies", "domains")

# One output for each category, and a last one for text that fits none.
CATEGORY = slice(0, len(CATEGORIES) + 1)
INVOLVES = slice(CATEGORY.stop, CATEGORY.stop + len(CATEGORIES))
CLARITY = slice(INVOLVES.stop, INVOLVES.stop + len(Clarity))
COMPLEXITY = slice(CLARITY.stop, CLARITY.stop + len(FACTORS))
DANGER = COMPLEXITY.stop
ASSENT = DANGER + 1
OUTPUTS = ASSENT + 1

FIRST_CHARACTERS, LAST_CHARACTERS = 400, 200
TURNS_SHOWN, TURN_CHARACTERS = 2, 200

_LINK = re.compile(r"https?://\S+")


def shown(text: str) -> str:
    """Shorten a long text to its start and end, and replace each URL with "link" so that it takes one token."""
    if len(text) > FIRST_CHARACTERS + LAST_CHARACTERS:
        text = f"{text[:FIRST_CHARACTERS]} {text[-LAST_CHARACTERS:]}"
    return _LINK.sub("link", text)


def with_history(text: str, history: Sequence[str]) -> str:
    """Join a message to the last turns before it, so that the model can tell whether its "it" or "that" is clear."""
    return " [SEP] ".join([text, *(turn[-TURN_CHARACTERS:] for turn in history[-TURNS_SHOWN:])])
