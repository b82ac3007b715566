"""Give the calls of release 1.1.0 their session and what they add to totals, so that filters and rules see them."""

from datetime import datetime
from typing import Any

from django.db import migrations

from classification.engine.operations.totals import payment_in
from classification.sessions.keys import minute_of, tool_key

BATCH = 500
COLUMNS = ["session", "tool_key", "amount", "currency", "went_ahead_minute"]


def fill_in(apps: Any, schema_editor: Any) -> None:
    rounds = apps.get_model("classification", "Classification").objects
    calls = left = rounds.filter(tool_call__isnull=False, tool_key=None).order_by("id")
    while batch := list(left[:BATCH]):
        for call in batch:
            payment = payment_in(call.verdict["operations"])
            call.session = call.context.get("call_context", {}).get("session") or None
            call.tool_key = tool_key(call.client_id, call.tool_call["name"])
            call.amount, call.currency = payment.amount, payment.currency
            if call.outcome_state == "CLASSIFIED":
                call.went_ahead_minute = minute_of(datetime.fromisoformat(call.outcome["decided_at"]))
            call.save(update_fields=COLUMNS)
        left = calls.filter(id__gt=batch[-1].id)


class Migration(migrations.Migration):
    dependencies = [("classification", "0014_sessions_and_totals")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
