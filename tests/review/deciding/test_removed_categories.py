"""A category that its policy has lost, as by a rollback, is not handed on."""

import pytest

from classification.common.errors import Refusal
from classification.models import Classification
from tests.support.clients import decide_now, page_of, signed_in


@pytest.fixture
def held(api):
    """A hold whose category came from a version that is no longer active."""
    held = api.store_uncertain()
    Classification.objects.update(hold=held.hold | {"primary_category": "REFUNDS"})
    return held


def test_the_reviewer_is_asked_for_another_category(api, held, reviewer):
    for action, changes in [("approve", {}), ("override", {"risk_level": "MODERATE"})]:
        with pytest.raises(Refusal, match="no longer has the category “REFUNDS”"):
            decide_now(held, action, reviewer, changes=changes, note="Fine")
    decide_now(held, "override", reviewer, changes={"primary_category": "TESTING"}, note="Closest")
    assert api.result(held)["outcome"]["primary_category"] == "TESTING"


def test_the_page_says_so_and_offers_no_approval(held, reviewer):
    page = signed_in(reviewer).get(page_of(held)).text
    assert "no longer has the category" in page
    assert 'data-key="a"' not in page


def test_an_approval_drops_a_tag_that_is_gone(api, reviewer):
    held = api.store_uncertain()
    Classification.objects.update(hold=held.hold | {"secondary_tags": ["REFUNDS", "TESTING"]})
    decision = decide_now(held, "approve", reviewer)
    assert api.result(held)["outcome"]["secondary_tags"] == decision.after["secondary_tags"] == ["TESTING"]
