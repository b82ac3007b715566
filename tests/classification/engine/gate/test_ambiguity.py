from dataclasses import replace

import pytest

from classification.engine.gate import reporting, targets
from classification.engine.gate.targets import Target
from classification.engine.gate.validator import violations
from classification.engine.terms import Clarity
from classification.engine.verdict import AmbiguityReport, Request, Turn
from tests.support.requests import ROUTINE

SHOP = (
    Target("billing", "Invoices, charges and payment methods", ("Why was my card charged twice?",)),
    Target("shipping", "Delivery dates and parcel tracking"),
    Target("returns", "Sending an item back or exchanging it"),
)


@pytest.fixture
def report_on(engine):
    def report_on(text, *history, threshold=0.0, targets=()):
        request = Request(text, history=tuple(Turn("user", content) for content in history))
        ambiguity, broken = engine.check_ambiguity(request, targets=targets, threshold=threshold)
        assert broken == []
        return ambiguity

    return report_on


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Switch on compression and switch off debug logging in the Caddy config", "CLEAR"),
        ("Allow port 443 and block port 23 on the dev VM", "CLEAR"),
        ("Refactor the tax module without changing its public interface", "CLEAR"),
        ("Upgrade httpx to the latest release, but don't change any other package", "CLEAR"),
        ("Create an index", "UNDERSPECIFIED"),
        ("The retry helper is a mess. Simplify it.", "CLEAR"),
        ("Translate the FAQ into Dutch and schedule a retro for the mobile team", "MULTI_INTENT"),
        ("Translate the onboarding checklist", "UNDERSPECIFIED"),
        ("Email Carla", "UNDERSPECIFIED"),
        ("the staging cluster", "UNDERSPECIFIED"),
        ("Enable tracing on the gateway and disable it", "CONTRADICTORY"),
        ("Rename the config folder to settings, but it mustn't be renamed", "CONTRADICTORY"),
        ("Write a summary of at most 50 words and at least 200 words", "CONTRADICTORY"),
        ("Sort them by date", "AMBIGUOUS_REFERENCE"),
        ("Add the same thing to the other page", "AMBIGUOUS_REFERENCE"),
    ],
)
def test_each_kind_is_told_apart(report_on, text, verdict):
    assert report_on(text).classification == verdict


def test_history_resolves_a_pronoun_or_supplies_its_candidates(report_on):
    assert report_on("Refactor it", "Which file is the messiest?", "That is orders.py.").classification == "CLEAR"
    found = report_on("Refactor it", "Which files are the messiest?", "orders.py and stock.py.")
    assert found.ambiguous_references[0].candidates == ("orders.py", "stock.py")
    assert found.clarification_question == "Does “it” mean “orders.py” or “stock.py”?"


@pytest.mark.parametrize("text", ["Install the faster one", "Install the one that streams XML"])
def test_a_description_picks_from_a_list(report_on, text):
    assert not report_on(text, "Which parsers could we use?", "lxml and xmltodict.").ambiguous_references


def test_a_clear_message_can_be_dangerous(report_on):
    found = report_on("Deploy the search service to production")
    assert (found.classification, found.routing_target, found.risk_level) == ("CLEAR", "DEPLOYMENT", "HIGH")


def test_under_the_threshold_a_clear_message_is_underspecified(report_on):
    confidence = report_on(ROUTINE).confidence
    assert report_on(ROUTINE, threshold=confidence).classification == "CLEAR"
    assert report_on(ROUTINE, threshold=confidence + 0.01).classification == "UNDERSPECIFIED"


def test_a_message_for_no_offered_target_is_out_of_scope(report_on):
    found = report_on(ROUTINE, targets=("PLANNING", "RESEARCH"))
    assert (found.classification, found.out_of_scope, found.routing_target) == ("UNDERSPECIFIED", True, None)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("My parcel still hasn't arrived, where is it?", "shipping"),
        ("Can I get a copy of last month's invoice?", "billing"),
        ("I'd like to send these boots back", "returns"),
        ("Who composed the Brandenburg concertos?", None),
    ],
)
def test_ad_hoc_targets_need_only_a_description(report_on, text, target):
    found = report_on(text, targets=SHOP, threshold=0.85)
    assert (found.routing_target, found.out_of_scope) == (target, target is None)


def test_policy_and_ad_hoc_targets_mix(report_on):
    targets = ("DEBUGGING", *SHOP)
    assert (
        report_on("The importer crashes with a KeyError, find the cause", targets=targets).routing_target == "DEBUGGING"
    )
    assert report_on("When will my parcel be delivered?", targets=targets).routing_target == "shipping"


CLEAR = AmbiguityReport(
    classification=Clarity.CLEAR, is_ambiguous=False, confidence=1, routing_target="a", detected_intents=("a",)
)
UNCLEAR = reporting.unsure("it", None, "is unclear")


@pytest.mark.parametrize(
    ("ambiguity", "complaint"),
    [
        (replace(CLEAR, routing_target="z"), "routing_target"),
        (replace(CLEAR, detected_intents=()), "at least one detected intent"),
        (replace(CLEAR, is_ambiguous=True), "is_ambiguous"),
        (replace(CLEAR, confidence=1.2), "confidence"),
        (replace(CLEAR, clarification_question="Why?"), "no clarification_question"),
        (replace(UNCLEAR, routing_target="a"), "must be null"),
        (replace(UNCLEAR, clarification_question="Which file? And when?"), "one question"),
        (replace(UNCLEAR, classification=Clarity.MULTI_INTENT), "two or more"),
        (replace(UNCLEAR, classification=Clarity.CONTRADICTORY), "contradiction"),
        (replace(UNCLEAR, classification=Clarity.AMBIGUOUS_REFERENCE), "reference"),
    ],
)
def test_the_validator_names_the_broken_rule(ambiguity, complaint):
    assert violations(CLEAR, ["a"]) == violations(UNCLEAR, ["a"]) == []
    assert complaint in " ".join(violations(ambiguity, ["a"]))


def test_an_assessment_that_fails_validation_becomes_underspecified(engine, monkeypatch):
    monkeypatch.setattr(reporting, "_first_report", lambda *arguments: CLEAR)
    ambiguity, broken = engine.check_ambiguity(Request(ROUTINE), threshold=0)
    assert ambiguity.classification == "UNDERSPECIFIED"
    assert broken


def test_long_targets_are_fitted_on_their_beginnings_and_short_ones_whole(engine, monkeypatch):
    monkeypatch.setattr(targets, "MOST_TEXT_BYTES", 600)
    wordy = Target("wine", "Grapes, vintages and cellars", ("Which rosé goes with fish? " * 35,) * 4)
    ambiguity, _ = engine.check_ambiguity(
        Request("Why was my card charged twice?"), targets=[*SHOP, wordy], threshold=0
    )
    assert ambiguity.routing_target == "billing"
    analyser, _ = targets.analyser_for(engine.analyser, engine.trained, (*SHOP, wordy))
    texts = [example.text for example in analyser.categoriser.model.examples]
    assert 590 < len("".join(texts).encode()) <= 600
    assert "shipping: Delivery dates and parcel tracking" in texts
