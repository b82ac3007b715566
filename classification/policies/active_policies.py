"""Each policy's active version, and the engine that judges by it until another version is activated."""

import gc
import logging
import threading
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet

from classification.common.compiled_sql import compiled
from classification.common.errors import Refusal
from classification.engine.judge import Engine
from classification.engine.model.cache import ModelCache, Progress, silently
from classification.engine.model.encoder import EncoderUnavailable
from classification.engine.policy.definition import BUILT_IN, DEFAULT, Definition, ReviewerLabel, define
from classification.engine.policy.schema import Example, Policy
from classification.models import Label, PolicyVersion
from classification.policies import model_files

logger = logging.getLogger(__name__)

_engines: dict[str, tuple[int | None, Engine]] = {}
_under_default: dict[str, tuple[Engine, Engine]] = {}
_loading = threading.Lock()


def engine_for(name: str | None = None, *, progress: Progress = silently) -> Engine:
    """The engine of the policy's active version, which also stops whatever the active `default` stops."""
    name = name or DEFAULT
    active = {policy: (id, trial) for policy, id, trial in _active(name, DEFAULT)}
    if name not in active and name not in BUILT_IN:
        raise Refusal("UNKNOWN_POLICY", f"No policy is named {name!r}.", field="policy")
    default = _current(DEFAULT, active.get(DEFAULT), progress)
    if name == DEFAULT:
        return default
    alone = _current(name, active.get(name), progress)
    made_from, engine = _under_default.get(name, (None, alone))
    if made_from is not alone or engine.default is not default:
        engine = alone.under(default)
        _under_default[name] = alone, engine
    return engine


def _current(name: str, active: tuple[int, Any] | None, progress: Progress) -> Engine:
    """The policy's own engine, loaded if need be. `active` is the id and the trial of its active version."""
    id, trial = active or (None, None)
    if name not in _engines or _engines[name][0] != id:
        if name in _engines and trial and trial.get("refit_of") == _engines[name][1].definition.version:
            # It only refines the version in hand, so requests need not wait while this machine fits it again.
            if not _loading.locked():
                threading.Thread(target=_load_in_background, args=(name, id), daemon=True).start()
        else:
            # Requests wait for this: judging by another version would ignore a new rule, or a rollback.
            _load(name, id, progress)
    if _has_withdrawn_labels(_engines[name][1].definition):
        _unlearn(name)
    return _engines[name][1]


def _has_withdrawn_labels(definition: Definition) -> bool:
    ids = definition.label_ids
    return bool(ids) and not ids.isdisjoint(id for (id,) in _withdrawn_since(definition.name, min(ids)))


@compiled
def _withdrawn_since(name: str, first: int) -> QuerySet[Label, tuple[int]]:
    return Label.objects.filter(policy=name, withdrawn_at__isnull=False, id__gte=first).values_list("id")


def _unlearn(name: str) -> None:
    """Swap in an engine without the categories learned from labels, if one of those labels was withdrawn.

    It serves until the workers have refitted. Risks that reviewers raised stay.

    Refitting here could keep requests waiting for a minute, while the model without labels is in the cache.
    """
    with _loading:
        id, engine = _engines[name]
        if id and _has_withdrawn_labels(engine.definition):
            _engines[name] = id, build(_without_categories_learned(PolicyVersion.objects.get(id=id)))


def _without_categories_learned(version: PolicyVersion) -> Definition:
    version.calibration = None
    return replace(definition_of(version), labels=())


@compiled
def _active(*names: str) -> QuerySet[PolicyVersion, tuple[str, int, Any]]:
    return PolicyVersion.objects.filter(name__in=names, is_active=True).values_list("name", "id", "trial")


@cache
def _built_in(name: str) -> Definition:
    return define(name, config=BUILT_IN[name]) if name in BUILT_IN else define()


def _load(name: str, id: int | None, progress: Progress = silently) -> None:
    with _loading:
        if name not in _engines or _engines[name][0] != id:
            definition = definition_of(PolicyVersion.objects.get(id=id)) if id else _built_in(name)
            _engines[name] = id, build(definition, progress=progress)
            # A full collection would walk the whole vocabulary, on the time of whichever request set it off.
            gc.collect()
            gc.freeze()


def _load_in_background(name: str, id: int | None) -> None:
    try:
        _load(name, id)
    finally:
        connection.close()


def policy_of(name: str) -> Policy:
    """The active policy, without loading models for a process that will not judge with it."""
    active = PolicyVersion.objects.filter(name=name, is_active=True).values_list("id", flat=True).first()
    if name in _engines and _engines[name][0] == active:
        return _engines[name][1].policy
    return (definition_of(PolicyVersion.objects.get(id=active)) if active else _built_in(name)).policy


def default_above(name: str) -> Policy | None:
    """The active `default`, whose stops apply under the policy of this name. None for `default` itself."""
    return None if name == DEFAULT else policy_of(DEFAULT)


def categories_of(name: str) -> list[str]:
    return list(policy_of(name).categories)


def policy_names() -> list[str]:
    return sorted({*BUILT_IN, *PolicyVersion.objects.values_list("name", flat=True).distinct()})


def active_names() -> set[str]:
    """The policies that have an active version, and `default`, which needs none."""
    return {DEFAULT, *PolicyVersion.objects.filter(is_active=True).values_list("name", flat=True)}


def all_categories() -> list[str]:
    """The categories of every policy's active version."""
    return sorted({category for name in active_names() for category in categories_of(name)})


def build(definition: Definition, *, progress: Progress = silently) -> Engine:
    return Engine(definition, models(progress), cpu_seconds=settings.CPU_SECONDS)


def models(progress: Progress = silently) -> ModelCache:
    return ModelCache(model_files.trained_model(), settings.CACHE_FOLDER / "models", progress)


def expert_models(*, download: bool = False, progress: Progress = silently) -> ModelCache | None:
    """Return the model cache for the expert, or log a warning and return None if it cannot be loaded."""
    if download:
        model_files.download_expert()
    try:
        return replace(models(progress), trained=model_files.expert_model())
    except EncoderUnavailable as error:
        logger.warning("Going on without the expert: %s.", error)
        return None


def active_version(name: str) -> PolicyVersion:
    """The policy's active version, or else an unsaved one that stands for what is built in."""
    stored = PolicyVersion.objects.filter(name=name, is_active=True).first()
    return stored or PolicyVersion(name=name, version=0, config=BUILT_IN.get(name, {}))


def definition_of(version: PolicyVersion) -> Definition:
    """A stored version with what it has learned. Labels that have been withdrawn since are left out."""
    examples = [Example(*fields) for fields in version.examples]
    standing = Label.objects.filter(withdrawn_at=None).in_bulk(version.label_ids)
    learned = [standing[id] for id in sorted(standing)]
    definition = define(version.name, version=version.version, config=version.config, examples=examples).taught(
        [ReviewerLabel(label.text, label.category, label.weight) for label in learned],
        [label.text for label in learned if label.is_dangerous],
    )
    thresholds = definition.policy.thresholds.with_learned((version.calibration or {}).get("thresholds", {}))
    return replace(definition.with_thresholds(thresholds), label_ids=frozenset(standing))


def prune_cache(*, unused_since: datetime) -> None:
    """Delete the fitted models that no active version uses, since one may hold words from an erased request."""
    old = [
        path
        for path in (settings.CACHE_FOLDER / "models").glob("*.npz")
        if path.stat().st_mtime < unused_since.timestamp()
    ]
    if old:
        # Loading a model marks its file as used.
        active = PolicyVersion.objects.filter(is_active=True)
        for definition in [define(), *map(definition_of, active), *map(_without_categories_learned, active)]:
            build(definition)
    for path in old:
        if path.stat().st_mtime < unused_since.timestamp():
            path.unlink(missing_ok=True)


def free_models() -> None:
    """Drop this process's engines and models, to free their memory once it has nothing more to judge."""
    _engines.clear()
    _under_default.clear()
    model_files.trained_model.cache_clear()
    model_files.load_encoder.cache_clear()
