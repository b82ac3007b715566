"""Remove retired keys from stored policies, and give the verdicts of release 1.0.0 the fields that they lack."""

from typing import Any

from django.db import migrations

BATCH = 500

ANY = "*"
AMBIGUITY = (
    *("adversatives", "describers", "indefinites", "just_one", "modals", "parallels", "places"),
    *("pointing_determiners", "qualifiers", "selectors", "several", "stand_ins", "statement_breaks", "symptoms"),
)
# Shaped like a config, with None under each key to remove.
RETIRED: dict[str, Any] = {
    "usual_when_vague": None,
    "complexity": None,
    "model": {"opening_weight": None},
    "categories": {ANY: {"asides": None}},
    "language": {"foreign_words": None},
    "ambiguity": dict.fromkeys(AMBIGUITY),
}


def without_retired(config: Any, retired: dict[str, Any] = RETIRED) -> Any:
    if not isinstance(config, dict):
        return config
    return {
        key: without_retired(value, inner)
        for key, value in config.items()
        if (inner := retired.get(key, retired.get(ANY, {}))) is not None
    }


def remove_retired_keys(apps: Any, schema_editor: Any) -> None:
    versions = apps.get_model("classification", "PolicyVersion").objects
    for id, config in list(versions.values_list("id", "config")):
        if (kept := without_retired(config)) != config:
            versions.filter(id=id).update(config=kept)


def complete_verdicts(apps: Any, schema_editor: Any) -> None:
    rounds = apps.get_model("classification", "Classification").objects
    old = left = rounds.exclude(verdict__has_key="operations").only("verdict").order_by("id")
    while batch := list(left[:BATCH]):
        for round in batch:
            round.verdict = {"operations": [], "warnings": []} | round.verdict
        rounds.bulk_update(batch, ["verdict"])
        left = old.filter(id__gt=batch[-1].id)


class Migration(migrations.Migration):
    # Each batch commits by itself, and is safe to repeat after an interruption.
    atomic = False

    dependencies = [("classification", "0011_compact_rows_and_originals")]

    operations = [
        migrations.RunPython(remove_retired_keys, migrations.RunPython.noop),
        migrations.RunPython(complete_verdicts, migrations.RunPython.noop),
    ]
