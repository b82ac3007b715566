"""The sum of money that a clause names."""

import re

from classification.engine.operations.money import CURRENCIES, with_amount
from classification.engine.operations.operation import Operation

_NUMBER = r"\d[\d,.]{0,20}(?:[ ']\d{3}\b){0,4}(?:\s?(?:k|m|bn|million|billion)\b)?"
_NAMES = {"dollar": "USD", "euro": "EUR", "pound": "GBP"}
_UNIT = "|".join([*map(re.escape, CURRENCIES), *CURRENCIES.values(), *(f"{name}s?" for name in _NAMES)])
_SUM = re.compile(rf"(?:{_UNIT})\s?{_NUMBER}|{_NUMBER}\s?(?:{_UNIT})", re.I)
# With one of these, more may move than the one sum that is written down.
_MULTIPLIES = re.compile(
    r"\b(?:each|every|per|apiece|times|twice|daily|weekly|monthly|plus|and|hundred|thousand|grand|lakh|crore)\b|\dx|x\d"
    r"|\b(?:\d+|two|three|four|five|six|seven|eight|nine|ten|dozen)\s+\w+s\b",
    re.I,
)


def with_sum_in(text: str, operation: Operation) -> Operation:
    """Add the sum that the text names, if it is plainly the whole: a house rule may let a small sum through."""
    sums = _SUM.findall(text)
    if len(sums) != 1 or _MULTIPLIES.search(_SUM.sub(" ", text)):
        return operation
    written = sums[0].upper().rstrip(",.")
    for name, code in _NAMES.items():
        written = re.sub(rf"{name}s?", code, written, flags=re.I)
    return with_amount(operation, {"amount": written})
