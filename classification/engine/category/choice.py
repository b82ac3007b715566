"""Choosing a category: scoring the whole request and each of its asks, then breaking ties."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from classification.engine.category.cues import Cues
from classification.engine.category.guessing import Guess, Guesser
from classification.engine.conversation.subject import Subject
from classification.engine.model.trained import Scorer, TrainedModel
from classification.engine.reading.clauses import Clause, ClauseRole, at_both_ends
from classification.engine.reading.particulars import Particulars
from classification.engine.reading.text import words
from classification.engine.terms import Json, spoken
from classification.engine.verdict import Precedent

MOST_JOBS = 3
MOST_WORDS_ENCODED_AGAIN = 40
MOST_CANDIDATES = 4
MOST_TAGS = 3
JOB_IS_CLEAR = 0.45
WORDS_SUFFICE = 0.9


@dataclass(frozen=True)
class Job:
    quote: str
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
        """This choice with the category that a reviewer or the requester gave, in place of the model's guess."""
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
    """Chooses among a policy's categories. With `expert`, that model reads the text in place of the request's own."""

    def __init__(self, guesser: Guesser, particulars: Particulars, expert: TrainedModel | None = None) -> None:
        self.policy, self.model, self.guess = guesser.policy, guesser.model, guesser.guess
        self._particulars, self._expert = particulars, expert
        self.cues = Cues(self.policy.categories)

    def choose(self, subject: Subject, scorer: Scorer, precedent: Precedent | None) -> Choice:
        choice = self._by_model(subject, Scorer(self._expert, scorer.deadline) if self._expert else scorer)
        if precedent and precedent.category in choice.scores:
            return replace(choice.settled_as(str(precedent.category), tie=None), follows_reviewer=True)
        is_open = choice.tie or choice.probability < self.policy.thresholds.probability
        return self._as_picked(choice, subject.replies[-1]) if is_open and subject.replies else choice

    def _guess_part(self, text: str, scorer: Scorer) -> Guess:
        """The guess for one part of a request. To save time, it is encoded only if its n-grams leave doubt."""
        by_words = self.guess(scorer.by_words(text))
        return by_words if by_words.probability >= WORDS_SUFFICE else self.guess(scorer.in_full(text))

    def _by_model(self, subject: Subject, scorer: Scorer) -> Choice:
        read = scorer.in_full(subject.text)
        whole = self.guess(read)
        asks = self._separate_asks(subject.clauses)
        jobs = self._jobs(asks, scorer)
        asked = {job.category: job.probability for job in sorted(jobs.values(), key=lambda job: job.probability)}
        # However plain a side job is, it can at most draw level with what the request as a whole is about.
        most = max(whole.probability, asked.get(whole.best, 0))
        chances = whole.probabilities | {name: min(chance, most) for name, chance in asked.items()}
        chances[whole.best] = max(chances[whole.best], whole.probability)

        asking = at_both_ends([clause for clause in subject.clauses if clause.asks] or subject.clauses, 8)
        keywords = self.cues.keyword_counts(asking)
        verbs = [verb.tags for verb in map(self.cues.verb_of, asking) if verb]
        tie = _alternatives(jobs) or self._tie(chances, keywords, verbs)
        category = (tie and tie.winner) or max(chances, key=chances.__getitem__)

        # Work that the request only takes in scores no more than the work that it asks for.
        involves = read.involves if self.model.corrects else {}
        scores = {
            name: round(max(chance, involves.get(name, 0) * chances[category]), 4) for name, chance in chances.items()
        }
        ranked = dict(sorted(scores.items(), key=lambda item: -item[1]))
        tags = [name for name in ranked if name != category and ranked[name] > self.policy.thresholds.secondary_tag]
        is_named = category in keywords or any(category in names for names in verbs)
        return Choice(
            whole, category, chances[category], ranked, tuple(tags[:MOST_TAGS]), list(jobs.values()), tie, is_named
        )

    def _as_picked(self, choice: Choice, reply: Clause) -> Choice:
        """Settle on the candidate that the requester's reply names, if it names just one."""
        offered = choice.tie.tied if choice.tie else choice.candidates[:3]
        by_name = [name for name in choice.candidates if set(words(spoken(name))) <= set(reply.words)]
        picked = by_name if len(by_name) == 1 else [name for name in offered if name in self.cues.named_in(reply)]
        if len(picked) != 1 or reply.role is ClauseRole.CONSTRAINT:
            return choice
        return choice.settled_as(picked[0], tie=Tie(tuple(offered), "requester's answer", picked[0]))

    def _separate_asks(self, clauses: list[Clause]) -> list[Clause]:
        orders = [clause for clause in clauses if clause.role is ClauseRole.ASK and clause.verb]
        # The first order may take an "it" from the background, and "X it or Y it" offers two jobs.
        return [
            order
            for order in orders
            if self._particulars.is_a_job(order) or order.joiner == "or" or (order is orders[0] and "it" in order.words)
        ][:MOST_JOBS]

    def _jobs(self, asks: list[Clause], scorer: Scorer) -> dict[Clause, Job]:
        """Each ask's own category, where they differ. To save time, asks are encoded only if their n-grams disagree."""
        if len(asks) < 2 or sum(len(ask.words) for ask in asks) > MOST_WORDS_ENCODED_AGAIN:
            return {}
        if len({self.guess(scorer.by_words(ask.core)).best for ask in asks}) < 2:
            return {}
        guesses = {ask: self._guess_part(ask.core, scorer) for ask in asks}
        jobs = {
            ask: Job(ask.quote, g.best, g.probability) for ask, g in guesses.items() if g.probability >= JOB_IS_CLEAR
        }
        return jobs if len({job.category for job in jobs.values()}) > 1 else {}

    def _tie(self, chances: dict[str, float], keywords: Counter[str], verbs: list[frozenset[str]]) -> Tie | None:
        best = max(chances.values())
        close = (name for name, chance in chances.items() if best - chance <= self.policy.thresholds.tie_margin)
        tied = tuple(sorted((name for name in close if chances[name] > best / 2), key=lambda name: -chances[name]))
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


def _alternatives(jobs: dict[Clause, Job]) -> Tie | None:
    for (_, first), (clause, second) in pairwise(jobs.items()):
        if clause.joiner == "or" and first.category != second.category:
            return Tie((first.category, second.category), "offered_as_alternatives", None)
    return None
