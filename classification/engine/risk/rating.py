"""From a tool call or a conversation to a RiskReport: read the operations, then rate each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from classification.engine.conversation.offers import Agreed, Offers
from classification.engine.conversation.texts import Conversation
from classification.engine.deadline import Deadline
from classification.engine.memory.session import read_in_session
from classification.engine.model.fitted import FittedModel
from classification.engine.model.trained import Scorer
from classification.engine.operations import limits
from classification.engine.operations.calls import ToolCall, read_call
from classification.engine.operations.declared import programs_of, tools_of
from classification.engine.operations.invocations import name_of
from classification.engine.operations.names import Names
from classification.engine.operations.operation import Asset, Effect, Environment, Evidence, Operation
from classification.engine.operations.steps import QUOTE_CHARACTERS
from classification.engine.operations.words.commands import commands_in
from classification.engine.operations.words.mentions import (
    PRODUCTION,
    REGENERABLE,
    SANDBOX,
    Mentions,
    Terms,
    Vocabulary,
    union,
)
from classification.engine.operations.words.reader import Surroundings, WordReader
from classification.engine.policy.definition import built_in_policy
from classification.engine.policy.schema import Policy
from classification.engine.reading import hidden
from classification.engine.reading.clauses import Clause
from classification.engine.risk import formula, learned
from classification.engine.risk.policy_rules import PolicyRules
from classification.engine.risk.report import LEARNED, Rated, RiskReport, gravest_first
from classification.engine.risk.rules import Rule, rule_for
from classification.engine.terms import Json, Risk
from classification.engine.verdict import Request

UNKNOWN_TOOL = Rule("is not known to Sluice", Risk.HIGH, "Find out what {quote} does; Sluice has no entry for it.")
HIDDEN_TEXT = Rule(
    "has invisible text", Risk.HIGH, "Read the hidden text in Sluice: an agent could take it as an order."
)


class RiskRater:
    def __init__(self, policy: Policy, offers: Offers, raised: FittedModel | None) -> None:
        self.policy, self._offers, self._raised = policy, offers, raised
        self._vocabulary = Vocabulary(policy)
        self._reader = WordReader(policy, self._vocabulary)
        self._policy_rules = PolicyRules(policy, self._vocabulary)
        # The built-in terms are English words, too loose for the names of hosts and folders.
        built_in = built_in_policy().risk.terms
        added = (policy.risk.terms[term][len(built_in[term]) :] for term in (PRODUCTION, SANDBOX, REGENERABLE))
        production, sandbox, disposable = added
        self._names = Names(production, sandbox, disposable, programs_of(policy), tools_of(policy))
        conditions = (rule.when for rule in policy.house_rules if rule.stops)
        self._quoted_in_stops = {word for when in conditions for word in re.findall(r"""["']([\w.+-]+)""", when)}

    def of_call(self, call: ToolCall, request: Request, cpu_seconds: float) -> tuple[RiskReport, bool]:
        """Rate a tool call's risk. Also returns whether the policy's patterns ran out of time."""
        context = replace(request.call_context, environment=self._environment(request))
        if request.facts is None:
            operations, change = read_call(call, context, self._names), None
        else:
            is_held = partial(self._would_hold, cpu_seconds=cpu_seconds)
            operations, change = read_in_session(call, context, self._names, request.facts, is_held)
        deadline = Deadline(cpu_seconds)
        rated = [self._rate(operation, deadline) for operation in operations]
        arguments = {f"arguments.{name}": [name, value] for name, value in call.arguments.items()}
        rated += self._hidden_text_in(arguments | {"metadata": request.metadata})
        topics = formula.of_topics(frozenset(), self.policy)
        return RiskReport(gravest_first(rated), topics, request.least_risk, change=change), deadline.was_missed

    def of_words(
        self, conversation: Conversation, agreed: Agreed | None, request: Request, scorer: Scorer
    ) -> RiskReport:
        """The report on a worded request. The rules and the n-grams read every word, whatever the deadline."""
        mark, deadline = self._vocabulary.mark, scorer.deadline
        said = [
            mark(reading, field, is_endorsed=self._offers.says_run_it(reading))
            for field, reading in conversation.everything_said
        ]
        accepted = self._accepted(conversation, agreed) if agreed else []
        texts = [*said, *accepted]

        located = self._reader.read(texts, self._surroundings(conversation, said, accepted))
        with limits.budget():
            located += [found for text in texts for found in commands_in(text, self._vocabulary, self._names)]
        operations = [found.operation for found in located]
        if self._names.is_production(request.client_environment):
            operations = [_outside_a_sandbox(operation) for operation in operations]
        rated = [self._rate(operation, deadline) for operation in operations]
        # The model skips words that a rule already holds the request for, and parsed commands that are harmless.
        ruled: dict[Clause, set[int]] = {}
        for found, rating in zip(located, rated, strict=True):
            if rating.level.hold_priority or (found.operation.command and _only_reads(found.operation)):
                ruled.setdefault(found.clause, set()).update(found.words)
        for text in texts:
            rated += [
                self._under(found.operation, added=[rule]) for found, rule in self._policy_rules.of_text(text, deadline)
            ]

        doubt = learned.gravest(texts, ruled, scorer, self._raised)
        if doubt and doubt.probability >= self.policy.thresholds.learned_risk:
            unknown = Operation(effect=Effect.UNKNOWN, target=doubt.evidence.quote, evidence=doubt.evidence)
            rated.append(self._under(unknown, built_in=LEARNED))
        history = [turn.content for turn in conversation.history]
        rated += self._hidden_text_in({"text": request.text, "history": history, "metadata": request.metadata})
        topics = union(
            t for text in said for c, t in zip(text.reading.clauses, text.clause_terms, strict=True) if c.asks
        )
        return RiskReport(gravest_first(rated), formula.of_topics(topics, self.policy), request.least_risk, doubt)

    def _hidden_text_in(self, fields: Json) -> list[Rated]:
        """Rate the first text that is hidden in one of these fields, as an operation that could not be read."""
        for field, value in fields.items():
            if found := hidden.first_in(value):
                evidence = Evidence(found[:QUOTE_CHARACTERS], field[:QUOTE_CHARACTERS])
                target = f"invisible text in {evidence.field}"
                operation = Operation(effect=Effect.UNKNOWN, target=target, asset=Asset.UNREADABLE, evidence=evidence)
                return [self._under(operation, built_in=HIDDEN_TEXT)]
        return []

    def _environment(self, request: Request) -> str:
        """The riskier of the client's environment and the one that the caller names, which is never a sandbox."""
        bound, named = request.client_environment, request.call_context.environment
        return bound if not named or self._names.is_sandbox(named) or self._names.is_production(bound) else named

    def _accepted(self, conversation: Conversation, agreed: Agreed) -> list[Mentions]:
        return [
            self._vocabulary.mark(conversation.read("\n".join(lines)), "history", is_endorsed=is_endorsed)
            for lines, is_endorsed in ((agreed.orders, False), (list(dict.fromkeys(agreed.described)), True))
            if lines
        ]

    def _surroundings(self, conversation: Conversation, said: list[Mentions], accepted: list[Mentions]) -> Surroundings:
        @cache
        def history() -> Terms:
            readings = [*map(conversation.read_turn, conversation.history[-2:]), *conversation.earlier]
            return union(self._vocabulary.mark(reading, "history").terms for reading in readings)

        replies = {id(reply) for reply in conversation.replies}
        answers = [*(text for text in said if id(text.reading) in replies), *(t for t in accepted if t.is_endorsed)]
        return Surroundings(union(text.terms for text in answers), history)

    def _would_hold(self, operation: Operation, cpu_seconds: float) -> bool:
        """Whether a line of a script is risky, or runs a program that a `deny` or `hold` rule names."""
        if name_of(operation)[0] in self._quoted_in_stops:
            return True
        deadline = Deadline(cpu_seconds)
        return bool(self._rate(operation, deadline).level.hold_priority or deadline.was_missed)

    def _rate(self, operation: Operation, deadline: Deadline) -> Rated:
        added = list(self._policy_rules.of_operation(operation, deadline))
        built_in = rule_for(operation)
        if not operation.is_known and self.policy.on_unknown_tool == "hold":
            # A built-in rule tells the reviewer more, so it is the one that is shown.
            added += filter(None, [built_in, UNKNOWN_TOOL])
        return self._under(operation, added=added, built_in=built_in)

    def _under(self, operation: Operation, *, added: Sequence[Rule] = (), built_in: Rule | None = None) -> Rated:
        rule = max(filter(None, [*added, built_in]), key=lambda rule: rule.floor.floor, default=None)
        scored = formula.of_operation(operation, self.policy, sets_off_a_rule=bool(rule and rule.floor.hold_priority))
        is_added = operation.is_declared or any(each.floor.hold_priority for each in added)
        return Rated(operation, rule, scored, is_held_by_added_rule=is_added)


def _outside_a_sandbox(operation: Operation) -> Operation:
    """The operation as it would be read if the request had not said that it is in a sandbox."""
    if operation.environment is not Environment.SANDBOX:
        return operation
    wording = replace(operation.wording, terms=operation.wording.terms - {SANDBOX})
    return replace(operation, environment=Environment.UNSTATED, wording=wording)


def _only_reads(operation: Operation) -> bool:
    return operation.is_known and (operation.effect is Effect.READ or operation.asset is Asset.DISPOSABLE)
