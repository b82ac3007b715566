"""Suggests a house rule from stored tool calls: an `allow` for needless holds, or a `hold` for a missed danger.

It only writes text. An admin chooses the cases, may edit the result, and activates it.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from classification.audit.entries import sha256
from classification.engine.operations.invocations import name_of
from classification.engine.operations.operation import Effect
from classification.engine.policy.conditions import literal
from classification.engine.policy.definition import DEFAULT
from classification.engine.risk.report import RiskReport
from classification.engine.terms import Reason, State
from classification.engine.verdict import Request
from classification.intake.new_rounds import request_of
from classification.models import Classification, DecidedBy
from classification.policies.active_policies import engine_for
from classification.privacy import stored_calls
from review.learning import rule_cases
from review.learning.rule_cases import AMOUNT, RuleCase


@dataclass(frozen=True)
class Sighting:
    """One operation of one stored call."""

    call: Classification
    size: float
    commands: frozenset[tuple[str, str]]
    """The program and subcommand of everything in the call."""
    is_only_case: bool = True

    @property
    def is_approved(self) -> bool:
        return self.call.decided_by == DecidedBy.REVIEWER and self.call.outcome_state == State.CLASSIFIED

    @property
    def is_denied(self) -> bool:
        return self.call.decided_by == DecidedBy.REVIEWER and self.call.outcome_state == State.REJECTED


@dataclass
class Candidate:
    """A case that the rule could cover, and where it was seen."""

    case: RuleCase
    sightings: list[Sighting] = field(default_factory=list)

    @cached_property
    def key(self) -> str:
        return sha256(repr(self.case.conditions))[:16]

    @property
    def calls(self) -> set[Classification]:
        return {each.call for each in self.sightings}

    @property
    def approved(self) -> int:
        return len({each.call for each in self.sightings if each.is_approved})

    @property
    def denied(self) -> int:
        return len({each.call for each in self.sightings if each.is_denied})

    @property
    def basis(self) -> list[Sighting]:
        """The sightings that set the rule's limits: the approved ones, or else the plainest that nobody denied."""
        approved = [each for each in self.sightings if each.is_approved]
        undenied = [each for each in self.sightings if not each.is_denied]
        return approved or [each for each in undenied if each.is_only_case] or undenied or self.sightings

    @property
    def limit(self) -> float:
        return max(each.size for each in self.basis)

    @property
    def has_denial_within_limit(self) -> bool:
        return any(each.is_denied and (not self.case.measure or each.size <= self.limit) for each in self.sightings)

    @property
    def condition(self) -> str:
        limits = [f"{self.case.measure} <= {literal(self.limit)}"] if self.case.measure else []
        return "\n  && ".join([*self.case.conditions, *limits])

    @property
    def meaning(self) -> str:
        if self.case.measure == AMOUNT:
            return f"{self.case.meaning}, of up to {self.limit:,} each"
        how_many = "one" if self.limit == 1 else f"up to {self.limit}"
        return f"{self.case.meaning}, {how_many} at a time" if self.case.measure else self.case.meaning


@dataclass(frozen=True)
class Suggestion:
    then: Literal["allow", "hold"]
    policy: str
    candidates: list[Candidate]
    """The most frequent first."""
    preferred: list[str]
    """The keys of the candidates to start with."""
    uncovered: list[Classification]
    """Calls with an operation that has no case."""

    def condition_for(self, keys: Collection[str]) -> str:
        """Write the condition that covers these candidates, or "" for none."""
        if not (chosen := self._chosen(keys)):
            return ""
        cases = "\n|| ".join(f"({candidate.condition})" for candidate in chosen)
        if self.then == "hold":
            return cases
        parts = [f"client in {literal(_clients(chosen))}", f"({cases})" if len(chosen) > 1 else cases]
        if commands := _commands(chosen):
            parts.append(f"operations.all(other, [other.program, other.subcommand] in {literal(commands)})")
        parts.append(f"tool.arguments.all(name, name in {literal(_argument_names(chosen))})")
        return "\n&& ".join(parts)

    def meaning_of(self, keys: Collection[str]) -> list[str]:
        """Say in sentences what `condition_for` gives."""
        if not (chosen := self._chosen(keys)):
            return []
        if self.then == "hold":
            return [*(f"Holds {each.meaning}." for each in chosen), "It applies to every client, under every policy."]
        sentences = [f"Lets through {each.meaning}." for each in chosen]
        sentences.append(
            f"It applies only to the client {' or '.join(_clients(chosen))}, at the risk that these calls had."
        )
        if commands := [f"`{' '.join(command).strip()}`" for command in _commands(chosen) if command[0]]:
            sentences.append(f"The call may run no command but {', '.join(commands)}.")
        return [*sentences, "A new kind of argument, or anything else in the call that is risky, still holds it."]

    def _chosen(self, keys: Collection[str]) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.key in keys]


def could_start_from(round: Classification) -> bool:
    """Whether the round is a tool call that passed, or that its own risk held. No `allow` lifts any other hold."""
    is_held_for_risk = round.reason in (Reason.HIGH_RISK_LEVEL, Reason.CRITICAL_RISK_LEVEL)
    return bool(round.tool_call) and (round.state == State.CLASSIFIED or is_held_for_risk)


def to_allow(policy: str, held: Iterable[Classification], *, wanted: Classification | None = None) -> Suggestion:
    """Suggest an `allow` for held calls. It starts with the approved cases, and with those of the `wanted` call."""
    candidates: dict[RuleCase, Candidate] = {}
    uncovered = []
    for call in held:
        request, report = _read_again(call, policy)
        cases = [(case, rated) for rated in report.holding if (case := rule_cases.to_allow(rated, request))]
        if len(cases) < len(report.holding) or not cases:
            uncovered.append(call)
            continue
        commands = frozenset(name_of(rated.operation) for rated in report.operations)
        is_only_case = len({case for case, _ in cases}) == 1
        for case, rated in cases:
            sighting = Sighting(call, rule_cases.size_of(case, rated.operation), commands, is_only_case)
            candidates.setdefault(case, Candidate(case)).sightings.append(sighting)
    ranked = sorted(candidates.values(), key=lambda candidate: -len(candidate.calls))
    preferred = [
        each.key for each in ranked if (each.approved or wanted in each.calls) and not each.has_denial_within_limit
    ]
    return Suggestion("allow", policy, ranked, preferred, uncovered)


def to_hold(call: Classification) -> Suggestion:
    """Suggest a `hold` for a call that passed. It goes in `default`, because a danger is one for everybody."""
    request, report = _read_again(call, DEFAULT)
    cases = {case: rated for rated in report.operations if (case := rule_cases.to_hold(rated, request))}
    candidates = [Candidate(case, [Sighting(call, 0, frozenset())]) for case in cases]
    # What Sluice does not know is the likeliest to have been missed.
    unknown = [each for each in candidates if not cases[each.case].operation.is_known]
    changing = [each for each in candidates if cases[each.case].operation.effect is not Effect.READ]
    preferred = [each.key for each in (unknown or changing or candidates)[:1]]
    return Suggestion("hold", DEFAULT, candidates, preferred, [] if cases else [call])


def _read_again(call: Classification, policy: str) -> tuple[Request, RiskReport]:
    """Read the stored call afresh, since a result does not keep the parts of its commands."""
    engine, request = engine_for(policy), request_of(call, stored_calls.replayed(call))
    assert request.tool_call
    return request, engine.analyser.rater.of_call(request.tool_call, request, engine.cpu_seconds)[0]


def _clients(chosen: list[Candidate]) -> list[str]:
    return sorted({each.call.client.name for candidate in chosen for each in candidate.basis})


def _argument_names(chosen: list[Candidate]) -> list[str]:
    """The arguments that these calls had, and those that an agent adds at will. Another could name a different host."""
    calls = (each.call.tool_call or {} for candidate in chosen for each in candidate.basis)
    return sorted({"description", "timeout", *(name for call in calls for name in call["arguments"])})


def _commands(chosen: list[Candidate]) -> list[tuple[str, str]]:
    """The commands that were in these calls, or none if they had none at all."""
    commands = {command for candidate in chosen for each in candidate.basis for command in each.commands}
    return sorted(commands) if any(program for program, _ in commands) else []
