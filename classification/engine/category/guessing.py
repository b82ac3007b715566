"""One tier's probability for each category: its model's, with the policy's examples and the reviewers' labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from classification.engine.arrays import Arrays, Floats
from classification.engine.model.cache import ModelCache
from classification.engine.model.correction import corrected
from classification.engine.model.fitted import FittedModel
from classification.engine.model.trained import Scores
from classification.engine.policy.definition import Definition, ReviewerLabel
from classification.engine.policy.schema import Example, Policy


@dataclass(frozen=True)
class Guess:
    """What the models make of one text."""

    probabilities: dict[str, float]
    nearest: list[tuple[Example, float]]
    is_sound: bool
    """False if a model gave something other than numbers."""

    @property
    def best(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def probability(self) -> float:
        return self.probabilities[self.best]


@dataclass(frozen=True)
class Guesser:
    policy: Policy
    model: FittedModel
    version: str
    correction: Arrays | None = None
    rows: dict[str, int] = field(default_factory=dict)
    """Each learned label's place, by its text: in the correction if there is one, else among the model's examples."""

    def guess(self, scores: Scores) -> Guess:
        return self._guess(scores, None)

    def held_out(self, text: str, scores: Scores) -> Guess:
        """The guess for a labelled text, as it would be had that label not been learned."""
        return self._guess(scores, self.rows.get(text))

    def _guess(self, scores: Scores, row: int | None) -> Guess:
        by_label, nearest = self.model.classify(scores, without=None if self.correction else row)
        is_sound = all(map(math.isfinite, by_label.values()))
        chances = np.array([by_label[name] for name in self.policy.categories]) * self._familiarity(nearest)
        if not is_sound:
            chances[:] = 1 / len(by_label)
        elif self.correction and (meaning := _meaning(scores)).shape == self.correction["centre"].shape:
            # Labels only move probability between categories. The chance that none fits stays as it is.
            shares = corrected(self.correction, _shares(chances), meaning)
            chances = chances.sum() * (shares if row is None else self.correction["held_out"][row])
        rounded = (round(chance, 4) for chance in chances.tolist())
        return Guess(dict(zip(self.policy.categories, rounded, strict=True)), nearest, is_sound)

    def _familiarity(self, nearest: list[tuple[Example, float]]) -> float:
        """How like an example the text is, from 0 to 1. A classifier picks some class for any text, however unlike."""
        low, high = self.policy.model.unfamiliar_below, self.policy.model.familiar_from
        return min(max((nearest[0][1] - low) / (high - low), 0.0), 1.0) if nearest else 1.0


def fit_guesser(definition: Definition, models: ModelCache, *, quotes_samples: bool = True) -> Guesser:
    """Fit a Guesser to a policy's examples and its reviewers' labels.

    Labels correct the built-in categories' trained model. A policy with only its own gets them as more examples.
    """
    policy, own, labels = definition.policy, definition.examples, definition.labels
    if not definition.has_built_in_categories:
        examples = [*own, *(Example(label.text, label.category, is_private=True) for label in labels)]
        model = models.fitted(examples, policy.model)
        return Guesser(policy, model, model.version, rows=_rows(labels, start=len(own)))

    model = models.fitted(own, policy.model, corrects=True, quotes_samples=quotes_samples)
    untaught = Guesser(policy, model, model.version)
    if not labels:
        return untaught
    scored = models.scores([label.text for label in labels])
    correction, version = models.correction(
        shares=_shares(np.array([list(untaught.guess(scores).probabilities.values()) for scores in scored])),
        meanings=np.array([_meaning(scores) for scores in scored]),
        answers=np.array([list(policy.categories).index(label.category) for label in labels]),
        weights=np.array([label.weight for label in labels]),
    )
    return replace(untaught, version=version, correction=correction, rows=_rows(labels))


def _rows(labels: Sequence[ReviewerLabel], start: int = 0) -> dict[str, int]:
    return {label.text: row for row, label in enumerate(labels, start)}


def _shares(chances: np.ndarray) -> Floats:
    """Scale the categories' chances to sum to one, which gives their probabilities if some category fits."""
    shares: Floats = (chances / np.maximum(chances.sum(axis=-1, keepdims=True), 1e-9)).astype(np.float32)
    return shares


def _meaning(scores: Scores) -> Floats:
    """The text's sentence vector, which is empty if the encoder did not read it."""
    return np.zeros(0, np.float32) if scores.meaning is None else scores.meaning
