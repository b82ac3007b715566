"""How much a payment moves, from the arguments that come with it."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from price_parser import Price

from classification.engine.operations.names import words_of
from classification.engine.operations.operation import Operation

AMOUNT_WORDS = frozenset({"amount", "total", "sum", "price", "value", "cents", "notional"})
CURRENCIES = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
# An argument named with one of these words says what the amount is counted in, if its value looks like a code.
UNIT_WORDS = frozenset({"asset", "coin", "token", "unit", "symbol", "ticker", "ccy", "denom", "denomination"})
MOST_CURRENCIES = 3
AMOUNT_CHARACTERS = 60
UNIT = re.compile(r"[A-Za-z]{3,8}")
CODES = frozenset([*CURRENCIES.values(), "CHF", "CAD", "AUD", "CNY", "BTC", "ETH", "SOL", "USDC", "USDT"])
MULTIPLES = {"k": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9, "billion": 1e9}


def with_amount(operation: Operation, arguments: Mapping[str, object]) -> Operation:
    """The payment with the amount and currency that its arguments give. `arguments` are by their paths.

    A list's amounts are added up, and of several amounts the largest counts. If one is too long to read, none is given.
    An amount is taken as written: a tool that counts in cents must say so in the argument's name. Several
    currencies are all named, as in `BTC+USD`, so that a house rule cannot take the sum to be in one of them.
    """
    totals: dict[str, float] = {}
    currencies: set[str] = set()
    for path, value in arguments.items():
        words = words_of(path)
        if "currency" in words and isinstance(value, str):
            currencies.add(value.strip()[:10].upper())
        elif words and words[-1] in UNIT_WORDS and isinstance(value, str) and _is_unit(value, words[-1]):
            currencies.add(value.upper())
        elif AMOUNT_WORDS.intersection(words) and "id" not in words and (parsed := _parsed(value)):
            amount, unit = parsed
            currencies.update(CODES.intersection(map(str.upper, words)), [unit or ""])
            name = re.sub(r"\.\d+", "", path)
            totals[name] = totals.get(name, 0) + amount / (100 if "cents" in words else 1)
    currency = "+".join(sorted(currencies - {""})[:MOST_CURRENCIES]) or None
    is_plain = totals and all(map(math.isfinite, totals.values()))
    return replace(operation, amount=max(totals.values()) if is_plain else None, currency=currency)


def _is_unit(value: str, name: str) -> bool:
    """Whether the value is a unit. A `token` is more often a credential, which must not be copied into the result."""
    return value.upper() in CODES if name == "token" else bool(UNIT.fullmatch(value))


def _parsed(value: object) -> tuple[float, str | None] | None:
    """The value's amount and currency, or None if it has no number. One that is too long to read is infinite."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    if isinstance(value, int) and abs(value) > 1e30:
        # Python refuses to write out an integer of thousands of digits.
        return math.inf, None
    if len(text := str(value)) > AMOUNT_CHARACTERS:
        return (math.inf, None) if re.search(r"\d", text) else None
    try:
        amount, unit = abs(float(text)), None
    except ValueError:
        price = Price.fromstring(text)
        if price.amount_float is None:
            return None
        multiple = re.search(rf"\d\s?({'|'.join(MULTIPLES)})\b", text.lower())
        amount = price.amount_float * (MULTIPLES[multiple[1]] if multiple else 1)
        # The library knows national currencies only.
        named = (word.upper() for word in UNIT.findall(text) if word.lower() not in MULTIPLES)
        unit = CURRENCIES.get(price.currency or "", price.currency) or next(named, None)
    return amount, unit
