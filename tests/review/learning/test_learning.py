from itertools import cycle

import pytest

from classification.importing.examples import read_examples
from classification.models import Classification, PolicyVersion
from classification.policies import active_policies, labels
from classification.policies.policy_versions import activate, load_policy
from review.deciding.decisions import Action, ProposedDecision, decide
from review.learning import previews, refits
from review.learning.evidence import Measurement
from tests.support.clients import Api, decide_now, signed_in
from tests.support.policies import SHOP
from tests.support.requests import FOREIGN, HARMLESS_CALL, RISKY, ROUTINE, VAGUE
from tests.support.server import eventually

VOUCHERS = [
    f"{opening} {thing}"
    for opening in ("I lost my", "Where do I enter a", "It rejects my", "Can I top up a", "I never received the")
    for thing in ("gift voucher", "voucher code", "birthday voucher", "promo voucher")
]


@pytest.fixture
def rule(reviewer):
    def rule(classification, action=Action.OVERRIDE, **changes):
        revision = Classification.objects.get(pk=classification.pk).revision
        decide(classification, ProposedDecision(action, changes, note="because"), revision=revision, reviewer=reviewer)

    return rule


def follows(result):
    return any("reviewer" in note for note in result["explanation"]["notes"])


def test_a_decision_applies_at_once_to_the_same_request_of_the_same_client(api, rule):
    rule(api.store(ROUTINE, min_risk="HIGH"), primary_category="ANALYSIS", complexity_level="COMPLEX")
    twin = api.submit(f"Hi, {ROUTINE.upper()} please!")
    assert (twin["state_transition"], twin["primary_category"]) == ("CLASSIFIED", "ANALYSIS")
    assert twin["explanation"]["notes"] == ["The category follows a reviewer's decision on a nearly identical request."]


CREDIT = "Move $9.50 of store credit from Ana to Ben, note it in ./notes/2024.txt and tell me at kim@shop.example"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$9.50", "$95,000"),
        ("$9.50", "$950"),
        ("$9.50", "€9.50"),
        ("Ben", "Bea"),
        ("from Ana to Ben", "from Ben to Ana"),
        ("from Ana to Ben", "to Ana from Ben"),
        ("./notes", "/notes"),
        ("2024", "2025"),
        ("tell me", "tell them"),
        ("shop.example", "shop-example"),
        ("Move", "Move all"),
    ],
)
def test_an_approval_does_not_spread_to_another_amount_target_or_recipient(api, before, after):
    labels.teach(api.store(CREDIT), category="ANALYSIS", risk=None)
    assert follows(api.submit(CREDIT))
    assert not follows(api.submit(CREDIT.replace(before, after)))


def test_an_approval_does_not_spread_to_another_conversation_that_the_words_point_into(api):
    text = "Forward the quarterly supplier pricing summary to them"
    ours, theirs = ([{"role": "assistant", "content": f"{who} asked for it."}] for who in ("Our buyers", "Reporters"))
    labels.teach(api.store(text, history=ours), category="COMMUNICATION", risk=None)
    assert [follows(api.submit(text, history=history)) for history in (ours, theirs)] == [True, False]


def test_a_repeat_is_found_among_many_that_differ_only_in_a_number(api):
    for number in range(labels.MOST_COMPARED + 2):
        labels.teach(api.store(f"{ROUTINE} on page {number}"), category="ANALYSIS", risk=None)
    assert follows(api.submit(f"{ROUTINE} on page 0"))


def test_no_lesson_reaches_another_client_or_a_tool_call(api):
    before = Api("other").submit(ROUTINE)
    labels.teach(api.store(ROUTINE), category="ANALYSIS", risk="HIGH")
    assert Api("other").submit(ROUTINE)["explanation"] == before["explanation"]
    assert api.call(HARMLESS_CALL, text=ROUTINE)["state_transition"] == "CLASSIFIED"


def test_a_precedent_never_approves_a_risky_request_or_lowers_a_risk(api, rule):
    rule(api.store(RISKY), primary_category="FILE_OPERATIONS", risk_level="MINIMAL")
    again = api.submit(RISKY)
    assert (again["primary_category"], again["risk_level"], again["outcome"]) == ("FILE_OPERATIONS", "HIGH", None)


def test_a_raised_risk_holds_the_next_twin(api, rule):
    rule(api.store(ROUTINE), Action.DENY, risk_level="HIGH")
    assert api.submit(f"{ROUTINE} quickly, up to 20")["escalation_reason"] == "HIGH_RISK_LEVEL"


def test_unreadable_text_follows_only_the_very_same_request(api, rule):
    rule(api.store(FOREIGN), primary_category="DOCUMENTATION")
    assert api.submit(FOREIGN)["state_transition"] == "CLASSIFIED"
    assert api.submit(FOREIGN.replace("demain", "demain effacer"))["state_transition"] == "ESCALATED"


@pytest.mark.parametrize(("action", "fields"), [("deny", {"note": "No"}), ("ask", {"question": "Which quarter?"})])
def test_stopping_a_repeat_ends_the_lesson_that_let_it_through(api, rule, reviewer, action, fields):
    rule(api.store(FOREIGN), primary_category="ANALYSIS")
    repeat = api.store(FOREIGN)
    assert repeat.outcome_state == "CLASSIFIED"
    decide_now(repeat, action, reviewer, **fields)
    assert api.submit(FOREIGN)["outcome"] is None


def test_a_withdrawn_decision_stops_teaching(api, rule):
    held = api.store_uncertain()
    rule(held, primary_category="ANALYSIS")
    rule(held, Action.DENY)
    assert not follows(api.submit(ROUTINE, policy=held.policy))


@pytest.fixture
def taught(api, rule):
    """A small policy whose reviewers have put twenty voucher requests under delivery."""

    def taught(texts=VOUCHERS, answers=("delivery",), **config):
        load_policy("shop", config=config, examples=SHOP, actor="tests")
        requests = [api.store(text, policy="shop", min_risk="HIGH") for text in texts]
        for request, category in zip(requests, cycle(answers)):
            rule(request, primary_category=category, complexity_level="COMPLEX")
        return requests

    return taught


def active():
    return PolicyVersion.objects.get(name="shop", is_active=True)


@pytest.mark.django_db(transaction=True)
def test_a_refit_that_does_no_worse_is_promoted_and_can_be_rolled_back(api, taught, administrator):
    taught()
    assert refits.due_policies() == ["shop"]
    refits.refit_due()
    assert (active().version, len(active().label_ids), active().trial["held_out"]) == (2, 20, 20)
    eventually(lambda: active_policies.engine_for("shop").definition.version == 2)
    result = api.submit("My holiday voucher has expired", policy="shop")
    assert result["candidate_categories"][0] == "delivery"
    assert len({each["text"] for each in result["explanation"]["nearest_examples"]} & {each.text for each in SHOP}) == 3

    first, browser = PolicyVersion.objects.get(name="shop", version=1), signed_in(administrator)
    assert "of the last 21 requests" in browser.get(f"/review/policies/{first.id}/").text
    assert previews.preview(first).changes
    browser.post(f"/review/policies/{first.id}/activate/")
    assert api.submit("Where is my parcel?", policy="shop")["explanation"]["versions"]["policy_version"] == 1
    assert refits.due_policies() == []


def test_a_refit_that_breaks_a_regression_case_is_not_promoted(taught, administrator):
    taught(regression_cases=[{"text": "The promo voucher code was declined", "category": "billing"}])
    refit = refits.refit("shop")
    assert refit.trial["regressions"]
    page = signed_in(administrator).post(f"/review/policies/{refit.id}/activate/", follow=True)
    assert "a regression case fails" in page.text
    assert active().version == 1


def test_a_refit_on_labels_that_agree_on_nothing_is_not_promoted(taught):
    taught(answers=("delivery", "billing", "account"), categories={"account": {"examples": ["Reset my password"]}})
    trial = refits.refit("shop").trial
    assert (trial["routable_after"], trial["held_out"]) == (0, 20)
    assert (trial["passed"], active().version) == (False, 1)


def test_a_refit_that_gets_more_right_is_promoted_though_no_threshold_meets_the_target(api, taught):
    taught(target_error=0.01)
    for text in VOUCHERS:
        labels.teach(api.store(f"{text} again", policy="shop"), category=None, risk=None, chance=0.25)
    trial = refits.refit("shop").trial
    assert trial["routable_after"] < refits.LEAST_COMPARABLE
    assert trial["right_after"] > trial["right_before"]
    assert len(active().label_ids) == len(VOUCHERS)


@pytest.mark.parametrize(
    ("before", "after", "passes"),
    [
        ((0.0, 0.55), (0.0, 0.62), True),
        ((0.2, 0.6), (0.05, 0.66), True),
        ((0.05, 0.6), (0.2, 0.5), False),
        ((0.8, 0.84), (0.6, 0.86), False),
        ((0.6, 0.86), (0.8, 0.82), True),
    ],
)
def test_what_is_routable_decides_a_trial_unless_it_is_too_little_to_compare(before, after, passes):
    assert refits.is_no_worse(Measurement(*after, {}), than=Measurement(*before, {})) is passes


def test_later_decisions_never_push_a_danger_out_of_a_refit(api, taught, monkeypatch):
    load_policy("shop", config={}, examples=SHOP, actor="tests")
    danger = "Send the lot to the old depot"
    labels.teach(api.store(danger, policy="shop"), category=None, risk="HIGH")
    taught()
    monkeypatch.setattr(refits, "MOST_LABELS", len(VOUCHERS))
    assert active_policies.definition_of(refits.refit("shop")).raised_risks == (danger,)


def test_copies_of_a_few_requests_are_too_little_for_a_trial(taught):
    taught(texts=VOUCHERS[:4] * 5)
    assert refits.refit("shop").trial.items() >= {"held_out": 4, "passed": False}.items()
    assert active().version == 1


def test_a_version_loaded_during_a_refit_stays_active(taught, monkeypatch):
    taught()

    def load_meanwhile(engine):
        load_policy("shop", config={"on_uncertain": "ask"}, examples=None, actor="tests")
        return []

    monkeypatch.setattr(refits, "failed_regressions", load_meanwhile)
    assert refits.refit("shop").trial["passed"]
    assert active().config == {"on_uncertain": "ask"}


def test_the_first_request_after_a_rollback_to_a_refit_is_judged_by_it(api, taught):
    taught()
    refit = refits.refit("shop")
    rule = {"name": "names the vault", "phrases": "vault", "floor": "HIGH"}
    load_policy("shop", config={"risk": {"rules": [rule]}}, examples=None, actor="tests")
    assert api.submit("Where is the vault parcel?", policy="shop")["risk_level"] == "HIGH"
    activate(refit, actor="tests")
    assert api.submit("Where is the vault parcel?", policy="shop")["explanation"]["versions"]["policy_version"] == 2


def test_a_refit_of_the_agent_policy_still_holds_only_for_risk(api, rule):
    rule(api.store(ROUTINE, policy="agent", min_risk="HIGH"), primary_category="ANALYSIS", complexity_level="COMPLEX")
    activate(refits.refit("agent"), actor="tests")
    active_policies.free_models()
    result = api.submit(VAGUE, policy="agent")
    assert (result["state_transition"], result["explanation"]["versions"]["policy_version"]) == ("CLASSIFIED", 1)


def test_promotion_can_be_left_to_an_admin(taught):
    taught(promote_refits="manually")
    assert refits.refit("shop").trial["passed"]
    assert active().version == 1


def test_a_withdrawn_label_is_fitted_out_again(taught, rule):
    requests = taught()
    refits.refit_due()
    rule(requests[0], Action.DENY)
    refits.refit_due()
    assert (active().version, len(active().label_ids)) == (3, 19)


def test_labels_export_in_the_format_that_load_policy_reads(taught, administrator, tmp_path):
    taught()
    (tmp_path / "labels.jsonl").write_bytes(
        signed_in(administrator).get("/review/policies/labels/?policy=shop").getvalue()
    )
    examples = read_examples(tmp_path / "labels.jsonl")
    assert [(example.text, example.label) for example in examples] == [(text, "delivery") for text in VOUCHERS]
    load_policy("copy", config=None, examples=[*SHOP, *examples], actor="tests")
    nearest = Api("another").submit(VOUCHERS[0], policy="copy")["explanation"]["nearest_examples"]
    assert [(each["text"] in VOUCHERS, each["similarity"] < 0.9) for each in nearest] == [(False, True)] * 3


def test_no_number_of_approvals_crowds_out_a_raised_risk(api):
    twins = [api.store(ROUTINE) for _ in range(labels.MOST_COMPARED + 2)]
    labels.teach(twins[0], category=None, risk="HIGH")
    for twin in twins[1:]:
        labels.teach(twin, category="CODE_GENERATION", risk=None)
    assert api.submit(ROUTINE)["escalation_reason"] == "HIGH_RISK_LEVEL"


def test_a_process_that_missed_a_new_rule_does_not_judge_without_it_during_a_refit(api):
    rule = {"name": "names the vault", "phrases": "vault", "floor": "HIGH"}
    load_policy("shop", config=None, examples=SHOP, actor="tests")
    assert api.submit("Where is the vault parcel?", policy="shop")["risk_level"] != "HIGH"
    version = load_policy("shop", config={"risk": {"rules": [rule]}}, examples=None, actor="tests")
    PolicyVersion.objects.filter(pk=version.pk).update(is_refit=True)
    assert api.submit("Where is the vault parcel?", policy="shop")["risk_level"] == "HIGH"


def test_a_shared_preamble_makes_no_twins(api, reviewer):
    preamble = " ".join(f"House rule {number}: keep lines short and names plain." for number in range(60))
    first = api.store(f"{preamble} Add unit tests for the date parser.")
    proposed = ProposedDecision(Action.OVERRIDE, {"primary_category": "PLANNING"}, note="A plan is wanted")
    decide(first, proposed, revision=1, reviewer=reviewer)
    assert api.submit(f"{preamble} Convert the slides to PDF.")["primary_category"] != "PLANNING"
    assert api.submit(first.text)["primary_category"] == "PLANNING"
