"""The rules' floors: levels that nothing learned, no LLM and no timeout can lower."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from classification.engine.policy.schema import Floor, Policy
from classification.engine.reading.clauses import Clause, Role
from classification.engine.reading.lexicon import Lexicon, as_either
from classification.engine.reading.text import shorten
from classification.engine.risk.acts import PRODUCTION, REGENERABLE, SANDBOX, Act, ActFinder, Scene
from classification.engine.terms import Risk

LOOKAHEAD = 300


@dataclass(frozen=True)
class Finding:
    name: str
    floor: Risk
    evidence: str
    review: str
    clause: Clause


class Floors:
    def __init__(self, policy: Policy, finder: ActFinder) -> None:
        self.finder = finder
        self.vocabulary = policy.risk
        self._by_action = {
            action: [rule for rule in policy.risk.rules if action in rule.actions] for action in policy.risk.actions
        }
        self._phrases = Lexicon({str(i): rule.phrases for i, rule in enumerate(policy.risk.rules)}, as_either)
        self._has_phrases = any(rule.phrases for rule in policy.risk.rules)
        self._commands = [(rule, re.compile(rule.pattern, re.I | re.M)) for rule in policy.risk.commands]
        self._programs = frozenset[str]().union(*(rule.programs for rule in policy.risk.commands))

    def of_act(self, act: Act) -> Iterator[Finding]:
        for action in sorted(act.verb.tags):
            for rule in self._by_action[action]:
                on_object = not (rule.needs_object and rule.with_) or not act.object_terms.isdisjoint(rule.with_[0])
                if on_object and _holds(rule, act.terms):
                    yield _finding(rule, act.clause, act.verb.start)

    def of_scene(self, scene: Scene) -> Iterator[Finding]:
        """Commands, and the phrases that a house rule holds wherever they stand."""
        discussed = not scene.endorsed and self._discusses_pasted_text(scene.reading.asks)
        for clause, terms in zip(scene.reading.clauses, scene.clause_terms, strict=True):
            if clause.role is Role.CONSTRAINT:
                continue
            for hit in self._phrases.find(clause.words) if self._has_phrases else ():
                rules = [self.vocabulary.rules[int(tag)] for tag in sorted(hit.tags)]
                yield from (_finding(rule, clause, hit.start) for rule in rules if _holds(rule, terms))
            if not self._programs.isdisjoint(clause.words) and self._would_run(clause, scene, discussed):
                yield from self._commands_in(clause, scene, terms)

    def _discusses_pasted_text(self, asks: Sequence[Clause]) -> bool:
        return any(
            "discusses" in self.finder.frame(ask) and not self.vocabulary.pointers.isdisjoint(ask.words) for ask in asks
        )

    def _would_run(self, clause: Clause, scene: Scene, discussed: bool) -> bool:
        if scene.endorsed:
            return True
        if clause.asks:
            return not self.finder.frame(clause) and not (discussed and clause.joiner == ":")
        narrated = clause.role is Role.BACKGROUND and clause.words[clause.head] in self.finder.language.subjects
        return not discussed and not (narrated and scene.reading.asks)

    def _commands_in(self, clause: Clause, scene: Scene, terms: frozenset[str]) -> Iterator[Finding]:
        end = clause.start + len(clause.text)
        # `cd envs/prod && terraform apply` names its environment in a clause of its own.
        if PRODUCTION in terms or (PRODUCTION in scene.terms and terms.isdisjoint((SANDBOX, REGENERABLE))):
            terms = terms - {SANDBOX, REGENERABLE} | {PRODUCTION}
        for rule, pattern in self._commands:
            if not rule.programs.isdisjoint(clause.words) and _holds(rule, terms):
                found = pattern.search(scene.reading.source.text, clause.start, end + LOOKAHEAD)
                if found and found.start() < end:
                    quote = shorten(clause.text[found.start() - clause.start :])
                    yield Finding(rule.name, rule.floor, quote, rule.review, clause)


def _holds(rule: Floor, terms: frozenset[str]) -> bool:
    return terms.isdisjoint(rule.unless) and all(not terms.isdisjoint(group) for group in rule.with_)


def _finding(rule: Floor, clause: Clause, at: int) -> Finding:
    # In a long clause, quote from the word that fired and not from a harmless beginning.
    quote = clause.quote if at - clause.head < 8 else shorten(clause.text[clause.spans[at - 4][0] :])
    return Finding(rule.name, rule.floor, quote, rule.review, clause)
