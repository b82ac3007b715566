"""Working out the version of a policy that an installation's file asks for, and then activating it.

The first step fits models, which is slow, so it runs before the transaction that stores the result.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from classification.engine.model.cache import Progress
from classification.engine.policy.schema import Example
from classification.importing.configs import read_config
from classification.importing.examples import read_examples
from classification.importing.files import FileError
from classification.models import PolicyVersion
from classification.policies import policy_versions
from classification.policies.active_policies import active_version
from classification.policies.differences import Difference, differences
from classifier_site.installation.file import PolicyEntry

T = TypeVar("T")


class Overtaken(Exception):
    """Another version of the policy was activated after the plan was made."""


@dataclass(frozen=True)
class PolicyPlan:
    current: PolicyVersion
    wanted: PolicyVersion
    """What the files say, and any rules from the console that they lack. It is stored only if there are `changes`."""
    changes: list[Difference]


def plan(name: str, entry: PolicyEntry, *, actor: str, progress: Progress) -> PolicyPlan:
    """Compare the policy's files with its active version and, if they differ, fit and check the new version."""
    current = active_version(name)
    config = _read(read_config, entry.config) if entry.config else None
    wanted = policy_versions.successor(current, config=config, examples=_examples(entry, current), actor=actor)
    if policy_versions.exists(current):
        changes = _differences(current, wanted)
    else:
        files = ", ".join(path.name for path in [entry.config, *entry.examples] if path)
        changes = [Difference("+", f"policies.{name}", files)]
    if changes:
        policy_versions.fit_and_check(wanted, progress=progress)
    return PolicyPlan(current, wanted, changes)


def carry_out(plan: PolicyPlan, *, actor: str) -> None:
    """Store and activate the planned version, inside the caller's transaction. Raises Overtaken."""
    if policy_versions.lock(plan.current.name).pk != plan.current.pk:
        raise Overtaken(plan.current.name)
    if plan.changes:
        policy_versions.store(plan.wanted)
        policy_versions.activate(plan.wanted, actor=actor)
    else:
        policy_versions.hand_rules_to_config(plan.current, plan.wanted)


def console_rules(version: PolicyVersion) -> list[Difference]:
    """List the version's rules that were made in the console, and that no config has taken over."""
    if not version.console_rules:
        return []
    without = PolicyVersion(
        name=version.name, config=policy_versions.config_as_written(version), examples=version.examples
    )
    return _differences(without, version)


def _differences(before: PolicyVersion, after: PolicyVersion) -> list[Difference]:
    return [replace(each, key=f"policies.{after.name}.{each.key}") for each in differences(before, after)]


def _examples(entry: PolicyEntry, current: PolicyVersion) -> list[Example] | None:
    """Read the first file as `load_policy --examples` does, and each later one as it does with `--add`."""
    examples = [Example(*fields) for fields in current.examples]
    for number, path in enumerate(entry.examples):
        examples = _read(partial(read_examples, present=examples, add=number > 0), path)
    return examples if entry.examples else None


def _read(reader: Callable[[Path], T], path: Path) -> T:
    try:
        return reader(path)
    except FileError as error:
        raise FileError(f"{path}: {error}") from None
