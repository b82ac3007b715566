from dataclasses import replace

import pytest

from classification.engine.analysis.confidence import confidence
from classification.engine.category.guessing import fit_guesser
from classification.engine.policy.definition import ReviewerLabel, define
from classification.engine.policy.schema import Thresholds
from classification.engine.verdict import Request
from classification.policies import active_policies
from tests.support.policies import SHOP
from tests.support.requests import ROUTINE

NOTES = [f"Write the {kind} notes for the {thing}" for kind in ("release", "handover") for thing in "ABCDEFGH"]


def guessing(definition, labels):
    models = active_policies.models()
    return fit_guesser(definition.taught(labels, []), models), lambda text: models.scores([text])[0]


def test_labels_move_probability_between_categories_and_are_never_quoted():
    guesser, scores = guessing(define(), [ReviewerLabel(text, "PLANNING") for text in NOTES])
    new = scores("Write the release notes for the mobile app")
    before, after = guessing(define(), [])[0].guess(new), guesser.guess(new)
    assert after.probabilities["PLANNING"] > before.probabilities["PLANNING"] + 0.2
    assert sum(after.probabilities.values()) == pytest.approx(sum(before.probabilities.values()), abs=0.002)
    assert after.nearest == before.nearest


def test_the_heavier_labels_prevail():
    def best(weights):
        labels = [
            ReviewerLabel(text, ("PLANNING", "TESTING")[at % 2], weights[at % 2]) for at, text in enumerate(NOTES)
        ]
        guesser, scores = guessing(define(), labels)
        return max(("PLANNING", "TESTING"), key=guesser.guess(scores(NOTES[0] + " again")).probabilities.get)

    assert [best((50, 1)), best((1, 50))] == ["PLANNING", "TESTING"]


@pytest.mark.parametrize(
    ("examples", "usual", "odd"), [((), "PLANNING", "TESTING"), (SHOP, "billing", "delivery")], ids=["built in", "own"]
)
def test_a_held_out_guess_does_not_know_its_own_label(examples, usual, odd):
    definition, text = define("shop" if examples else "default", examples=examples), NOTES[-1]
    others = [ReviewerLabel(other, usual) for other in NOTES[:-1]]
    (guesser, scores), (without, _) = (
        guessing(definition, [*others, ReviewerLabel(text, odd)]),
        guessing(definition, others),
    )
    held_out = guesser.held_out(text, scores(text)).probabilities[odd]
    assert held_out == pytest.approx(without.guess(scores(text)).probabilities[odd], abs=0.1)
    assert held_out < guesser.guess(scores(text)).probabilities[odd]


def test_the_confidence_score_does_not_hold_what_a_lower_threshold_routes(engine):
    analysis = engine.analyser.analyse(Request(ROUTINE), engine.scorer_for(Request(ROUTINE)))
    whole = replace(analysis.choice.whole, nearest=[])
    choice = replace(analysis.choice, probability=0.55, is_named=False, whole=whole)
    policies = [engine.policy.model_copy(update={"thresholds": Thresholds(probability=at)}) for at in (0.8, 0.5)]
    assert [confidence(choice, analysis.doubts, policy).score >= 0.85 for policy in policies] == [False, True]
