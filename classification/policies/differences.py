"""What differs between two versions of a policy, and writing a version out as the files that would load it."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import yaml

from classification.engine.policy.definition import OFF_TOPIC, define
from classification.engine.policy.schema import Example
from classification.engine.terms import Json
from classification.models import PolicyVersion

# Their items have names, by which a changed item is told from a new one.
RULE_LISTS = ("house_rules", "risk.rules", "risk.commands")
SHOWN_WHOLE = ("house_rules", "programs", "tools", "regression_cases")
LONGEST_SHOWN = 300


@dataclass(frozen=True)
class Difference:
    sign: Literal["+", "-", "~"]
    key: str
    detail: str

    def __str__(self) -> str:
        return f"{self.sign} {self.key}: {self.detail}"


def differences(before: PolicyVersion, after: PolicyVersion) -> list[Difference]:
    """List what `after` adds, removes and changes. Neither version need be saved.

    Another spelling of the same policy has no difference. What a version has learned is not compared.
    """
    old, new = (Counter(Example(*fields) for fields in version.examples) for version in (before, after))
    examples = [*_examples("-", old - new), *_examples("+", new - old)]
    return [*between(_settings(before), _settings(after), ""), *examples]


def as_yaml(config: Json) -> str:
    return yaml.dump(config, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)


def example_rows(version: PolicyVersion) -> Iterator[Json]:
    """The version's examples, as rows that `load_policy --examples` reads."""
    for example in (Example(*fields) for fields in version.examples):
        category = "out_of_scope" if example.label == OFF_TOPIC else example.label
        yield {"text": example.text, "category": category, "private": example.is_private}


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Outside double quotes, YAML turns some of Unicode's line breaks into spaces.
        style = '"' if not text.replace("\n", "").isprintable() else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def _settings(version: PolicyVersion) -> Json:
    policy = define(version.name, config=version.config, examples=[Example(*each) for each in version.examples]).policy
    settings = policy.model_dump(mode="json", by_alias=True, exclude={"extends"})
    # Setting one of these to its default value still stops Sluice from learning it.
    for name in {"probability", "expert_handoff"} - policy.thresholds.model_fields_set:
        settings["thresholds"][name] = "learned"
    # The sections that a person wrote come before the built-in ones.
    return dict(sorted(settings.items(), key=lambda item: item[0] not in SHOWN_WHOLE))


def between(before: Any, after: Any, key: str) -> Iterator[Difference]:
    """List how two JSON values differ. Each difference has a dotted path, which starts with `key`."""
    if before == after:
        return
    if key in RULE_LISTS:
        yield from _between_rules(_by_name(before), _by_name(after), key)
    elif isinstance(before, dict) and isinstance(after, dict):
        for name in before | after:
            inner = f"{key.rstrip('.')}.{name}".removeprefix(".")
            if name not in after:
                yield Difference("-", inner, _shown(before[name], key))
            elif name not in before:
                yield Difference("+", inner, _shown(after[name], key))
            else:
                yield from between(before[name], after[name], inner)
    elif isinstance(before, list) and isinstance(after, list):
        old, new = (Counter(_shown(item, key) for item in items) for items in (before, after))
        yield from (Difference("-", key, item) for item in old - new)
        yield from (Difference("+", key, item) for item in new - old)
        if old == new:
            yield Difference("~", key, "their order, or the end of a long one")
    else:
        yield Difference("~", key, f"{_shown(before, key)} → {_shown(after, key)}")


def _between_rules(before: Json, after: Json, key: str) -> Iterator[Difference]:
    yield from between(before, after, f"{key}.")
    # The first rule that names a team decides.
    if [name for name in before if name in after] != [name for name in after if name in before]:
        yield Difference("~", key, "their order")


def _by_name(rules: list[Json]) -> Json:
    """Key the rules by their names, numbering any that share one."""
    seen: Counter[str] = Counter()
    named = {}
    for rule in rules:
        seen[name := f"“{rule['name']}”"] += 1
        named[name if seen[name] == 1 else f"{name} {seen[name]}"] = rule
    return named


def _shown(value: Any, key: str) -> str:
    if isinstance(value, dict) and "when" in value:
        others = [
            f"{name}: {value[name]}" for name in ("team", "approvals", "message") if value[name] not in (None, "", 1)
        ]
        return "; ".join([f"{value['then']} when {value['when']}", *others])
    if isinstance(value, dict):
        value = {name: item for name, item in value.items() if item not in (None, "", [])}
    text = value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= LONGEST_SHOWN or key.startswith(SHOWN_WHOLE) else f"{text[:LONGEST_SHOWN]}…"


def _examples(sign: Literal["+", "-"], examples: Counter[Example]) -> Iterator[Difference]:
    """Count the examples by category. Their text may be private."""
    for label, count in sorted(Counter(example.label.strip() for example in examples.elements()).items()):
        yield Difference(sign, "examples", f"{count:,} of {label}")
