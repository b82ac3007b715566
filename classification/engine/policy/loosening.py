"""Where a policy would let more risk through than `default` does. Such a policy serves only clients bound to it."""

from collections.abc import Collection, Iterator
from typing import Any

from classification.engine.policy.conditions import compiled, names_its_clients
from classification.engine.policy.definition import built_in_policy
from classification.engine.policy.schema import Policy

EXEMPTING_TERMS = ("sandbox", "regenerable", "neutral", "artifact", "about_storage")
# Additions to these keys of `risk` find more danger. Any other list there, or in `language`, can hide an order.
TIGHTENING = {"rules", "commands", "live_assets", "hosted", "obligations", "offers", "go_aheads", "assents"}


def loosened_keys(policy: Policy, default: Policy) -> list[str]:
    """The policy's keys that loosen something, such as `house_rules` or `risk.terms.sandbox`."""
    keys = ["house_rules"] if _allows_more(policy, default) else []
    if policy.llm_settles_unmatched and not default.llm_settles_unmatched:
        keys.append("llm_settles_unmatched")
    return [*keys, *loosened_ratings(policy, default)]


def loosened_ratings(policy: Policy, default: Policy) -> Iterator[str]:
    """The keys that could give a request a lower risk.

    A built-in value loosens nothing, even where `default` is stricter, because what `default` adds holds everywhere.
    """
    built_in = built_in_policy()
    bases = (built_in, default)
    if all(policy.thresholds.learned_risk > base.thresholds.learned_risk for base in bases):
        yield "thresholds.learned_risk"
    if all(policy.weights.risk != base.weights.risk for base in bases):
        yield "weights.risk"
    for term, points in policy.risk.sensitivity.items():
        if all(points < base.risk.sensitivity.get(term, 0) for base in bases):
            yield f"risk.sensitivity.{term}"
    for name in built_in.risk.actions:
        for factor in ("impact", "irreversibility", "operates"):
            own, *others = (getattr(each.risk.actions[name], factor) for each in (policy, *bases))
            if own < min(others):
                yield f"risk.actions.{name}.{factor}"
    # A table can call harmless what would have been held for its words, or for being unknown.
    if any(table != default.programs.get(name) for name, table in policy.programs.items()):
        yield "programs"
    if policy.tools not in ({}, default.tools):
        yield "tools"
    own_lists, built_in_lists, default_lists = map(_lists_that_exempt, (policy, *bases))
    for key, phrases in own_lists.items():
        if not {*phrases} <= {*built_in_lists[key], *default_lists[key]}:
            yield key


def rates_alike(policy: Policy, other: Policy) -> bool:
    """Whether the two have the same value for every key that a request's risk is read or scored by."""

    def keys(of: Policy) -> tuple[Any, ...]:
        tables = of.programs, of.tools, of.on_unknown_tool
        return of.risk, of.language.model_dump(), of.weights.risk, of.thresholds.learned_risk, tables

    return keys(policy) == keys(other)


def _allows_more(policy: Policy, default: Policy) -> bool:
    """Whether a client could gain an `allow` or a `confirm` by naming this policy.

    One that lists its clients was meant for them. A copy of one in `default` allows no more, unless it reads the
    category, which each policy chooses.
    """
    shared = {(rule.when, rule.then, default.currency) for rule in default.house_rules}
    return any(
        (rule.when, rule.then, policy.currency) not in shared or "category" in compiled(rule.when).variables()
        for rule in policy.house_rules
        if not rule.stops and not names_its_clients(rule.when)
    )


def _lists_that_exempt(policy: Policy) -> dict[str, Collection[str]]:
    risk, language = policy.risk, policy.language
    others = [key for key in type(risk).model_fields if key not in {*TIGHTENING, "actions", "terms", "sensitivity"}]
    return {
        **{f"risk.terms.{term}": risk.terms[term] for term in EXEMPTING_TERMS},
        **{f"risk.{key}": getattr(risk, key) for key in others},
        **{f"language.{key}": getattr(language, key) for key in type(language).model_fields},
    }
