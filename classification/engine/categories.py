"""Choosing a category: scoring the whole request and each of its asks, then breaking ties."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from classification.engine.learned.budget import Budget
from classification.engine.learned.model import Model
from classification.engine.learned.samples import MOST_WORDS, CategoryCues, at_both_ends
from classification.engine.policy.definition import VAGUE
from classification.engine.policy.schema import Example, Policy
from classification.engine.reading.clauses import Clause
from classification.engine.terms import Json, Tier

MOST_JOBS = 4
MOST_WORDS_ENCODED_AGAIN = 40
MOST_CANDIDATES = 4
MOST_TAGS = 3
JOB_IS_CLEAR = 0.45
JOBS_ARE_CLOSE = 0.2
# In a request for several things, a category's own verb and keyword earn it a tag but never the lead.
NAMED_SCORE = 0.55
TOPIC_WEIGHT, USUAL_WEIGHT = 0.5, 0.3


@dataclass(frozen=True)
class Guess:
    """What one tier's model makes of some clauses."""

    probabilities: dict[str, float]
    vagueness: float
    nearest: list[tuple[Example, float]] = field(default_factory=list)
    is_sound: bool = True

    @property
    def best(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def probability(self) -> float:
        return self.probabilities[self.best]


@dataclass(frozen=True)
class Job:
    clause: Clause
    category: str
    probability: float


@dataclass(frozen=True)
class Tie:
    tied: tuple[str, ...]
    step: str
    winner: str | None

    def explain(self) -> Json:
        return {"tied": list(self.tied), "step": self.step, "winner": self.winner}


@dataclass(frozen=True)
class Choice:
    tier: Tier
    whole: Guess
    category: str
    probability: float
    scores: dict[str, float]
    """Best first."""
    tags: tuple[str, ...]
    jobs: list[Job]
    """The separate asks, where they fall into more than one category."""
    tie: Tie | None
    is_named: bool
    """One of the category's own keywords or verbs is in the request."""
    follows_reviewer: bool = False

    def settled_as(self, category: str, *, tie: Tie | None) -> "Choice":
        """With a person's word in place of the model's guess."""
        ruled_out = (category, *(tie.tied if tie else ()))
        scores = {category: 1.0} | {name: score for name, score in self.scores.items() if name != category}
        tags = tuple(tag for tag in self.tags if tag not in ruled_out)
        return replace(
            self, category=category, probability=1.0, scores=scores, tags=tags, jobs=[], tie=tie, is_named=True
        )

    @property
    def candidates(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.category, *self.scores]))[:MOST_CANDIDATES]

    @property
    def tie_stands(self) -> bool:
        return self.tie is not None and self.tie.winner is None


class Categoriser:
    def __init__(self, policy: Policy, cues: CategoryCues, model: Model, examples: Sequence[Example]) -> None:
        self.policy, self.cues, self.model, self.examples = policy, cues, model, examples

    def choose(self, clauses: Sequence[Clause], asks: Sequence[Clause], tier: Tier, budget: Budget) -> Choice:
        """`asks` are the clauses that could each stand alone as a request."""
        whole = self.guess(clauses, tier, budget)
        jobs = self._jobs(asks[:MOST_JOBS], tier, budget) if len(asks) > 1 else []
        scores = dict(whole.probabilities)
        if jobs:
            scores |= {job.category: job.probability for job in sorted(jobs, key=lambda job: job.probability)}

        read = at_both_ends([clause for clause in clauses if clause.asks] or clauses, 8)
        found = (self.cues.keywords.find(clause.words[:MOST_WORDS], overlapping=True) for clause in read)
        keywords = Counter(name for hit in {h.phrase: h for hits in found for h in hits}.values() for name in hit.tags)
        verbs = [self.cues.verb_categories(clause) for clause in read]

        tie = self._tie(scores, jobs, keywords, verbs)
        category = (tie and tie.winner) or max(scores, key=scores.__getitem__)
        # A category cannot be right about a message that is no request yet.
        probability = round(scores[category] * (1 - whole.vagueness), 4)
        if len(asks) > 1:
            for name in keywords.keys() & frozenset[str]().union(*verbs):
                scores[name] = max(scores[name], min(NAMED_SCORE, probability))
        ranked = dict(sorted(scores.items(), key=lambda item: -item[1]))
        tags = [name for name in ranked if name != category and ranked[name] > self.policy.thresholds.secondary_tag]
        is_named = category in keywords or any(category in names for names in verbs)
        return Choice(tier, whole, category, probability, ranked, tuple(tags[:MOST_TAGS]), jobs, tie, is_named)

    def guess(self, clauses: Sequence[Clause], tier: Tier, budget: Budget) -> Guess:
        sample = budget.once(self.cues.sample, tuple(clauses))
        nearest: list[tuple[Example, float]] = []
        if tier is Tier.SEMANTIC:
            shares, closest = self.model.by_meaning(sample, budget.encode(sample.text))
            nearest = [(self.examples[position], similarity) for position, similarity in closest]
            familiarity = self._familiarity(nearest[0][1])
        else:
            shares, familiarity = budget.once(self.model.by_words, sample), 1.0
        is_sound = bool(np.isfinite(shares).all())
        by_label = dict(
            zip(self.model.labels, shares.tolist() if is_sound else [1 / len(shares)] * len(shares), strict=True)
        )
        # Being vague is no rival to the categories: "help with the database" still has likelier and unlikelier ones.
        vagueness = by_label.pop(VAGUE, 0.0)
        scale = familiarity / (sum(by_label.values()) or 1)
        probabilities = {name: round(by_label[name] * scale, 4) for name in self.policy.categories}
        return Guess(probabilities, vagueness, nearest, is_sound)

    def by_topic(self, choice: Choice, tokens: Sequence[str]) -> Choice:
        """With no action to go by, the model's guess counts for less than the topic and what people usually mean."""
        topics = self.cues.keywords.tags(list(tokens))
        weights = {
            name: score + TOPIC_WEIGHT * (name in topics) + USUAL_WEIGHT * (name in self.policy.usual_when_vague)
            for name, score in choice.scores.items()
        }
        total = sum(weights.values()) or 1
        scores = {name: round(weights[name] / total, 4) for name in sorted(weights, key=lambda name: -weights[name])}
        category = next(iter(scores))
        return replace(choice, category=category, probability=scores[category], scores=scores, tags=(), tie=None)

    def _familiarity(self, similarity: float) -> float:
        """A classifier picks some class for any text. Only nearness to an example says that one really fits."""
        low, high = self.policy.model.unfamiliar_below, self.policy.model.familiar_from
        return min(max((similarity - low) / (high - low), 0.0), 1.0)

    def _jobs(self, asks: Sequence[Clause], tier: Tier, budget: Budget) -> list[Job]:
        guesses = [self.guess([ask], Tier.RULES, budget) for ask in asks]
        is_brief = sum(len(ask.words) for ask in asks) <= MOST_WORDS_ENCODED_AGAIN
        if tier is Tier.SEMANTIC and is_brief and len({guess.best for guess in guesses}) > 1:
            guesses = [self.guess([ask], tier, budget) for ask in asks]
        jobs = [
            Job(ask, g.best, g.probability)
            for ask, g in zip(asks, guesses, strict=True)
            if g.probability >= JOB_IS_CLEAR
        ]
        return jobs if len({job.category for job in jobs}) > 1 else []

    def _tie(
        self, scores: dict[str, float], jobs: list[Job], keywords: Counter[str], verbs: list[frozenset[str]]
    ) -> Tie | None:
        for position, job in enumerate(jobs[1:]):
            if job.clause.joiner == "or" and job.category != jobs[position].category:
                return Tie((jobs[position].category, job.category), "offered_as_alternatives", None)

        best = max(scores.values())
        margin = JOBS_ARE_CLOSE if jobs else self.policy.thresholds.tie_margin
        tied = tuple(
            sorted((n for n in scores if best - scores[n] <= margin and scores[n] > best / 2), key=lambda n: -scores[n])
        )
        if len(tied) < 2:
            return None
        first_verb = {name: next((i for i, names in enumerate(verbs) if name in names), len(verbs)) for name in tied}
        steps = {
            "keyword_count": {name: keywords[name] for name in tied},
            "first_action_verb": {name: -first_verb[name] for name in tied},
            "priority": {name: self.policy.categories[name].priority for name in tied},
        }
        left = list(tied)
        for step, merit in steps.items():
            most = max(merit[name] for name in left)
            left = [name for name in left if merit[name] == most]
            if len(left) == 1:
                return Tie(tied, step, left[0])
        return Tie(tuple(left), "equal_priority", None)
