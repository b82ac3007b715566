"""A house rule that cannot be evaluated holds a request, and a reviewer decides in its place."""

import pytest

from tests.support.clients import decide_now, page_of, signed_in
from tests.support.sessions import Session
from tests.support.teams import configure


@pytest.mark.parametrize(
    "when",
    [
        'operation.effect == "pay" && operation.amount > 1000',
        'tool.name == "refund" && tool.arguments.amount > 1000',
        'tool.name == "refund" && totals.day.amount > 1000',
    ],
)
def test_the_reviewer_of_an_unreadable_payment_is_told_that_a_limit_was_not_checked(api, reviewer, when):
    configure(house_rules=[{"name": "cap", "when": when, "then": "deny"}])
    held = Session(api).refund("all of it")
    notice = "“cap” could not be applied, because the amount to pay could not be read. It might deny this request"
    assert notice in signed_in(reviewer).get(page_of(held)).text
    decide_now(held, "approve", reviewer, note="The order was for 40", confirmed=True)
    assert api.result(held)["outcome"]["state"] == "CLASSIFIED"
