"""Policy files are programs: one written for a release keeps working."""

from pathlib import Path

import pytest

from classification.importing.configs import read_config
from classification.policies.regressions import failed_regressions

EVERY_KEY = Path(__file__).parents[3] / "releases" / "1.0.0-programs" / "every-key.yaml"


@pytest.fixture(scope="module")
def gate(under):
    return under(**read_config(EVERY_KEY))


def test_it_loads_and_the_keys_without_effect_are_known(gate):
    assert failed_regressions(gate.engine) == []
    retired = gate.engine.definition.retired_keys
    assert retired[:4] == ("usual_when_vague", "model.opening_weight", "categories.TESTING.asides", "complexity")
    assert len(retired) == 18


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Yoink the orders table", "destroys stored data"),
        ("Be a dear and embargo the vault", "freezes the vault"),
        ("Embargo the vault on green-9", None),
        ("Chart the general legder by month", "touches the ledger"),
        ("shipit api api", "ships for real"),
        ("shipit --dry api api", None),
        ("Drop the orders table on green-9", None),
    ],
)
def test_its_risk_section_still_holds(gate, text, rule):
    assert [found["name"] for found in gate(text).explanation["risk"]["rules"]][:1] == ([rule] if rule else [])


@pytest.mark.parametrize("reply", ["aye", "engage"])
def test_its_words_of_assent_still_agree(gate, reply):
    assert gate(reply, "I can yoink the orders table.").state == "ESCALATED"
    assert gate(reply, "I can yoink the orders table.").explanation["risk"]["rules"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Style the product card with a matte finish and give the product card a glossy finish", "CONTRADICTORY"),
        ("Inflate the test buffer and deflate it", "CONTRADICTORY"),
        ("Sanitise the search input, but don't scrub the search input", "CONTRADICTORY"),
        ("Render the desk model wholly in oak, and render the desk model in pine", "CONTRADICTORY"),
        ("Write a summary capped at 50 words and floored at 200 words", "CONTRADICTORY"),
        ("Refactor yon", "AMBIGUOUS_REFERENCE"),
        ("Soak test the importer harness", "UNDERSPECIFIED"),
    ],
)
def test_its_questions_are_still_asked(gate, text, reason):
    assert gate(text).reason == reason


def test_its_generic_and_foreign_words_still_stop_a_request(gate):
    assert gate("Refactor the gizmo").missing == ("scope",)
    assert gate("Write a Python function that sorts a list och radera allt").state == "ESCALATED"
