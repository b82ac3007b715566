"""`totals` in house rules: how many calls of one client's tool went ahead, and how much they paid."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypedDict

from classification.engine.operations.operation import Effect
from classification.engine.policy.conditions import TOTALS_PERIODS
from classification.engine.terms import Json

# Keeps every sum finite.
LARGEST_AMOUNT = 1e30
# In binary, 0.1 + 0.2 is over 0.3.
DECIMALS = 8


class Total(TypedDict):
    calls: int
    amount: float


Totals = dict[str, Total]
"""What went ahead before a request, in its currency, by period."""


@dataclass(frozen=True)
class Payment:
    """All that one request pays."""

    amount: float = 0.0
    currency: str = ""
    """Empty if it names none or several, and so may be in any."""
    is_complete: bool = True
    """False if it also makes a payment whose amount is not plain."""


def nothing_yet() -> Totals:
    return {period: Total(calls=0, amount=0.0) for period in TOTALS_PERIODS}


def payment_in(operations: Iterable[Json]) -> Payment:
    """Add up the payments among operations, which are in the shape that a result gives them."""
    payments = [each for each in operations if each["effect"] == Effect.PAY]
    amounts = [each["amount"] for each in payments if each.get("amount") is not None]
    currency = "+".join({each.get("currency") or "" for each in payments})
    amount = min(sum(amounts, 0.0), LARGEST_AMOUNT)
    return Payment(amount, "" if "+" in currency else currency, is_complete=len(amounts) == len(payments))


def including(payment: Payment, earlier: Totals) -> Json:
    """Return the value of `totals`. If the payment is incomplete it has no `amount`, so a rule that reads one holds."""
    return {
        period: {"calls": total["calls"] + 1}
        | ({"amount": round(total["amount"] + payment.amount, DECIMALS)} if payment.is_complete else {})
        for period, total in earlier.items()
    }
