"""The rules' floors: levels that nothing learned, no LLM and no timeout can lower."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from classification.engine.policy.schema import CommandRule, Floor, Policy, Rule
from classification.engine.reading.clauses import Clause, Role
from classification.engine.reading.lexicon import Lexicon, as_either
from classification.engine.reading.text import shorten, words
from classification.engine.risk.acts import Act
from classification.engine.risk.scenes import PRODUCTION, REGENERABLE, SANDBOX, Scene, Stage, Terms
from classification.engine.terms import Risk

# A command may go on past its clause, as SQL does with WHERE on the next line.
LOOKAHEAD = 300


@dataclass(frozen=True)
class Finding:
    rule: Floor
    clause: Clause
    at: int
    """The word that set the rule off."""

    @property
    def floor(self) -> Risk:
        return self.rule.floor

    @property
    def evidence(self) -> str:
        # In a long clause, quote from near that word and not from a harmless beginning.
        clause = self.clause
        return clause.quote if self.at - clause.head < 8 else shorten(clause.text_from(self.at - 4))


class Floors:
    def __init__(self, policy: Policy, stage: Stage) -> None:
        self.stage = stage
        self._rules = sorted(policy.risk.rules, key=lambda rule: -rule.floor.floor)
        self._phrases = Lexicon({str(i): rule.phrases for i, rule in enumerate(self._rules)}, as_either)
        self._has_phrases = any(rule.phrases for rule in self._rules)
        self._commands = [(rule, re.compile(rule.pattern, re.I | re.M)) for rule in policy.risk.commands]
        self._programs = frozenset[str]().union(*(rule.programs for rule in policy.risk.commands))

    def of_act(self, act: Act) -> Finding | None:
        """The gravest rule that the act sets off."""
        return next((Finding(rule, act.clause, act.verb.start) for rule in self._rules if _covers(rule, act)), None)

    def of_scene(self, scene: Scene) -> Iterator[Finding]:
        """Commands, and the phrases that a house rule holds wherever they stand. Each rule is reported once."""
        commands, reported = list(self._commands), set[str]()
        for clause, terms in zip(scene.reading.clauses, scene.clause_terms, strict=True):
            if clause.role is Role.CONSTRAINT:
                continue
            for hit in self._phrases.find(clause.words) if self._has_phrases else ():
                for tag in sorted(hit.tags - reported):
                    if _holds(rule := self._rules[int(tag)], terms):
                        reported.add(tag)
                        yield Finding(rule, clause, hit.start)
            if programs := self._programs.intersection(clause.words):
                for command in [command for command in commands if not programs.isdisjoint(command[0].programs)]:
                    if finding := self._command_in(clause, scene, terms, *command):
                        commands.remove(command)
                        yield finding

    def _command_in(
        self, clause: Clause, scene: Scene, terms: Terms, rule: CommandRule, pattern: re.Pattern[str]
    ) -> Finding | None:
        # `cd envs/prod && terraform apply` names its environment in a clause of its own.
        if PRODUCTION in terms or (PRODUCTION in scene.terms and terms.isdisjoint((SANDBOX, REGENERABLE))):
            terms = (terms - {SANDBOX, REGENERABLE}) | {PRODUCTION}
        end = clause.start + len(clause.text)
        found = (
            pattern.search(scene.reading.source.text, clause.start, end + LOOKAHEAD) if _holds(rule, terms) else None
        )
        if not found or found.start() >= end:
            return None
        at = len(words(clause.text[: found.start() - clause.start]))
        return Finding(rule, clause, at) if self._would_run(clause, at, scene) else None

    def _would_run(self, clause: Clause, at: int, scene: Scene) -> bool:
        if scene.endorsed:
            return True
        if clause.asks:
            is_quoted_for_discussion = scene.discussed and clause.joiner == ":"
            return not is_quoted_for_discussion and (at <= clause.head or not self.stage.frame(clause))
        is_narrated = clause.role is Role.BACKGROUND and clause.words[clause.head] in self.stage.language.subjects
        return not scene.discussed and not (is_narrated and scene.reading.asks)


def _covers(rule: Rule, act: Act) -> bool:
    is_on_object = not (rule.needs_object and rule.with_) or not act.object_terms.isdisjoint(rule.with_[0])
    return not act.verb.tags.isdisjoint(rule.actions) and is_on_object and _holds(rule, act.terms)


def _holds(rule: Floor, terms: Terms) -> bool:
    return terms.isdisjoint(rule.unless) and all(not terms.isdisjoint(group) for group in rule.with_)
