"""A text with its risk terms marked, and how each clause frames what it mentions."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from classification.engine.learned.samples import DISCUSSES, RiskCues
from classification.engine.policy.schema import Policy
from classification.engine.reading.clauses import Clause, Reading, Role
from classification.engine.reading.lexicon import Hit

PRODUCTION, SANDBOX, REGENERABLE, ARTIFACT = "production", "sandbox", "regenerable", "artifact"
EVERYTHING = "everything"

Terms = frozenset[str]


def union(groups: Iterable[Terms]) -> Terms:
    return frozenset([term for group in groups for term in group])


@dataclass(frozen=True)
class Scene:
    reading: Reading
    hits: list[list[Hit]]
    endorsed: bool
    """The requester said to go ahead with this text, so what it merely describes is asked for too."""
    discussed: bool
    """It asks about something pasted, such as "review this", so what is pasted is not to be run."""

    @cached_property
    def clause_terms(self) -> list[Terms]:
        """What a prohibition names is not what the request acts on."""
        nothing: Terms = frozenset()
        return [
            union(hit.tags for hit in hits) if hits and clause.role is not Role.CONSTRAINT else nothing
            for clause, hits in zip(self.reading.clauses, self.hits, strict=True)
        ]

    @cached_property
    def terms(self) -> Terms:
        return union(self.clause_terms)


class Stage:
    def __init__(self, policy: Policy, cues: RiskCues) -> None:
        self.language, self.vocabulary, self.cues = policy.language, policy.risk, cues

    def scene(self, reading: Reading, *, endorsed: bool = False) -> Scene:
        pointing = (ask for ask in reading.asks if not self.vocabulary.pointers.isdisjoint(ask.words))
        discussed = not endorsed and any(DISCUSSES in self.frame(ask) for ask in pointing)
        hits = [[hit for hit in self.cues.terms.find(c.words) if self._counts(hit, c.words)] for c in reading.clauses]
        return Scene(reading, hits, endorsed, discussed)

    def frame(self, clause: Clause) -> frozenset[str]:
        """Whether the clause only describes or discusses what it mentions."""
        if clause.role is Role.QUESTION and clause.words[clause.head] in self.language.question_words:
            return frozenset({DISCUSSES})
        hit = self.cues.frames.at(clause.words, clause.head) if clause.role is Role.ASK else None
        if hit is None:
            return frozenset()
        # "Make sure that…" opens like "make a…", and "comment out" like "comment on", but they ask for a deed.
        action = self.cues.actions.at(clause.words, clause.head)
        is_deed = self.cues.obligations.at(clause.words, clause.head) or (action and action.end > hit.end)
        return frozenset() if is_deed else hit.tags

    def is_negated(self, tokens: list[str], index: int, *, reach: int = 3) -> bool:
        for word in reversed(tokens[max(index - reach, 0) : index]):
            if word in self.language.joiners:
                return False
            if word in self.language.negations:
                return True
        return False

    def _counts(self, hit: Hit, tokens: list[str]) -> bool:
        """Only an environment can be ruled out: "not production" names none, but "no backups" still names backups."""
        if SANDBOX in hit.tags:
            lead_up = [
                word for word in tokens[max(hit.start - 2, 0) : hit.start] if word not in self.language.determiners
            ]
            if not self.vocabulary.source_prepositions.isdisjoint(lead_up[-1:]):
                return False
        return hit.tags.isdisjoint((PRODUCTION, SANDBOX)) or not self.is_negated(tokens, hit.start, reach=2)
