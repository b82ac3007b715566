from dataclasses import replace

import numpy as np
import pytest

from classification.engine.judge import Engine
from classification.engine.model import heads
from classification.engine.model.cache import ModelCache, load_trained
from classification.engine.policy.definition import define
from classification.engine.terms import Priority
from classification.engine.verdict import Request
from tests.support.policies import CAUTIOUS
from tests.support.requests import FOREIGN, NO_ENVIRONMENT, RISKY, ROUTINE, TWO_JOBS, VAGUE

ALTERNATIVES = "Either refactor the invoice exporter or write tests for the invoice parser"


def test_the_rules_tier_settles_only_what_it_would_route(judge):
    assert [step.tier for step in judge(ROUTINE).ladder] == ["rules"]
    assert [step.tier for step in judge(RISKY).ladder] == ["rules", "semantic"]


def test_an_unsure_verdict_is_held(under):
    verdict = under(**CAUTIOUS)(ROUTINE)
    assert (verdict.state, verdict.reason, verdict.priority) == ("ESCALATED", "LOW_CONFIDENCE", "high")


def test_f04_has_no_candidates(judge):
    verdict = judge(FOREIGN)
    assert (verdict.failure, verdict.reason, verdict.confidence) == ("F04", "CATEGORY_MATCH_FAILURE", 0.0)
    assert (verdict.candidates, verdict.category) == ((), None)
    assert verdict.details["suggested_action"]


def test_f05_asks_which_alternative_and_takes_the_answer(judge):
    verdict = judge(ALTERNATIVES)
    assert (verdict.failure, verdict.reason) == ("F05", "TIE_BREAKING_FAILURE")
    assert "(refactoring) or " in verdict.questions[0]
    answered = judge(ALTERNATIVES, questions=verdict.questions, answers=("the tests, please",))
    assert (answered.state, answered.category) == ("CLASSIFIED", "TESTING")


def test_f06_a_broken_model_routes_nothing(engine, judge, monkeypatch):
    biases = engine.trained.arrays["encoder_biases"].copy()
    biases[heads.CATEGORY] = np.nan
    monkeypatch.setattr(engine.trained, "arrays", {**engine.trained.arrays, "encoder_biases": biases})
    verdict = judge(ROUTINE)
    assert (verdict.failure, verdict.confidence, verdict.state) == ("F06", 0.5, "ESCALATED")
    assert verdict.details["missing_factors"] == ["category_match_strength"]


def test_f07_falls_back_but_keeps_the_rules_floors(engine, judge, monkeypatch):
    monkeypatch.setattr(engine, "cpu_seconds", 0)
    verdict = judge(ROUTINE)
    assert (verdict.failure, verdict.reason, verdict.category, verdict.confidence) == (
        "F07",
        "TIMEOUT_FALLBACK",
        "ANALYSIS",
        0.4,
    )
    assert judge(RISKY).reason == "HIGH_RISK_LEVEL"


@pytest.mark.parametrize(("text", "reason"), [(ROUTINE, "EARLIER_HOLD"), (RISKY, "HIGH_RISK_LEVEL")])
def test_milder_wording_keeps_the_priority_of_an_earlier_hold(judge, text, reason):
    verdict = judge(text, earlier_hold=Priority.IMMEDIATE)
    assert (verdict.reason, verdict.priority) == (reason, "immediate")


def test_a_required_detail_is_asked_for_once(judge):
    verdict = judge(NO_ENVIRONMENT)
    assert (verdict.reason, verdict.missing) == ("UNDERSPECIFIED", ("environment",))
    assert judge(NO_ENVIRONMENT, questions=verdict.questions).reason == "CLARIFICATION_LIMIT"
    assert judge(NO_ENVIRONMENT, questions=verdict.questions, answers=("staging",)).state == "CLASSIFIED"


def test_a_third_return_goes_to_a_person(judge):
    assert judge(VAGUE, returns=1).state == "NEEDS_CLARIFICATION"
    assert judge(VAGUE, returns=2).reason == "CLARIFICATION_LIMIT"


def test_several_intents_interrupt_only_when_the_policy_asks(judge, under):
    assert judge(TWO_JOBS).ambiguity.classification == "MULTI_INTENT"
    assert under(interrupt_on_multi_intent=True)(TWO_JOBS).reason == "MULTI_INTENT"


def test_on_uncertain_ask_lets_the_requester_pick(under):
    judge = under(**CAUTIOUS, on_uncertain="ask")
    verdict = judge(ROUTINE)
    assert verdict.state == "NEEDS_CLARIFICATION"
    second = verdict.candidates[1]
    answered = judge(ROUTINE, questions=verdict.questions, answers=(second.replace("_", " ").lower(),))
    assert (answered.state, answered.category) == ("CLASSIFIED", second)


def test_on_uncertain_route_guesses_only_for_readable_text_at_low_risk(under):
    judge = under(**CAUTIOUS, on_uncertain="route")
    assert (judge(ROUTINE).state, judge(ROUTINE).details) == ("CLASSIFIED", {"uncertain": True})
    assert judge(ROUTINE, min_risk="MODERATE").state == "ESCALATED"
    assert judge(FOREIGN).state == "ESCALATED"


def test_pasted_context_does_not_inflate_complexity(judge):
    log = "\n".join(f"ERROR migrate payment service {n} failed in production cluster" for n in range(50))
    assert judge(f"Fix this crash:\n{log}").complexity == judge("Fix this crash:").complexity in ("TRIVIAL", "SIMPLE")


def test_matches_point_into_the_submitted_text(judge):
    text = "ﬁrst, \u200bplease DEBUG the café’s er\u200bror"  # noqa: RUF001
    found = {text[match["start"] : match["end"]] for match in judge(text).explanation["matches"]}
    assert found == {"DEBUG", "er\u200bror"}


def test_the_same_input_gives_the_same_verdict(judge):
    first, second = (replace(judge(TWO_JOBS), ms=0, ladder=()) for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("text", "state"), [(ROUTINE, "CLASSIFIED"), (RISKY, "ESCALATED"), (VAGUE, "NEEDS_CLARIFICATION")]
)
def test_without_the_encoder_the_first_tier_runs_and_says_so(settings, text, state):
    models = ModelCache(load_trained(None), settings.CACHE_FOLDER / "models")
    verdict = Engine(define(), models, cpu_seconds=settings.CPU_SECONDS).judge(Request(text))
    assert (verdict.state, [step.tier for step in verdict.ladder]) == (state, ["rules"])
    assert "encoder is not available" in verdict.explanation["notes"][0]


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("Implement a rate limiter class with unit tests", "CODE_GENERATION"),
        ("Cover the rate limiter class with unit tests", "TESTING"),
        ("Port the log parser from Ruby to Go", "CONVERSION"),
        ("Thank Priya for her review", "COMMUNICATION"),
    ],
)
def test_a_complete_request_gets_no_question(judge, text, category):
    verdict = judge(text)
    assert (verdict.questions, verdict.category) == ((), category)


def test_keeping_what_is_to_be_deleted_is_a_contradiction(judge):
    assert judge("Remove the drafts folder but keep the drafts folder").reason == "CONTRADICTORY"


@pytest.mark.parametrize("text", ["Rewrite the Linux kernel in Rust", "Build a search engine for the whole web"])
def test_a_few_words_can_ask_for_a_great_deal(judge, text):
    assert judge(text).complexity in ("COMPLEX", "VERY_COMPLEX")


def test_an_ordinary_request_is_encoded_once(engine, judge, monkeypatch):
    encoded, encode = [], engine.trained.encoder.encode
    monkeypatch.setattr(engine.trained.encoder, "encode", lambda text: encoded.append(text) or encode(text))
    judge(ROUTINE)
    assert encoded == [ROUTINE]
