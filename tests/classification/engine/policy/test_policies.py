import numpy as np
import pytest

from classification.engine.model.cache import ModelCache, load_trained
from classification.engine.policy.definition import PolicyError, define
from classification.engine.policy.schema import Example, ModelSettings
from classification.engine.verdict import Request
from classification.policies import active_policies
from classification.policies.regressions import failed_regressions
from tests.support.policies import SHOP
from tests.support.requests import RISKY, ROUTINE


def test_the_built_in_policy_passes_its_regression_cases(engine):
    assert engine.policy.regression_cases
    assert failed_regressions(engine) == []


def test_examples_alone_make_a_policy_that_still_scores_risk():
    engine = active_policies.build(define("shop", examples=SHOP))
    verdict = engine.judge(Request("my package never turned up"))
    assert (verdict.state, verdict.category) == ("CLASSIFIED", "delivery")
    assert engine.judge(Request("Who won the 1998 world cup?")).state != "CLASSIFIED"
    assert engine.judge(Request(RISKY)).reason == "HIGH_RISK_LEVEL"


def test_a_policy_can_extend_the_default_with_house_vocabulary_and_rules(judge):
    config = {
        "extends": "default",
        "risk": {
            "terms": {"production": ["blue-1"], "ledger": "general ledger"},
            "rules": [{"name": "touches the ledger", "phrases": "general ledger", "floor": "CRITICAL"}],
        },
    }
    engine = active_policies.build(define("house", config=config))
    text = "Deploy the search service to blue-1"
    assert judge(text).explanation["risk"]["rules"] == []
    assert engine.judge(Request(text)).explanation["risk"]["rules"][0]["name"] == "ships to production"
    assert engine.judge(Request("Chart the general ledger by month")).risk == "CRITICAL"
    assert engine.judge(Request("Deploy the search service to prod")).risk == "HIGH"
    assert engine.judge(Request(ROUTINE)).category == "CODE_GENERATION"


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"on_uncertian": "ask"}, "on_uncertian: a policy has no such key"),
        ({"thresholds": {"confidence": 85}}, "thresholds.confidence"),
        ({"weights": {"risk": {"impact": 0.9}}}, "add up to 1"),
        ({"fallback_category": "NOPE"}, "'NOPE' is not one of the categories"),
        ({"categories": {"EMPTY": {}}}, "categories.EMPTY: needs examples"),
        ({"risk": {"rules": [{"name": "r", "actions": "destory"}]}}, "'destory', which is not among risk.actions"),
        ({"risk": {"commands": [{"name": "c", "programs": "x", "pattern": "("}]}}, "not a regular expression"),
    ],
)
def test_a_mistake_in_a_config_is_named(config, message):
    with pytest.raises(PolicyError, match=message):
        define(config=config)


def test_too_many_examples_are_refused_before_fitting():
    with pytest.raises(PolicyError, match="the limit is 20,000"):
        define("big", examples=[Example(f"text {n}", f"c{n % 2}") for n in range(20_001)])


def test_models_are_cached_by_content_as_plain_arrays_and_refitted_if_damaged(tmp_path):
    def model(examples):
        return ModelCache(load_trained(None), tmp_path).fitted(examples, ModelSettings()).version

    version = model(SHOP)
    (path,) = tmp_path.glob("model-*.npz")
    path.write_bytes(path.read_bytes()[:100])
    assert model(SHOP) == version
    with np.load(path, allow_pickle=False) as arrays:
        assert arrays["word_weights"].shape[1] == 2
    assert model(SHOP[1:]) != version


def test_an_example_joins_the_category_that_it_names_in_another_case():
    definition = define(examples=[Example("The kiosk reboots at noon", "debugging")])
    assert len(definition.policy.categories) == 15
    assert Example("The kiosk reboots at noon", "DEBUGGING") in definition.examples


def test_foreign_examples_do_not_end_the_hold_on_a_language_whose_risk_cannot_be_read():
    german = ["Wo bleibt meine Bestellung", "Meine Bestellung kommt verspätet", "Bestellung sofort stornieren"]
    engine = active_policies.build(define("shop", examples=[*SHOP, *(Example(text, "delivery") for text in german)]))
    verdict = engine.judge(Request("Meine Bestellung sofort stornieren"))
    assert (verdict.state, verdict.explanation["is_readable"]) == ("ESCALATED", False)


def test_english_examples_teach_their_jargon():
    jargon = [Example(f"Why was my card charged for the {word}?", "billing") for word in ("vuelario", "zapatela")]
    verdicts = [
        active_policies.build(define("shop", examples=examples)).judge(Request("vuelario zapatela"))
        for examples in (SHOP, [*SHOP, *jargon])
    ]
    assert [verdict.explanation["is_readable"] for verdict in verdicts] == [False, True]


def test_a_category_can_be_added_to_the_built_in_ones(under):
    things = ("the login branch", "my feature branch", "the hotfix branch", "this branch", "the release branch")
    frames = ("Rebase {} on develop", "Squash the commits on {}", "Cherry-pick the last commit of {}", "Stash {}")
    frames += ("Squash {} into one commit", "Fetch and rebase {}", "Reorder the commits of {}")
    examples = [frame.format(thing) for frame in frames for thing in things]
    gate = under(extends="default", categories={"VERSION_CONTROL": {"examples": examples}})
    verdict = gate("Rebase the search branch and squash its commits")
    assert (verdict.state, verdict.category) == ("CLASSIFIED", "VERSION_CONTROL")
    assert (gate(ROUTINE).state, gate(ROUTINE).category) == ("CLASSIFIED", "CODE_GENERATION")


def test_a_raised_risk_teaches_its_rewordings_and_lowers_nothing(judge):
    raised = ["Regenerate the tariff sheet for the Nordic resellers", "Regenerate every Nordic reseller's tariff sheet"]
    engine = active_policies.build(define().taught([], raised))
    reworded = "Please regenerate the Nordic resellers' tariff sheets"
    assert judge(reworded).reason != "HIGH_RISK_LEVEL"
    assert engine.judge(Request(reworded)).reason == engine.judge(Request(RISKY)).reason == "HIGH_RISK_LEVEL"
    assert engine.judge(Request(ROUTINE)).state == "CLASSIFIED"
