"""Bring the clients, policies and rounds of releases 1.0.0 and 1.1.0 up to date."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db import connection, migrations, transaction

from classification.engine.operations.totals import payment_in
from classification.sessions.keys import minute_of, tool_key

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


def keep_used_policies(apps: Any, schema_editor: Any) -> None:
    """Let each client go on naming the loaded policies that it has used. Binding it would shut it out of the rest."""
    Client, PolicyVersion, Classification, AmbiguityCheck = (
        apps.get_model("classification", name)
        for name in ("Client", "PolicyVersion", "Classification", "AmbiguityCheck")
    )
    loaded = set(PolicyVersion.objects.exclude(name="default").values_list("name", flat=True))
    if not loaded:
        return
    for client in Client.objects.all():
        used = {
            *Classification.objects.filter(client=client).values_list("policy", flat=True).distinct(),
            # The whole value, since SQLite would read a name such as "2024" out of it as a number.
            *(
                asked.get("policy")
                for asked in AmbiguityCheck.objects.filter(client=client).values_list("input", flat=True).iterator()
            ),
        }
        Client.objects.filter(pk=client.pk).update(kept_policies=sorted(used & loaded))


def complete_verdicts(apps: Any, schema_editor: Any) -> None:
    """Give the verdicts of release 1.0.0 the fields that they lack."""
    rounds = apps.get_model("classification", "Classification").objects
    for batch in batches(rounds.exclude(verdict__has_key="operations").only("verdict")):
        for round in batch:
            round.verdict = {"operations": [], "warnings": []} | round.verdict
        save(batch, ["verdict"])


def complete_calls(apps: Any, schema_editor: Any) -> None:
    """Give the calls of release 1.1.0 their session and what they add to totals, so that filters and rules see them."""
    calls = apps.get_model("classification", "Classification").objects.filter(tool_call__isnull=False)
    for batch in batches(calls.only("client", "tool_call", "context", "verdict", "outcome", "outcome_state")):
        for call in batch:
            payment = payment_in(call.verdict["operations"])
            went_ahead_at = call.outcome_state == "CLASSIFIED" and datetime.fromisoformat(call.outcome["decided_at"])
            call.session = call.context.get("call_context", {}).get("session") or None
            call.tool_key = tool_key(call.client_id, call.tool_call["name"])
            call.amount, call.currency = payment.amount, payment.currency
            call.went_ahead_minute = minute_of(went_ahead_at) if went_ahead_at else None
        save(batch, ["session", "tool_key", "amount", "currency", "went_ahead_minute"])


def batches(rows: Any) -> Iterator[list[Any]]:
    left = rows = rows.order_by("id")
    while batch := list(left[:BATCH]):
        yield batch
        left = rows.filter(id__gt=batch[-1].id)


@transaction.atomic
def save(batch: list[Any], columns: list[str]) -> None:
    """Do what `bulk_update` does, without the CASE for each value that takes Django most of its time."""
    table = batch[0]._meta
    fields = [table.get_field(name) for name in (*columns, "id")]
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {table.db_table} SET {', '.join(f'{name} = %s' for name in columns)} WHERE id = %s",
            [[field.get_db_prep_save(getattr(row, field.name), cursor.db) for field in fields] for row in batch],
        )


class Migration(migrations.Migration):
    # Each batch commits by itself, and is safe to repeat after an interruption.
    atomic = False

    dependencies = [("classification", "0008_release_1_2")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (remove_retired_keys, keep_used_policies, complete_verdicts, complete_calls)
    ]
