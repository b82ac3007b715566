"""Checking, storing and activating versions of a policy."""

from collections.abc import Collection, Sequence
from dataclasses import astuple

from django.db import transaction
from django.db.models import Max

from classification.audit import trail
from classification.engine.model.cache import Progress, silently
from classification.engine.policy.definition import AGENT, BUILT_IN, PolicyError
from classification.engine.policy.schema import Example
from classification.engine.risk.rule_checks import mistakes_in
from classification.engine.terms import Json
from classification.models import PolicyVersion
from classification.policies import active_policies
from classification.policies.differences import differences
from classification.policies.regressions import failed_regressions


def load_policy(
    name: str,
    *,
    config: Json | None,
    examples: Sequence[Example] | None,
    actor: str,
    dropped_rules: Collection[str] = (),
    activate_now: bool = True,
    progress: Progress = silently,
) -> PolicyVersion:
    """Check, fit and store a new version. `successor` says what carries over from the active one.

    If nothing differs from the active version, that one is returned and nothing is stored.
    """
    current = active_policies.active_version(name)
    version = successor(current, config=config, examples=examples, dropped_rules=dropped_rules, actor=actor)
    if exists(current) and not differences(current, version):
        hand_rules_to_config(current, version)
        return current
    # Fitting comes first, so that a policy which cannot be fitted is never stored, and workers find it cached.
    fit_and_check(version, progress=progress)
    carried = [part for part, given in (("config", config), ("examples", examples)) if given is None]
    with transaction.atomic():
        store_after(current, version, kept=[*carried, "console_rules"])
        if activate_now:
            activate(version, actor=actor)
    return version


def successor(
    current: PolicyVersion,
    *,
    config: Json | None,
    examples: Sequence[Example] | None,
    dropped_rules: Collection[str] = (),
    actor: str,
) -> PolicyVersion:
    """Build the version that a user's files ask for, without saving it. Raises PolicyError if it is invalid.

    Whichever of `config` and `examples` is None carries over. So does each rule that was made in the console, unless
    it is in `dropped_rules` or the config has a rule of its name.
    """
    version = _draft(current, config_as_written(current) if config is None else config, examples, actor)
    check_rules(version)
    written = {rule["name"] for rule in house_rules(version)}
    made_in_console = {name for name in current.console_rules if name not in written}
    if unknown := [name for name in dropped_rules if name not in made_in_console]:
        raise PolicyError(
            f"{unknown[0]!r} cannot be dropped. Only a rule that was made in the console, and that the config lacks, "
            f"can be: {', '.join(map(repr, sorted(made_in_console))) or 'there is none'}."
        )
    for rule in house_rules(current):
        if rule["name"] in made_in_console and rule["name"] not in dropped_rules:
            version = with_rule(version, rule, actor=actor)
    return version


def _draft(current: PolicyVersion, config: Json, examples: Sequence[Example] | None, actor: str) -> PolicyVersion:
    version = PolicyVersion(
        name=current.name,
        version=0,
        config=config,
        examples=current.examples if examples is None else [list(astuple(example)) for example in examples],
        label_ids=current.label_ids,
        created_by=actor,
    )
    version.clean_fields(exclude=["config", "examples"])
    # A policy with categories of its own may be named `agent` too, and then has nothing to do with the built-in one.
    if version.name == AGENT and not version.examples and not version.config.keys() & {"extends", "categories"}:
        version.config = BUILT_IN[AGENT] | version.config
    return version


def with_rule(current: PolicyVersion, rule: Json, *, actor: str) -> PolicyVersion:
    """Build the version that adds a rule from the console, without saving it. Raises PolicyError if it is invalid."""
    rules = house_rules(current)
    if any(each["name"] == rule["name"] for each in rules):
        raise PolicyError(f"{current} already has a rule named {rule['name']!r}. Choose another name.")
    version = _draft(current, current.config | {"house_rules": [*rules, rule]}, None, actor)
    version.console_rules = [*current.console_rules, rule["name"]]
    check_rules(version)
    return version


def house_rules(version: PolicyVersion) -> list[Json]:
    return version.config.get("house_rules") or []


def config_as_written(version: PolicyVersion) -> Json:
    """Return a stored version's config without the rules that were made in the console."""
    if not version.console_rules:
        return dict(version.config) if version.pk else {}
    written = [rule for rule in house_rules(version) if rule["name"] not in version.console_rules]
    return {**version.config, "house_rules": written}


def hand_rules_to_config(current: PolicyVersion, same: PolicyVersion) -> None:
    """Note which console rules a config that changes nothing now has. They go when they are deleted from it."""
    if same.console_rules != current.console_rules:
        current.console_rules = same.console_rules
        current.save(update_fields=["console_rules"])


def exists(version: PolicyVersion) -> bool:
    """Whether the version is stored or built in. `active_version` gives one that is neither for a new name."""
    return bool(version.pk) or version.name in BUILT_IN


def check_rules(version: PolicyVersion) -> None:
    """Raise PolicyError if the version is not a valid policy, or has a house rule that cannot run."""
    if mistakes := mistakes_in(active_policies.definition_of(version).policy):
        raise PolicyError(f"house_rules: {'; '.join(mistakes)}")


def fit_and_check(version: PolicyVersion, *, progress: Progress = silently) -> None:
    """Fit the version's models, and raise PolicyError if it fails one of its regression cases."""
    if failures := failed_regressions(active_policies.build(active_policies.definition_of(version), progress=progress)):
        raise PolicyError(f"a regression case fails: {failures[0]}")


def lock(name: str) -> PolicyVersion:
    """Make other changes to the policy wait until this transaction ends, and give its active version."""
    list(PolicyVersion.objects.filter(name=name).order_by("id").select_for_update().values_list("id"))
    # A query that had to wait for its locks does not see rows that were added meanwhile, so this is a second one.
    return active_policies.active_version(name)


@transaction.atomic
def store_after(current: PolicyVersion, version: PolicyVersion, *, kept: Sequence[str]) -> None:
    """Store a version that builds on these fields of `current`, unless the active version now has other ones."""
    latest = lock(version.name)
    if latest.pk and any(getattr(latest, part) != getattr(current, part) for part in kept):
        raise PolicyError(f"{latest} was activated meanwhile, and this would undo it. Load it again.")
    store(version)


@transaction.atomic
def store(version: PolicyVersion) -> None:
    """Save the version under its policy's next number, without activating it."""
    lock(version.name)
    latest = PolicyVersion.objects.filter(name=version.name).aggregate(latest=Max("version"))["latest"]
    if latest is None and version.name in BUILT_IN:
        # The built-in policy gets a row of its own, so that there is something to roll back to.
        PolicyVersion.objects.create(name=version.name, version=0, config=BUILT_IN[version.name], created_by="built in")
    version.version = (latest or 0) + 1
    version.save()
    trail.write(
        trail.Event.POLICY_CHANGED,
        actor=version.created_by,
        change="stored",
        policy=version.name,
        after=version.version,
    )


@transaction.atomic
def activate(version: PolicyVersion, *, actor: str) -> None:
    """Make this the active version, which running processes use from their next request. An older one rolls back."""
    before = lock(version.name)
    PolicyVersion.objects.filter(pk=before.pk).update(is_active=False)
    PolicyVersion.objects.filter(pk=version.pk).update(is_active=True)
    version.is_active = True
    trail.write(
        trail.Event.POLICY_CHANGED,
        actor=actor,
        change="activated",
        policy=version.name,
        before=before.version if before.pk else None,
        after=version.version,
    )
