"""Submitting and opening lists with 100,000 stored classifications, and with ten times as many.

Set DATABASE_URL for PostgreSQL. The rows are copies of real ones, spread over a year; 200 stay in the queue.
"""

import statistics
import time
import uuid
from datetime import timedelta

from benchmarks.common import arguments, scratch_folder, start_django
from tests.support.requests import RISKY, ROUTINE, TWO_JOBS, UNSURE, VAGUE
from tests.support.server import new_database

PAGES = [
    "/review/",
    "/admin/classification/classification/",
    "/admin/classification/classification/?state__exact=ESCALATED",
    "/admin/classification/auditrecord/",
    "/admin/classification/message/",
    "/admin/escalation/escalation/",
]
BATCH = 5000


def copy_rows(model, count, changes):
    """Insert `count` copies of a row with raw SQL, which is many times faster than the ORM."""
    from django.db import connection

    fields = [field for field in model._meta.concrete_fields if not field.db_returning]
    template = changes.pop("template")
    fixed = {f.attname: f.get_db_prep_save(getattr(template, f.attname), connection) for f in fields}
    columns = ", ".join(connection.ops.quote_name(field.column) for field in fields)
    rows = [
        [
            f.get_db_prep_save(changes[f.attname][n], connection) if f.attname in changes else fixed[f.attname]
            for f in fields
        ]
        for n in range(count)
    ]
    with connection.cursor() as cursor:
        marks = ", ".join(["%s"] * len(fields))
        cursor.executemany(f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({marks})", rows)


def grow(templates, start, end):
    from django.db import connection, transaction
    from django.utils import timezone

    from classification.models import AuditRecord, Classification, Exchange, Message
    from escalation.models import Escalation

    first = timezone.now() - timedelta(days=366)
    for offset in range(start, end, BATCH):
        template = templates[offset // BATCH % len(templates)]
        ids, others = ([uuid.uuid4() for _ in range(BATCH)] for _ in range(2))
        moments = [first + timedelta(seconds=30 * (offset + n)) for n in range(BATCH)]
        related = {"id": others, "classification_id": ids, "created_at": moments}
        own = {"id": ids, "exchange_id": ids, "clarification_id": ids, "created_at": moments}
        with transaction.atomic():
            copy_rows(Exchange, BATCH, {"template": template.exchange, "id": ids})
            copy_rows(Classification, BATCH, own | {"template": template, "input_hash": [id.hex * 2 for id in ids]})
            copy_rows(Message, BATCH, related | {"template": template.messages.first()})
            record = AuditRecord.objects.filter(classification_id=template.id).first()
            sealed = {"sequence": range(10**6 + offset, 10**6 + offset + BATCH), "timestamp": moments}
            copy_rows(AuditRecord, BATCH, related | sealed | {"template": record, "log_id": others})
            if escalation := template.escalations.first():
                copy_rows(Escalation, BATCH, related | {"template": escalation})
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def timings(api, browser):
    def median_ms(call):
        times = []
        for _ in range(25):
            started = time.perf_counter()
            assert call().status_code in (200, 201)
            times.append(time.perf_counter() - started)
        return statistics.median(times) * 1000

    calls = {
        "submit": lambda: api.post("classifications/", text=ROUTINE),
        "list results": lambda: api.get("classifications/"),
        **{path: lambda path=path: browser.get(path) for path in PAGES},
    }
    return {name: median_ms(call) for name, call in calls.items()}


def main():
    rows = arguments(__doc__, data=False, rows=100_000).rows
    with new_database() as url:
        start_django(scratch_folder(), url)
        from django.test.utils import override_settings

        from classification.audit import chain
        from classification.handoff import leasing
        from classification.models import Message
        from review.people import create_user
        from tests.support.clients import Api, signed_in

        override_settings(ALLOWED_HOSTS=["testserver"]).enable()
        api = Api()
        user = create_user("owner", password="not used to sign in", roles=["admin", "auditor"], actor="benchmark")
        templates = [api.store(text) for text in (ROUTINE, TWO_JOBS, VAGUE, ROUTINE, UNSURE)]
        api.act("cancel", templates[-1])
        templates[-1].refresh_from_db()
        leasing.mark_delivered(Message.objects.all())
        for _ in range(200):
            api.submit(RISKY)
        chain.seal()
        grow(templates, 0, rows)
        small = timings(api, signed_in(user))
        grow(templates, rows, 10 * rows)
        for name, ms in timings(api, signed_in(user)).items():
            print(f"{name:64} {small[name]:6.1f} ms {ms:6.1f} ms {ms / small[name]:5.2f}x")


if __name__ == "__main__":
    main()
