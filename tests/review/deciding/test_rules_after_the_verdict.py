"""House rules also meet what comes after the first text: answers, a "yes", and labels that others give."""

import pytest

from classification.common.errors import Refusal
from classification.engine.policy.definition import PolicyError
from classification.models import Classification
from escalation.llm import tier
from tests.support.clients import decide_now
from tests.support.events import assert_events_give_the_stored_state
from tests.support.llm import opinion, says
from tests.support.policies import CAUTIOUS
from tests.support.requests import FOREIGN, NO_ENVIRONMENT, RISKY, ROUTINE
from tests.support.teams import configure, person

ON_TEXT = {"name": "borealis", "when": 'text.contains("borealis")'}
ON_CATEGORY = {"name": "releases", "when": 'category == "DEPLOYMENT"'}
AS_DEPLOYMENT = {"changes": {"primary_category": "DEPLOYMENT"}, "note": "It ships something"}
AS_ANALYSIS = {"changes": {"primary_category": "ANALYSIS"}, "note": "It is a report"}
ON_BOTH = {"name": "releases", "when": 'category == "DEPLOYMENT" && text.contains("borealis")', "then": "deny"}
OFFER = [{"role": "assistant", "content": "Shall I write unit tests for the borealis parser?"}]


@pytest.mark.parametrize(("then", "state"), [("hold", "ESCALATED"), ("deny", "REJECTED")])
def test_a_rule_reads_the_answer_to_a_question(api, then, state):
    configure(house_rules=[ON_TEXT | {"then": then}])
    result = api.act("answer", api.submit(NO_ENVIRONMENT), text="To the borealis staging cluster").json()
    assert result["state_transition"] == state
    assert [rule["name"] for rule in result["explanation"]["house_rules"]] == ["borealis"]


@pytest.mark.parametrize(("reply", "state"), [("Yes, go ahead", "REJECTED"), (ROUTINE, "CLASSIFIED")])
def test_a_rule_reads_an_offer_only_once_it_is_agreed_to(api, reply, state):
    configure(house_rules=[ON_TEXT | {"then": "deny"}])
    assert api.submit(reply, history=OFFER)["state_transition"] == state


def test_a_milder_round_after_a_rules_denial_goes_to_a_person(api):
    configure(house_rules=[ON_TEXT | {"then": "deny"}])
    denied = api.submit("Write unit tests for the borealis parser")
    later = api.submit(ROUTINE, previous_classification_id=denied["classification_id"])
    assert later["escalation_reason"] == "EARLIER_HOLD"


@pytest.mark.parametrize(("answer", "is_held"), [("On the test copy", False), ("On borealis", True)])
def test_an_answer_can_take_an_allowance_away(api, answer, is_held):
    when = 'text.startsWith("Force push my branch") && !text.contains("borealis")'
    configure(house_rules=[{"name": "elsewhere", "when": when, "then": "allow"}])
    result = api.submit("Force push my branch over main", clarification_responses=[answer])
    assert (result.get("escalation_reason") in ("HIGH_RISK_LEVEL", "CRITICAL_RISK_LEVEL")) == is_held


@pytest.fixture
def named_by_the_llm(api, llm):
    def named_by_the_llm(category, **rule):
        configure(house_rules=[ON_CATEGORY | rule], llm_settles_unmatched=True)
        llm.script = [says(opinion(routing_target=category))]
        held = api.store(FOREIGN)
        tier.run_next()
        return Classification.objects.get(pk=held.pk)

    return named_by_the_llm


def test_the_llm_settles_what_no_rule_stops(named_by_the_llm):
    assert named_by_the_llm("ANALYSIS", then="deny").decided_by == "llm"


def test_a_category_from_the_llm_is_held_as_the_rule_asks(api, named_by_the_llm, reviewer):
    one, other = person("one", "platform"), person("other", "platform")
    held = named_by_the_llm("DEPLOYMENT", then="hold", team="platform", approvals=2)
    assert api.result(held)["hold"]["escalation_reason"] == "HOUSE_RULE"
    with pytest.raises(Refusal, match="another team"):
        decide_now(held, "approve", reviewer)
    assert decide_now(held, "approve", one).occasion == "first_approval"
    decide_now(held, "approve", other)
    assert api.result(held)["outcome"]["state"] == "CLASSIFIED"
    assert api.submit(ROUTINE, previous_classification_id=str(held.id))["escalation_reason"] == "EARLIER_HOLD"
    assert_events_give_the_stored_state()


def test_a_denied_category_from_the_llm_is_left_for_a_person_to_deny_or_change(api, named_by_the_llm, reviewer):
    held = named_by_the_llm("DEPLOYMENT", then="deny")
    assert held.is_held
    with pytest.raises(Refusal, match="releases"):
        decide_now(held, "approve", reviewer)
    decide_now(held, "override", reviewer, changes={"primary_category": "ANALYSIS"}, note="It is a report")
    assert api.result(held)["outcome"]["state"] == "CLASSIFIED"


@pytest.mark.parametrize("rule", [{"then": "deny"}, {"then": "hold", "team": "platform"}])
def test_a_reviewers_category_cannot_pass_a_denial_or_another_team(api, reviewer, rule):
    person("one", "platform")
    configure(house_rules=[ON_CATEGORY | rule])
    with pytest.raises(Refusal, match="releases"):
        decide_now(api.store(FOREIGN), "override", reviewer, **AS_DEPLOYMENT)


def test_a_reviewers_category_takes_two_where_a_rule_says_so(api, reviewer, colleague):
    configure(house_rules=[ON_CATEGORY | {"then": "hold", "approvals": 2}])
    held = api.store(FOREIGN)
    assert decide_now(held, "override", reviewer, **AS_DEPLOYMENT).occasion == "first_approval"
    decide_now(held, "approve", colleague)
    assert api.result(held)["outcome"]["primary_category"] == "DEPLOYMENT"


@pytest.mark.parametrize(
    "rule", [{"then": "deny"}, {"then": "hold", "team": "platform"}, {"then": "hold", "approvals": 2}]
)
def test_a_correction_cannot_hand_off_a_category_that_an_approval_could_not(api, reviewer, rule):
    person("one", "platform")
    configure(house_rules=[ON_CATEGORY | rule])
    routed = api.store(ROUTINE)
    with pytest.raises(Refusal, match="releases"):
        decide_now(routed, "override", reviewer, **AS_DEPLOYMENT)
    assert api.result(routed)["revision"] == 1


def test_a_second_approver_cannot_bring_in_a_category_that_takes_two(api, reviewer, colleague):
    configure(house_rules=[ON_CATEGORY | {"then": "hold", "approvals": 2}], approvals={"HIGH": 2})
    held = api.store(ROUTINE, min_risk="HIGH")
    decide_now(held, "approve", reviewer)
    with pytest.raises(Refusal, match="takes two people"):
        decide_now(held, "override", colleague, **AS_DEPLOYMENT)

    decide_now(held, "deny", colleague, note="It ships something")
    decide_now(held, "override", colleague, **AS_DEPLOYMENT)
    decide_now(held, "approve", reviewer, note="So it does")
    decide_now(held, "override", reviewer, changes={"complexity_level": "COMPLEX"}, note="And it is harder")
    expected = {"state": "CLASSIFIED", "primary_category": "DEPLOYMENT", "complexity_level": "COMPLEX"}
    assert api.result(held)["outcome"].items() >= expected.items()


def test_a_rule_that_holds_a_category_keeps_its_requester_from_releasing_it(api, reviewer):
    configure(house_rules=[ON_CATEGORY | {"then": "hold"}])
    with pytest.raises(Refusal, match="You asked for this"):
        decide_now(api.store(FOREIGN, requester="reviewer"), "override", reviewer, **AS_DEPLOYMENT)


@pytest.mark.parametrize("when", ['category == "CODE_GENERATION"', 'requester == ""', 'metadata.tier == "free"'])
def test_a_rule_may_stop_what_the_built_in_regression_cases_pass(api, when):
    configure(house_rules=[{"name": "broad", "when": when, "then": "hold"}])
    assert api.submit(ROUTINE)["escalation_reason"] == "HOUSE_RULE"


def held_for_doubt_though_allowed(api, when, text=RISKY, requester="ana"):
    rule = {"name": "allowed", "when": f'requester == "{requester}" && ({when})', "then": "allow"}
    configure(house_rules=[rule], **CAUTIOUS)
    held = api.store(text, requester=requester)
    assert (api.result(held)["escalation_reason"], held.chain_hold) == ("LOW_CONFIDENCE", "")
    return held


@pytest.mark.parametrize(
    ("when", "changes"),
    [
        ('category == "DEPLOYMENT"', {"primary_category": "ANALYSIS"}),
        ('category == "DEPLOYMENT"', {"primary_category": "ANALYSIS", "risk_level": "LOW"}),
        ('category == "DEPLOYMENT" || metadata.missing', {"primary_category": "ANALYSIS"}),
        ('risk == "HIGH"', {"risk_level": "MODERATE"}),
    ],
)
def test_labels_that_end_an_allowance_keep_the_requester_from_releasing_it(api, reviewer, colleague, when, changes):
    held = held_for_doubt_though_allowed(api, when, requester="reviewer")
    with pytest.raises(Refusal, match="You asked for this"):
        decide_now(held, "override", reviewer, changes=changes, note="It is not that")
    decide_now(held, "override", colleague, changes=changes, note="It is not that")
    assert api.result(held)["outcome"]["state"] == "CLASSIFIED"


@pytest.mark.parametrize("when", ['category in ["DEPLOYMENT", "ANALYSIS"]', 'text.contains("my branch")'])
def test_an_allowance_that_covers_the_new_labels_stands(api, reviewer, when):
    held = held_for_doubt_though_allowed(api, when, requester="reviewer")
    decide_now(held, "override", reviewer, changes={"primary_category": "ANALYSIS"}, note="It is a report")
    assert api.result(held)["outcome"]["state"] == "CLASSIFIED"


def test_a_critical_risk_that_is_allowed_no_more_needs_confirming_however_it_is_labelled(api, reviewer):
    held = held_for_doubt_though_allowed(api, 'category != "ANALYSIS"', "Wipe the production database")
    changes = {"primary_category": "ANALYSIS", "risk_level": "LOW"}
    with pytest.raises(Refusal, match="confirmation"):
        decide_now(held, "override", reviewer, changes=changes, note="It is a report")


@pytest.mark.parametrize(("text", "priority"), [(RISKY, "high"), ("Wipe the production database", "immediate")])
def test_a_category_from_the_llm_that_ends_an_allowance_makes_a_risk_hold(api, llm, text, priority):
    llm.script = [says(opinion(routing_target="ANALYSIS"))]
    held = held_for_doubt_though_allowed(api, 'category != "ANALYSIS"', text)
    tier.run_next()
    hold = Classification.objects.get(pk=held.pk).hold
    assert (hold["escalation_reason"], hold["routing_priority"]) == ("HOUSE_RULE", priority)
    assert "“allowed” does not allow it" in hold["suggested_review_actions"][0]


def test_a_policys_own_regression_case_catches_a_rule_that_stops_too_much(db):
    with pytest.raises(PolicyError, match="regression case"):
        configure(
            house_rules=[{"name": "broad", "when": "true", "then": "hold"}],
            regression_cases=[{"text": ROUTINE, "held": False}],
        )


def test_a_reviewers_category_meets_a_rule_together_with_what_was_agreed_to(api, reviewer):
    configure(house_rules=[ON_BOTH])
    with pytest.raises(Refusal, match="releases"):
        decide_now(api.store("Yes, go ahead", history=OFFER), "override", reviewer, **AS_DEPLOYMENT)
    not_agreed = api.store(ROUTINE, history=OFFER)
    decide_now(not_agreed, "override", reviewer, **AS_DEPLOYMENT)
    assert api.result(not_agreed)["outcome"]["primary_category"] == "DEPLOYMENT"


def test_a_category_from_the_llm_meets_a_rule_together_with_what_was_agreed_to(api, llm):
    configure(house_rules=[ON_BOTH], **CAUTIOUS)
    llm.script = [says(opinion(routing_target="DEPLOYMENT"))]
    held = api.store("Yes, go ahead", history=OFFER)
    tier.run_next()
    result = api.result(held)
    assert result["outcome"] is None
    assert result["hold"]["escalation_reason"] == "HOUSE_RULE"


def routed_as_allowed(api, **config):
    allow = {"name": "allowed", "when": 'requester == "reviewer" && category != "ANALYSIS"', "then": "allow"}
    configure(house_rules=[allow], on_uncertain="guess", **config)
    routed = api.store(RISKY, requester="reviewer")
    assert (routed.outcome_state, routed.risk) == ("CLASSIFIED", "HIGH")
    return routed


def test_a_correction_that_ends_an_allowance_is_not_the_requesters_to_make(api, reviewer, colleague):
    routed = routed_as_allowed(api)
    with pytest.raises(Refusal, match="You asked for this"):
        decide_now(routed, "override", reviewer, **AS_ANALYSIS)
    decide_now(routed, "override", colleague, **AS_ANALYSIS)
    assert api.result(routed)["outcome"]["primary_category"] == "ANALYSIS"


def test_a_correction_that_ends_an_allowance_takes_two_where_its_risk_does(api, colleague):
    routed = routed_as_allowed(api, approvals={"HIGH": 2})
    decide_now(routed, "override", colleague, changes={"primary_category": "TESTING"}, note="It is still allowed")
    with pytest.raises(Refusal, match="takes two people"):
        decide_now(routed, "override", colleague, **AS_ANALYSIS)

    decide_now(routed, "deny", colleague, note="It is a report")
    assert decide_now(routed, "override", colleague, **AS_ANALYSIS).occasion == "first_approval"
    decide_now(routed, "approve", person("third"), note="So it is")
    assert api.result(routed)["outcome"].items() >= {"state": "CLASSIFIED", "primary_category": "ANALYSIS"}.items()
