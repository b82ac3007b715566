"""From reviewers' decisions to a policy's threshold, the spot checks behind it, and what Insights says of both."""

from datetime import timedelta

import pytest

from classification.models import Classification, Label
from classification.policies import active_policies
from classification.policies.policy_versions import activate, load_policy
from review.insights import routing
from review.insights.figures import Insights
from review.learning import refits, spot_checks
from review.models import SpotCheck
from tests.support.clients import decide_now, signed_in
from tests.support.policies import SHOP
from tests.support.requests import RISKY, ROUTINE
from tests.support.teams import Token

PARCELS = [
    f"{opening} {thing}"
    for opening in ("Where is my", "When will you deliver my", "Can I track my", "The courier has not brought my")
    for thing in ("lamp", "kettle", "new desk", "bicycle", "blue sofa", "printer")
]
VOUCHERS = [f"{opening} {thing}" for opening in ("I lost my", "Resend my") for thing in ("voucher", "gift voucher")]


def shop(**config):
    return load_policy("shop", config={"model": {"familiar_from": 0.2}} | config, examples=SHOP, actor="tests")


@pytest.fixture
def check(api, reviewer):
    """Submit, and decide as a spot check that was sampled with a chance of a quarter."""

    def check(text, action="approve", policy="shop", **fields):
        stored = api.store(text, policy=policy)
        assert stored.outcome_state == "CLASSIFIED"
        SpotCheck.objects.create(classification=stored, decided_by="classifier", chance=0.25)
        decide_now(stored, action, reviewer, **fields)
        return stored

    return check


def threshold():
    return active_policies.policy_of("shop").thresholds.probability


def test_routings_that_reviewers_stop_raise_the_threshold_unless_the_policy_sets_it(api, check, reviewer):
    shop()
    for text in PARCELS:
        check(text, "ask", question="Which order?")
    refits.refit_due()
    assert threshold() == 0.99
    page = " ".join(signed_in(reviewer).get("/review/insights/").text.split())
    assert "By 24 spot checks, <strong>100%</strong> of its routings were wrong" in page
    assert "With another target" in page

    shop(thresholds={"probability": 0.7})
    refits.refit("shop")
    assert threshold() == 0.7


def test_only_decisions_that_sample_the_routing_have_a_chance(api, check, reviewer):
    checked, corrected = check(ROUTINE, policy="default"), api.store("Add unit tests for the date parser")
    unsure, denied = api.store_uncertain(), api.store(RISKY)
    for stored in (checked, corrected):
        decide_now(stored, "override", reviewer, changes={"primary_category": "PLANNING"}, note="Rather")
    for stored in (unsure, denied):
        decide_now(stored, "deny", reviewer, note="No")
    standing = Label.objects.filter(withdrawn_at=None).values_list("classification", "category", "chance")
    assert set(standing) == {(checked.id, "PLANNING", 0.25), (corrected.id, "PLANNING", None), (unsure.id, "", 1)}


def test_a_withdrawn_label_stops_at_once_and_a_rollback_does_not_bring_it_back(api, reviewer):
    def learned():
        return {label.text for label in active_policies.engine_for("shop").definition.labels}

    shop()
    first, second, *_ = held = [api.store(text, policy="shop", min_risk="HIGH") for text in VOUCHERS]
    for stored in held:
        decide_now(
            stored,
            "override",
            reviewer,
            changes={"primary_category": "billing", "risk_level": "CRITICAL"},
            note="Fraud",
            confirmed=True,
        )
    activate(refit := refits.refit("shop"), actor="tests")
    active_policies._engines.pop("shop")
    assert learned() == set(VOUCHERS)

    Label.objects.filter(classification=first).update(withdrawn_at=first.created_at)
    assert first.text not in learned()
    assert active_policies.engine_for("shop").definition.raised_risks == tuple(VOUCHERS[1:])
    refits.refit_due()
    assert second.text in learned()
    activate(refit, actor="tests")
    assert learned() == set(VOUCHERS[1:])


def test_spot_checks_thin_out_as_they_are_decided_and_come_back_with_errors(check, settings, monkeypatch):
    monkeypatch.setattr(spot_checks, "FALLS_AFTER", 0)
    monkeypatch.setattr(spot_checks, "HALVES_EVERY", 1)
    shop()
    chances = [spot_checks.chance_for("shop")]
    for text in PARCELS[:4]:
        check(text)
        chances.append(spot_checks.chance_for("shop"))
    assert chances == [0.25, 0.125, 0.0625, 0.03125, 0.02]
    assert spot_checks.chance_for("default") == 0.25
    for text in PARCELS[4:8]:
        check(text, "deny", note="Not ours")
    assert spot_checks.chance_for("shop") == 0.25
    settings.SPOT_CHECK_SHARE = 0.1
    assert spot_checks.chance_for("shop") == 0.1


def test_spot_checks_are_listed_and_decided_through_the_api(api, reviewer, settings):
    settings.SPOT_CHECK_SHARE, token, routed = 1.0, Token(reviewer), api.store(ROUTINE)
    spot_checks.sample()
    assert [each["text"] for each in token.get("spot-checks/").json()["results"]] == [ROUTINE]
    assert (token.queue(), api.get("spot-checks/").status_code) == ([], 403)
    assert token.decide(routed, "approve").json()["revision"] == 1
    assert (token.get("spot-checks/").json()["count"], Label.objects.get().chance) == (0, 1)


def test_insights_follows_the_load_and_weighs_each_spot_check(api, check, reviewer, monkeypatch):
    monkeypatch.setattr(routing, "FEWEST_IN_A_SLICE", 2)
    for text in (RISKY, RISKY):
        api.store(text)
    check("Add unit tests for the date parser", policy="default")
    wrong = check(ROUTINE, "deny", policy="default", note="No")
    SpotCheck.objects.filter(classification=wrong).update(chance=0.75)
    slices = Insights(timedelta(days=1)).routing()[0].over_time
    assert [(each.routed, each.reviewed, each.error["value"]) for each in slices] == [(0, 1, None), (1, 0, 0.25)]
    assert "100% at first, and 0% lately" in signed_in(reviewer).get("/review/insights/").text
    assert Classification.objects.count() == sum(each.requests for each in slices)
