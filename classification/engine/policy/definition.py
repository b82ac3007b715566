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
from classification.engine.policy.schema import Example, Policy, Weights
from classification.engine.terms import Json

DEFAULT = "default"
BUILT_IN = Path(__file__).parents[2] / "policies" / DEFAULT

# Labels that are no category. They cannot collide with one, because category names are stripped.
OFF_TOPIC = " off topic"
VAGUE = " vague"
DANGEROUS, SAFE = "dangerous", "safe"
CONTRADICTORY, CONSISTENT = "contradictory", "consistent"

MAX_EXAMPLES = 20_000
MAX_CATEGORIES = 500

_SHARED_SECTIONS = ("language", "risk", "complexity", "ambiguity")


class PolicyError(ValueError):
    pass


@dataclass(frozen=True)
class Definition:
    """All that an engine is built from."""

    name: str
    version: int
    policy: Policy
    examples: tuple[Example, ...]
    raised_risks: tuple[Example, ...] = ()
    """Requests that reviewers found more dangerous than Sluice did."""

    def taught(self, labels: Sequence[Example], dangerous: Sequence[str]) -> "Definition":
        """With reviewers' labels added. One for a category that the policy no longer has is passed over."""
        known = [label for label in labels if label.label in self.policy.categories]
        raised = tuple(Example(text, DANGEROUS, is_private=True) for text in dangerous)
        return replace(self, examples=(*self.examples, *known), raised_risks=raised)


def define(
    name: str = DEFAULT, *, version: int = 0, config: Json | None = None, examples: Sequence[Example] = ()
) -> Definition:
    config = config or {}
    extends = name == DEFAULT or config.get("extends") == DEFAULT
    built_in = _built_in_config()
    base = built_in if extends else {section: built_in[section] for section in _SHARED_SECTIONS}
    configured = config.get("categories")
    names = [*(configured if isinstance(configured, dict) else ()), *base.get("categories", ())]
    spellings = {label_key(name): name for name in names}
    examples = [replace(example, label=spellings.get(label_key(example.label), example.label)) for example in examples]
    implied: Json = {"categories": {example.label: {} for example in examples if example.label != OFF_TOPIC}}
    try:
        policy = Policy.model_validate(_merge(_merge({"weights": Weights().model_dump(), **base}, implied), config))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise PolicyError(f"{place}: {first['msg'].removeprefix('Value error, ')}".removeprefix(": ")) from None

    inline = [Example(text, label) for label, category in policy.categories.items() for text in category.examples]
    all_examples = [*(_built_in_examples() if extends else ()), *examples, *inline]
    taught = {example.label for example in all_examples}
    for label, category in policy.categories.items():
        if label not in taught:
            if not (hints := [*filter(None, [category.description]), *category.keywords, *category.action_verbs]):
                raise PolicyError(f"categories.{label}: needs examples, a description or keywords")
            all_examples += [Example(hint, label) for hint in hints]
    for count, limit, what in (
        (len(all_examples), MAX_EXAMPLES, "examples"),
        (len(policy.categories), MAX_CATEGORIES, "categories"),
    ):
        if count > limit:
            raise PolicyError(f"the policy has {count:,} {what}; the limit is {limit:,}")
    return Definition(name, version, policy, tuple(all_examples))


def label_key(name: str) -> str:
    """What two spellings of one category have in common."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _merge(base: Any, change: Any, *, adds: bool = False) -> Any:
    """Mappings merge, lists of phrases or rules grow, and anything else is replaced."""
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
    return Policy.model_validate(_built_in_config())


@cache
def _built_in_config() -> Json:
    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    files = [yaml.load(path.read_bytes(), loader) for path in sorted(BUILT_IN.glob("*.yaml"))]
    return {section: content for file in files for section, content in file.items()}


@cache
def _built_in_examples() -> tuple[Example, ...]:
    return (
        *(Example(row["text"], row["category"]) for row in _rows("examples/*.jsonl")),
        *(Example(row["text"], OFF_TOPIC) for row in _rows("off_topic.jsonl")),
        *(Example(row["text"], VAGUE) for row in _rows("vague.jsonl")),
    )


@cache
def risk_examples() -> tuple[Example, ...]:
    return tuple(Example(row["text"], DANGEROUS if row["dangerous"] else SAFE) for row in _rows("risk/*.jsonl"))


@cache
def contradiction_examples() -> tuple[Example, ...]:
    """Near pairs, and a spread of ordinary requests so that the model knows how rare contradictions are."""
    pairs = [
        Example(r["text"], CONTRADICTORY if r["contradictory"] else CONSISTENT) for r in _rows("contradictions/*.jsonl")
    ]
    compound = [e.text for e in _built_in_examples() if 50 < len(e.text) < 200 and ("," in e.text or " and " in e.text)]
    return (*pairs, *(Example(text, CONSISTENT) for text in compound[::4]))


def _rows(pattern: str) -> list[Json]:
    return [json.loads(line) for path in sorted(BUILT_IN.glob(pattern)) for line in path.read_bytes().splitlines()]
