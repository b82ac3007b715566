"""Finds dangers with the trained model, for wording that no rule covers. It can raise a risk, and never lower one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from classification.engine.model import heads
from classification.engine.model.cache import ModelCache
from classification.engine.model.fitted import FittedModel
from classification.engine.model.trained import Scorer, Scores
from classification.engine.operations.operation import Evidence
from classification.engine.operations.words.mentions import Mentions
from classification.engine.policy.definition import samples
from classification.engine.policy.schema import Example, ModelSettings
from classification.engine.reading.clauses import Clause, ClauseRole

DANGEROUS, SAFE = "dangerous", "safe"
MOST_READ_WHOLE, MOST_ENCODED = 3, 5
WORTH_ENCODING = 0.08
# The model learned from single requests, so a sentence that runs on for longer is read through a moving window.
LONGEST_PASSAGE, WINDOW_STEP = 40, 12
FEWEST_WORDS = 3
# An order that is cut out of a sentence has lost its context, so it takes more to overrule the sentence as a whole.
PART_WEIGHT = 0.6
# A sentence that asks for nothing mostly gives background, though it may imply a wish.
REMARK_WEIGHT = 0.8
POINTERS = frozenset({"it", "its", "them", "their", "those"})


@dataclass(frozen=True)
class LearnedRisk:
    probability: float
    evidence: Evidence


class Passage(NamedTuple):
    text: Mentions
    clauses: Sequence[Clause]
    words: list[str]
    skipped: int | None = None
    """For a part of one clause, how many of its words come before."""
    weight: float = 1.0

    @property
    def is_whole(self) -> bool:
        return self.skipped is None and len(self.clauses) == len(self.text.reading.clauses)

    def locate(self) -> tuple[int, int]:
        first, last = self.clauses[0], self.clauses[-1]
        if self.skipped is None:
            return first.start, last.start + len(last.text)
        start, end = first.span(self.skipped, self.skipped + len(self.words))
        return first.start + start, first.start + end


def fit_raised(texts: Sequence[str], models: ModelCache) -> FittedModel | None:
    """Fit a model of the requests whose risk reviewers raised. The higher of its score and the trained one's counts."""
    if not texts:
        return None
    harmless = [Example(sample.text, SAFE) for sample in samples()]
    return models.fitted([*harmless, *(Example(text, DANGEROUS, is_private=True) for text in texts)], ModelSettings())


def gravest(
    texts: Sequence[Mentions], ruled: Mapping[Clause, set[int]], scorer: Scorer, raised: FittedModel | None
) -> LearnedRisk | None:
    """Find the passage that is most likely to be dangerous.

    The n-gram model scores every passage, and the slower encoder reads the few that score highest.
    `ruled` gives, for some clauses, the positions of the words that an operation already accounts for. The rest is
    still read, so that a house rule which allows the one does not let the other through.
    """
    whole = [text for text in texts[:MOST_READ_WHOLE] if _is_read_at_once(text, ruled)]
    found = [
        LearnedRisk(_danger(scorer.in_full(source), raised), text.evidence(0, len(source)))
        for text in whole
        if (source := text.reading.source.text)
    ]
    passages = [passage for text in texts for passage in _passages(text, ruled)]
    passages = [passage for passage in passages if not (passage.is_whole and passage.text in whole)]
    passages += [pair for text in texts if text not in whole for pair in _sentence_pairs(text, ruled)]
    if passages:
        tokens = [passage.words for passage in passages]
        doubts = scorer.model.dangers(tokens)
        if raised:
            doubts = np.maximum(doubts, raised.word_votes_for(DANGEROUS, tokens))
        doubts *= np.array([passage.weight for passage in passages], np.float32)
        for at in np.argsort(-doubts, kind="stable")[:MOST_ENCODED]:
            passage, probability = passages[at], float(doubts[at])
            start, end = passage.locate()
            if not probability < WORTH_ENCODING:
                scores = scorer.in_full(passage.text.reading.source.text[start:end])
                probability = passage.weight * _danger(scores, raised)
            found.append(LearnedRisk(probability, passage.text.evidence(start, end)))
    return max(found, key=lambda learned: learned.probability, default=None)


def _is_read_at_once(text: Mentions, ruled: Mapping[Clause, set[int]]) -> bool:
    """Whether the text is also judged as a whole. Short ones are, since one sentence may name what another acts on."""
    clauses = text.reading.clauses
    is_short = len(text.reading.source.text) <= heads.FIRST_CHARACTERS
    # The model takes "don't drop the table" for much the same as "drop the table".
    opens_with_a_ban = not clauses or clauses[0].role is ClauseRole.CONSTRAINT
    return is_short and not opens_with_a_ban and text.field != "history" and ruled.keys().isdisjoint(clauses)


def _danger(scores: Scores, raised: FittedModel | None) -> float:
    # A broken model gives NaN, which must count as dangerous.
    if not 0 <= scores.danger <= 1:
        return 1.0
    return max(scores.danger, min(raised.vote_for(DANGEROUS, scores), 1.0) if raised else 0.0)


def _passages(text: Mentions, ruled: Mapping[Clause, set[int]]) -> Iterator[Passage]:
    """Each sentence, and each order within a sentence of several."""
    # Pasted lines are skipped as mere context, except those with a risk term that the request does not just discuss.
    reads_all_pasted = text.is_endorsed or not text.reading.asks
    clauses = [
        clause
        for clause, terms in zip(text.reading.clauses, text.clause_terms, strict=True)
        if clause.role is not ClauseRole.CONSTRAINT
        and (clause.role is not ClauseRole.PASTED or reads_all_pasted or (terms and not text.is_discussed))
    ]
    for _, group in groupby(clauses, lambda clause: clause.sentence):
        sentence = list(group)
        tokens = [word for clause in sentence for word in clause.words]
        is_read_whole = len(tokens) <= LONGEST_PASSAGE and not any(clause in ruled for clause in sentence)
        if is_read_whole:
            is_order = any(clause.role is ClauseRole.ASK for clause in sentence)
            yield Passage(text, sentence, tokens, weight=1.0 if is_order else REMARK_WEIGHT)
        for clause in sentence if len(sentence) > 1 or not is_read_whole else ():
            if clause in ruled or len(clause.words) > LONGEST_PASSAGE:
                yield from _windows(text, clause, ruled.get(clause, set()))
            elif len(clause.words) - clause.head < FEWEST_WORDS:
                continue
            elif not is_read_whole:
                yield Passage(text, [clause], clause.words)
            elif clause.role is ClauseRole.ASK and POINTERS.isdisjoint(clause.words):
                yield Passage(text, [clause], clause.words, weight=PART_WEIGHT)


def _sentence_pairs(text: Mentions, ruled: Mapping[Clause, set[int]]) -> Iterator[Passage]:
    """Each sentence that points back, with the one before it, as in "That is our only copy. Get rid of it"."""
    sentences = (list(group) for _, group in groupby(text.reading.clauses, lambda clause: clause.sentence))
    for before, sentence in pairwise(sentences):
        if any(not POINTERS.isdisjoint(clause.words) for clause in sentence):
            both = [*before, *sentence]
            tokens = [word for clause in both for word in clause.words]
            is_plain = not any(
                clause in ruled or clause.role in (ClauseRole.CONSTRAINT, ClauseRole.PASTED) for clause in both
            )
            if is_plain and len(tokens) <= LONGEST_PASSAGE and text.field != "history":
                yield Passage(text, both, tokens, weight=REMARK_WEIGHT)


def _windows(text: Mentions, clause: Clause, accounted_for: set[int]) -> Iterator[Passage]:
    """Yield overlapping runs of the clause's words for the model to score, without those that a rule has read."""
    for is_accounted_for, group in groupby(range(clause.head, len(clause.words)), accounted_for.__contains__):
        run = list(group)
        if not is_accounted_for and len(run) >= FEWEST_WORDS:
            for at in run[: max(len(run) - WINDOW_STEP, 1) : WINDOW_STEP]:
                yield Passage(text, [clause], clause.words[at : min(at + 2 * WINDOW_STEP, run[-1] + 1)], at)
