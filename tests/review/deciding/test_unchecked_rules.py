"""A house rule that cannot be evaluated holds a request. If it is a `deny`, approving is no way round it."""

import pytest

from classification.common.errors import Refusal
from tests.support.clients import decide_now, page_of, signed_in
from tests.support.requests import ROUTINE
from tests.support.sessions import Session
from tests.support.teams import Token, configure

CHECKED = {"note": "Checked", "confirmed": True}
LIMITS = [
    'operation.effect == "pay" && operation.amount > 1000',
    'tool.name == "refund" && tool.arguments.amount > 1000',
    'tool.name == "refund" && totals.day.amount > 1000',
]


def limit(when, then="deny"):
    configure(house_rules=[{"name": "cap", "when": when, "then": then}])


@pytest.mark.parametrize("when", LIMITS)
def test_a_payment_whose_amount_cannot_be_read_is_not_released_past_a_deny(api, reviewer, when):
    limit(when)
    held = Session(api).refund("all of it")
    with pytest.raises(Refusal, match="“cap” could not be checked, because the amount to pay could not be read"):
        decide_now(held, "approve", reviewer, **CHECKED)
    assert "nobody can release" in held.hold["suggested_review_actions"][0]

    decide_now(held, "deny", reviewer, note="Give a number")
    with pytest.raises(Refusal, match="could not be checked"):
        decide_now(held, "approve", reviewer, **CHECKED)


def test_a_number_sent_as_text_is_no_way_round_a_deny(api, reviewer):
    limit(LIMITS[1])
    refusal = Token(reviewer).decide(Session(api).refund("2500"), "approve", note="Checked", confirm=True).json()
    assert "a value has the wrong type" in refusal["error"]


def test_the_page_says_why_and_offers_only_a_denial(api, reviewer):
    limit(LIMITS[0])
    page = signed_in(reviewer).get(page_of(Session(api).refund("all of it"))).text
    assert "the amount to pay could not be read" in page
    assert ('value="approve"' in page, 'value="deny"' in page) == (False, True)


@pytest.mark.parametrize(
    ("when", "then"),
    [
        (LIMITS[0], "hold"),
        (f"has(operation.amount) && {LIMITS[0]}", "deny"),
        (f"has(totals.day.amount) && {LIMITS[2]}", "deny"),
    ],
)
def test_an_author_can_leave_an_unread_amount_to_the_reviewer(api, reviewer, when, then):
    limit(when, then)
    held = Session(api).refund("all of it")
    decide_now(held, "approve", reviewer, **CHECKED)
    assert api.result(held)["outcome"]["state"] == "CLASSIFIED"
    assert Session(api).refund(2500).state == {"hold": "ESCALATED", "deny": "REJECTED"}[then]


def test_a_hold_can_be_released_once_the_rule_is_corrected_and_does_not_deny_it(api, reviewer):
    limit('metadata.tier == "free"')
    held = api.store(ROUTINE)
    with pytest.raises(Refusal, match="there is no 'tier'"):
        decide_now(held, "approve", reviewer)
    limit('!has(metadata.tier) || metadata.tier == "free"')
    with pytest.raises(Refusal, match="denies it"):
        decide_now(held, "approve", reviewer)
    limit('has(metadata.tier) && metadata.tier == "free"')
    decide_now(held, "approve", reviewer)
    assert api.result(held)["outcome"]["state"] == "CLASSIFIED"
