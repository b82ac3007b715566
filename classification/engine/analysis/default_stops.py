"""Making every other policy stop what `default` stops, by reading the request a second time as `default` would."""

from dataclasses import dataclass, replace
from functools import partial

from classification.engine.analysis.analyser import Analyser
from classification.engine.category.guessing import fit_guesser
from classification.engine.deadline import Deadline
from classification.engine.model.cache import ModelCache
from classification.engine.model.trained import Scorer
from classification.engine.policy.definition import DEFAULT, Definition, built_in_policy, define
from classification.engine.policy.loosening import loosened_ratings, rates_alike
from classification.engine.policy.schema import Policy
from classification.engine.risk import house_rules
from classification.engine.risk.house_rules import RuleInputs
from classification.engine.verdict import Request


@dataclass(frozen=True)
class DefaultStops:
    """Adds the risk holds of `default`, and its `deny` and `hold` rules, to what another policy found in a request."""

    default: Analyser
    built_in: Analyser | None
    """Reads as `default` would without the operator's additions. None if there are none."""
    cpu_seconds: float
    may_rate_lower: bool
    """The other policy loosens the built-in ratings, so only the operator's additions bind it."""

    def add_to(self, own: RuleInputs, request: Request, scorer: Scorer) -> RuleInputs:
        by_default = by_built_in = self._read(self.default, request, scorer)
        if self.built_in and by_default.risk.holding:
            by_built_in = self._read(self.built_in, request, scorer)
        return replace(
            own,
            risk=own.risk.with_holds_of(by_default.risk, built_in=by_built_in.risk, may_be_lower=self.may_rate_lower),
            timed_out=own.timed_out or by_default.timed_out,
            category_in_default=by_default.category,
            stops_in_default=partial(house_rules.stopping, self.default.policy, found=by_default, also_as=own.category),
        )

    def _read(self, analyser: Analyser, request: Request, scorer: Scorer) -> RuleInputs:
        """Read the request within a new CPU limit, reusing whatever the scorer has already encoded."""
        if request.tool_call:
            risk, timed_out = analyser.rater.of_call(request.tool_call, request, self.cpu_seconds)
            return RuleInputs(risk, timed_out=timed_out)
        scorer.deadline = Deadline.for_text(request.text, self.cpu_seconds)
        # A reviewer's category may be one that only the other policy has.
        precedent = request.precedent and replace(request.precedent, category=None)
        return analyser.analyse(replace(request, precedent=precedent), scorer).rule_inputs


def binding(policy: Policy, default: Analyser, built_in: Analyser | None, cpu_seconds: float) -> DefaultStops | None:
    """The stops of `default` that bind this policy, or None if a second reading could find nothing more."""
    has_stops = built_in or any(rule.stops for rule in default.policy.house_rules)
    if not has_stops and rates_alike(policy, default.policy):
        return None
    return DefaultStops(default, built_in, cpu_seconds, may_rate_lower=any(loosened_ratings(policy, default.policy)))


def built_in_analyser(definition: Definition, models: ModelCache) -> Analyser | None:
    """The built-in policy's analyser, if this is a `default` whose ratings an operator or reviewers have changed."""
    if definition.name != DEFAULT:
        return None
    if not definition.raised_risks and rates_alike(definition.policy, built_in_policy()):
        return None
    return Analyser(fit_guesser(define(), models), models.trained, None)
