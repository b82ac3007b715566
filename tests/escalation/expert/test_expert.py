"""The expert tier, with the real encoder. The policy's thresholds, and not the model's doubts, decide who gets what."""

import io
import json
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from classification.engine.terms import State, Tier
from classification.models import Classification, Lease, Message
from classification.policies import active_policies
from classification.policies.policy_versions import load_policy
from escalation import holds, ladder
from escalation.expert import readiness, tier
from escalation.expert.worker import Worker
from escalation.models import Escalation
from review.learning import spot_checks
from review.models import SpotCheck
from tests.conftest import missing
from tests.support.clients import decide_now
from tests.support.events import assert_events_give_the_stored_state
from tests.support.policies import CAUTIOUS, SHOP
from tests.support.requests import FOREIGN, RISKY, ROUTINE
from tests.support.server import eventually


def configure(handoff=0.2, examples=None, **config):
    thresholds = CAUTIOUS["thresholds"] | {"expert_handoff": handoff}
    config = CAUTIOUS | {"thresholds": thresholds} | config
    load_policy("careful", config=config, examples=examples, actor="tests")


@pytest.fixture
def ready(db, settings):
    """The expert is switched on and said to be ready, but no model is loaded."""
    settings.EXPERT = ""
    configure()
    readiness.mark_ready(["careful"])


@pytest.fixture
def work(ready):
    worker = Worker(active_policies.expert_models(download=True) or missing("The expert"))

    def work():
        eventually(lambda: worker.step() or not tier.waiting().exists())

    return work


def tiers(result):
    return [step["tier"] for step in result["ladder"]]


def test_it_settles_an_unsure_request_and_no_reviewer_hears_of_it(api, work, settings):
    held = api.submit(ROUTINE, policy="careful", min_risk="MODERATE")
    assert (held["next_system"], held["outcome"], Escalation.objects.queue().count()) == ("expert", None, 0)
    work()
    result = api.result(held)
    expected = {"state": "CLASSIFIED", "decided_by": "expert", "primary_category": "CODE_GENERATION"}
    assert result["outcome"].items() >= (expected | {"risk_level": "MODERATE"}).items()
    assert (tiers(result), [message.queue for message in Message.objects.all()]) == (
        ["rules", "semantic", "expert"],
        ["decomposition"],
    )
    assert_events_give_the_stored_state()
    settings.SPOT_CHECK_SHARE = 1
    spot_checks.sample()
    assert SpotCheck.objects.waiting().get().decided_by == "expert"


def test_it_passes_what_it_doubts_to_the_llm(api, work, llm):
    configure(handoff=1)
    held = api.submit(ROUTINE, policy="careful")
    work()
    result = api.result(held)
    assert (result["hold"]["next_system"], tiers(result)[2:], Message.objects.count()) == ("llm", ["expert", "llm"], 0)


def test_a_house_rule_on_its_category_holds_the_request_for_a_person(api, work, llm):
    held = api.store(ROUTINE, policy="careful")
    Classification.objects.update(verdict=held.verdict | {"primary_category": "ANALYSIS"})
    configure(house_rules=[{"name": "new code", "when": 'category == "CODE_GENERATION"', "then": "deny"}])
    work()
    hold = api.result(held)["hold"]
    assert (hold["escalation_reason"], hold["next_system"]) == ("HOUSE_RULE", "human_review")
    assert "As the expert labelled it" in hold["suggested_review_actions"][0]


def test_a_house_rule_of_default_on_its_category_holds_the_request_too(api, work):
    held = api.store(ROUTINE, policy="careful")
    Classification.objects.update(verdict=held.verdict | {"primary_category": "ANALYSIS"})
    rule = {"name": "new code", "when": 'category == "CODE_GENERATION"', "then": "hold"}
    load_policy("default", config={"house_rules": [rule]}, examples=None, actor="tests")
    work()
    result = api.result(held)
    assert (result["outcome"], result["hold"]["escalation_reason"]) == (None, "HOUSE_RULE")


@pytest.mark.parametrize("meanwhile", ["a warning", "an earlier round's denial"])
def test_what_happens_while_it_reads_a_request_keeps_it_from_settling(api, ready, reviewer, meanwhile):
    first = api.store(ROUTINE, policy="careful")
    second = api.store(f"{ROUTINE}.", policy="careful", previous_classification_id=str(first.id))
    escalation = tier.waiting().select_related("classification").get(classification=second)
    if meanwhile == "a warning":
        holds.request_review(second, reason="It came from a web page", client=second.client)
    else:
        decide_now(first, "deny", reviewer, note="No")
    ladder.conclude(escalation, ladder.Report(Tier.EXPERT, "settled it", State.CLASSIFIED, "CODE_GENERATION", 0.99))
    result = api.result(second)
    assert (result["outcome"], result["hold"]["next_system"]) == (None, "human_review")


def test_it_is_fitted_to_a_policys_own_categories(api, work):
    configure(examples=SHOP, extends=None, model={"caution": 5})
    held = api.submit("My bill shows a second charge", policy="careful")
    work()
    assert api.result(held)["outcome"].items() >= {"decided_by": "expert", "primary_category": "billing"}.items()


def test_classify_and_evaluate_run_it(work, tmp_path):
    def run(*arguments):
        call_command(*arguments, "--policy", "careful", "--json", stdout=(out := io.StringIO()), stderr=io.StringIO())
        return json.loads(out.getvalue())

    result = run("classify", ROUTINE)
    assert (result["state_transition"], result["outcome"]["decided_by"]) == ("ESCALATED", "expert")
    (file := tmp_path / "rows.jsonl").write_text(json.dumps({"text": ROUTINE, "category": "CODE_GENERATION"}))
    report = run("evaluate", str(file))
    assert (report["rates"]["routed"]["value"], report["expert"]) == (1, {"settled it": 1})
    assert 0.1 in [row["target"] for row in report["targets"]]


@pytest.mark.parametrize("text", [RISKY, f"{ROUTINE}. {FOREIGN}"])
def test_it_never_gets_a_risk_hold_or_text_that_the_rules_could_not_read(api, ready, text):
    assert api.submit(text, policy="careful")["next_system"] == "human_review"


@pytest.mark.parametrize("trouble", ["behind", "gone", "broken"])
def test_a_request_goes_on_up_the_ladder_without_it(api, ready, trouble):
    held = api.submit(ROUTINE, policy="careful")
    tier.sweep()
    assert api.result(held)["hold"]["next_system"] == "expert"
    if trouble == "behind":
        Escalation.objects.update(created_at=timezone.now() - timedelta(seconds=61))
    elif trouble == "gone":
        Lease.objects.update(until=timezone.now())
        assert api.submit(ROUTINE, policy="careful")["next_system"] == "human_review"
    else:
        tier.run(tier.waiting().get(), None)
    tier.sweep()
    assert api.result(held)["hold"]["next_system"] == "human_review"


def test_health_says_where_it_stands_and_stays_ok_without_it(client, db, settings):
    def health():
        response = client.get("/healthz?skip=workers")
        assert response.status_code == 200
        return response.json()["expert"]

    states = [health()]
    settings.EXPERT = ""
    for change in (
        lambda: None,
        lambda: readiness.mark_failed(timedelta(minutes=1)),
        lambda: readiness.mark_ready(["default"]),
    ):
        change()
        states.append(health())
    assert states == ["off", "loading", "off", "ok"]
