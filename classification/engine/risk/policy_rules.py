"""A policy's own `risk.rules` and `risk.commands`, which set floors as the built-in rules do."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from classification.engine.deadline import Deadline
from classification.engine.operations.operation import Effect, Environment, Operation, Wording
from classification.engine.operations.words.mentions import (
    PRODUCTION,
    REGENERABLE,
    SANDBOX,
    Located,
    Mentions,
    Terms,
    Vocabulary,
)
from classification.engine.policy.schema import Floor, Policy, WordRule
from classification.engine.reading.clauses import Clause, ClauseRole
from classification.engine.reading.lexicon import Lexicon, as_either
from classification.engine.reading.text import words
from classification.engine.risk.rules import Rule

# A command may go on past its clause, as SQL does with WHERE on the next line.
LOOKAHEAD = 300
# What a policy's rules call the effect of a command or tool.
ACTIONS = {
    Effect.WRITE: "alter",
    Effect.DELETE: "destroy",
    Effect.EXECUTE: "run",
    **{effect: effect.value for effect in (Effect.SEND, Effect.PAY, Effect.GRANT, Effect.EXPOSE, Effect.DISABLE)},
}
PLACES = {Environment.PRODUCTION: PRODUCTION, Environment.SANDBOX: SANDBOX}


class PolicyRules:
    def __init__(self, policy: Policy, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._rules = vocabulary, policy.risk.rules
        self._phrases = Lexicon({str(i): rule.phrases for i, rule in enumerate(self._rules)}, as_either)
        self._commands = [(rule, regex.compile(rule.pattern, regex.I | regex.M)) for rule in policy.risk.commands]
        # A long command can have thousands of operations, which come one after another.
        self._words_in = lru_cache(maxsize=1)(self._look_up)

    def _look_up(self, source: str) -> tuple[set[str], set[str], set[str]]:
        """The words of a command, the policy's terms among them, and the rules whose phrases are."""
        tokens = words(source)
        return set(tokens), self._vocabulary.terms.tags(tokens), self._phrases.tags(tokens)

    def of_operation(self, operation: Operation, deadline: Deadline) -> Iterator[Rule]:
        """The policy's rules that the operation sets off."""
        if operation.wording.actions:
            yield from (_as_rule(rule) for rule in self._rules if _covers(rule, operation.wording))
        elif self._rules or self._commands:
            source = operation.command or f"{operation.evidence.quote} {operation.target}"
            tokens, named, phrases = self._words_in(source)
            terms = frozenset([*named, PLACES.get(operation.environment, "")])
            wording = Wording(frozenset([ACTIONS.get(operation.effect, "")]), terms, terms)
            for index, rule in enumerate(self._rules):
                if _covers(rule, wording) or (str(index) in phrases and _terms_fit(rule, terms)):
                    yield _as_rule(rule)
            for command, pattern in self._commands:
                is_worth_trying = not command.programs.isdisjoint(tokens) and _terms_fit(command, terms)
                if is_worth_trying and deadline.search(pattern, source) is not None:
                    yield _as_rule(command)

    def of_text(self, text: Mentions, deadline: Deadline) -> Iterator[tuple[Located, Rule]]:
        """Phrases and commands that a policy holds wherever they stand, each as an operation of its own."""
        if not self._rules and not self._commands:
            return
        # Each rule is reported once.
        phrases, commands = {str(index) for index in range(len(self._rules))}, list(self._commands)
        for clause, terms in zip(text.reading.clauses, text.clause_terms, strict=True):
            for hit in self._phrases.find(clause.words) if clause.role is not ClauseRole.CONSTRAINT else ():
                for tag in sorted(hit.tags & phrases):
                    if _terms_fit(rule := self._rules[int(tag)], terms):
                        phrases.remove(tag)
                        yield _located(Effect.UNKNOWN, hit.phrase, text, clause, hit.start), _as_rule(rule)
            for command, pattern in [pair for pair in commands if not pair[0].programs.isdisjoint(clause.words)]:
                end = clause.start + len(clause.text)
                if not _terms_fit(command, _with_environment(terms, text)):
                    continue
                at = deadline.search(pattern, text.reading.source.text, clause.start, end + LOOKAHEAD)
                if at is not None and at < end:
                    word = min(len(words(clause.text[: at - clause.start])), len(clause.words) - 1)
                    if self._vocabulary.would_run(clause, word, text):
                        commands.remove((command, pattern))
                        yield _located(Effect.EXECUTE, clause.quote, text, clause, word), _as_rule(command)


def _with_environment(terms: Terms, text: Mentions) -> Terms:
    """The clause's terms, with production added if the text names it, as `cd envs/prod && terraform apply` does."""
    if PRODUCTION in terms or (PRODUCTION in text.terms and terms.isdisjoint((SANDBOX, REGENERABLE))):
        return (terms - {SANDBOX, REGENERABLE}) | {PRODUCTION}
    return terms


def _located(effect: Effect, target: str, text: Mentions, clause: Clause, word: int) -> Located:
    operation = Operation(effect=effect, target=target, evidence=text.evidence_from(clause, word))
    return Located(operation, clause, range(word, word + 1))


def _as_rule(floor: Floor) -> Rule:
    return Rule(floor.name, floor.floor, floor.review)


def _covers(rule: WordRule, wording: Wording) -> bool:
    is_on_object = not (rule.needs_object and rule.with_) or not wording.object_terms.isdisjoint(rule.with_[0])
    return not wording.actions.isdisjoint(rule.actions) and is_on_object and _terms_fit(rule, wording.terms)


def _terms_fit(rule: Floor, terms: Terms) -> bool:
    return terms.isdisjoint(rule.unless) and all(not terms.isdisjoint(group) for group in rule.with_)
