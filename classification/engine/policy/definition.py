"""Putting a policy together from the built-in files and what a user loaded."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from classification.engine.policy.language import as_list
from classification.engine.policy.schema import Example, Policy, Thresholds, Weights
from classification.engine.policy.vocabulary import risk_section
from classification.engine.terms import Json

DEFAULT, AGENT = "default", "agent"
BUILT_IN = {DEFAULT: {}, AGENT: {"extends": AGENT}}
"""The config of each policy that exists before any is loaded."""

POLICIES = Path(__file__).parents[2] / "policies"
TRAINED = POLICIES / DEFAULT / "trained"

# The label of text that fits no category. It cannot collide with one, because category names are stripped.
OFF_TOPIC = " off topic"

MAX_EXAMPLES = 20_000
MAX_CATEGORIES = 500

_SHARED_SECTIONS = ("language", "risk", "ambiguity")


class PolicyError(ValueError):
    pass


@dataclass(frozen=True)
class ReviewerLabel:
    text: str
    category: str
    weight: float = 1.0
    """How many requests it stands for: 4 if it was a spot check, sampled with a chance of a quarter."""


@dataclass(frozen=True)
class Definition:
    """All that an engine is built from."""

    name: str
    version: int
    policy: Policy
    examples: tuple[Example, ...]
    """The policy's own."""
    has_built_in_categories: bool
    raised_risks: tuple[str, ...] = ()
    """Requests that reviewers found more dangerous than Sluice did."""
    labels: tuple[ReviewerLabel, ...] = ()
    label_ids: frozenset[int] = frozenset()
    """The stored labels that `labels` and `raised_risks` came from."""

    def taught(self, labels: Sequence[ReviewerLabel], dangerous: Sequence[str]) -> "Definition":
        """A copy with reviewers' labels: the last for each text, of those whose category the policy still has."""
        latest = {label.text: label for label in labels if label.category in self.policy.categories}
        return replace(self, labels=tuple(latest.values()), raised_risks=tuple(dangerous))

    def with_thresholds(self, thresholds: Thresholds) -> "Definition":
        return replace(self, policy=self.policy.model_copy(update={"thresholds": thresholds}))


def define(
    name: str = DEFAULT, *, version: int = 0, config: Json | None = None, examples: Sequence[Example] = ()
) -> Definition:
    """Merge a config and examples over the built-in files, and validate the result. Raises PolicyError."""
    config = config or {}
    base = _base(config.get("extends") or (DEFAULT if name == DEFAULT else None))
    built_in = base.get("categories", {})
    configured = config.get("categories")
    spellings = {label_key(name): name for name in [*(configured if isinstance(configured, dict) else ()), *built_in]}
    examples = [replace(example, label=spellings.get(label_key(example.label), example.label)) for example in examples]
    implied: Json = {"categories": {example.label: {} for example in examples if example.label != OFF_TOPIC}}
    try:
        policy = Policy.model_validate(_merge(_merge({"weights": Weights().model_dump(), **base}, implied), config))
    except ValidationError as error:
        raise PolicyError(_complaint(error)) from None

    examples += [Example(text, label) for label, category in policy.categories.items() for text in category.examples]
    taught = {*built_in, *(example.label for example in examples)}
    for label, category in policy.categories.items():
        if label not in taught:
            if not (hints := [*filter(None, [category.description]), *category.keywords, *category.action_verbs]):
                raise PolicyError(f"categories.{label}: needs examples, a description or keywords")
            examples += [Example(hint, label) for hint in hints]
    for count, limit, what in (
        (len(examples), MAX_EXAMPLES, "examples"),
        (len(policy.categories), MAX_CATEGORIES, "categories"),
    ):
        if count > limit:
            raise PolicyError(f"the policy has {count:,} {what}; the limit is {limit:,}")
    return Definition(name, version, policy, tuple(examples), bool(built_in))


def _complaint(error: ValidationError) -> str:
    """Name every unknown key of a config, or else its first mistake."""
    mistakes = [(".".join(map(str, each["loc"])), each) for each in error.errors()]
    if unknown := [place for place, each in mistakes if each["type"] == "extra_forbidden"]:
        return f"{', '.join(unknown)}: a policy has no such key. Remove it, or correct its spelling."
    place, first = mistakes[0]
    return f"{place}: {first['msg'].removeprefix('Value error, ')}".removeprefix(": ")


def label_key(name: str) -> str:
    """Normalise a category's name, so that two spellings of it compare equal."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _base(extends: object) -> Json:
    default: Json = _merge(_read("default/*.yaml"), {"risk": risk_section(_read("programs/vocabulary.yaml"))})
    if extends == AGENT:
        agent: Json = _merge(default, _read("agent.yaml"))
        # The agent asks for missing details itself.
        categories = {name: category | {"required_details": []} for name, category in agent["categories"].items()}
        return agent | {"categories": categories}
    return default if extends == DEFAULT else {section: default[section] for section in _SHARED_SECTIONS}


def _merge(base: Any, change: Any, *, adds: bool = False) -> Any:
    """Merge two configs: mappings merge, lists of phrases or rules grow, and anything else is replaced."""
    if isinstance(base, dict) and (change is None or isinstance(change, dict)):
        # JSON turns a mapping's numeric keys into strings on the way to the database.
        merged = {str(key): value for key, value in base.items()}
        for key, value in (change or {}).items():
            grows = (adds or key in _SHARED_SECTIONS) or key in ("keywords", "action_verbs")
            merged[str(key)] = _merge(merged.get(str(key)), value, adds=grows)
        return merged
    if isinstance(base, str | list) and isinstance(change, str | list) and (adds or isinstance(base, list)):
        return [*as_list(base), *as_list(change)]
    return change


@cache
def built_in_policy() -> Policy:
    return Policy.model_validate(_base(DEFAULT))


@cache
def samples() -> tuple[Example, ...]:
    """A few harmless examples of each built-in category, out of those that the model was trained on."""
    rows = map(json.loads, (TRAINED / "samples.jsonl").read_bytes().splitlines())
    return tuple(Example(row["text"], row["category"]) for row in rows)


@cache
def _read(pattern: str) -> Json:
    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    files = [yaml.load(path.read_bytes(), loader) for path in sorted(POLICIES.glob(pattern))]
    return {section: content for file in files for section, content in file.items()}
