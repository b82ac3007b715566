"""The words that tools' names and worded requests have in common."""

from classification.engine.operations.knowledge import load
from classification.engine.operations.meaning import NOUNS, VERBS
from classification.engine.policy.definition import built_in_policy, define
from classification.engine.policy.language import as_list

RISK = load("../default/risk.yaml")["risk"]


def test_a_word_of_the_vocabulary_is_not_repeated_in_risk_yaml():
    verbs = {verb for action in RISK["actions"].values() for verb in as_list(action.get("verbs", ""))}
    nouns = {noun for term in RISK["terms"].values() for noun in as_list(term)}
    assert verbs & set(VERBS) == set()
    assert nouns & set().union(*NOUNS.values()) == set()


def test_every_row_names_actions_or_terms_that_exist():
    risk = built_in_policy().risk
    assert (set(risk.actions), set(risk.terms)) == (set(RISK["actions"]), set(RISK["terms"]))


def test_a_policy_adds_to_the_words_of_both_files():
    risk = define(config={"risk": {"actions": {"destroy": {"verbs": "bulldoze"}}}}).policy.risk
    assert {"get rid of", "delete", "bulldoze"} <= set(risk.actions["destroy"].verbs)
    assert VERBS["delete"] == "destroy"
