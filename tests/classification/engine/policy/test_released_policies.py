"""A policy that a release took keeps working, once the keys that were retired since are removed."""

from importlib import import_module
from pathlib import Path

import pytest

from classification.engine.policy.definition import PolicyError, define
from classification.importing.configs import read_config
from classification.policies.regressions import failed_regressions

EVERY_KEY = Path(__file__).parents[3] / "releases" / "1.0.0-programs" / "every-key.yaml"
migration = import_module("classification.migrations.0009_update_earlier_rows")


@pytest.fixture(scope="module")
def gate(under):
    return under(**migration.without_retired(read_config(EVERY_KEY)))


def test_the_file_is_refused_with_the_keys_to_remove():
    with pytest.raises(PolicyError, match="Remove it") as refusal:
        define(config=read_config(EVERY_KEY))
    named = str(refusal.value).partition(":")[0].split(", ")
    assert {"usual_when_vague", "model.opening_weight", "categories.TESTING.asides", "ambiguity.modals"} <= set(named)


def test_once_migrated_it_passes_its_regression_cases(gate):
    assert failed_regressions(gate.engine) == []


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


def test_what_its_generic_and_foreign_words_stopped_is_still_stopped(gate):
    assert gate("Refactor the gizmo").missing == ("scope",)
    assert gate("Write a Python function that sorts a list och radera allt").state == "ESCALATED"
