"""Submitting and opening pages with some stored requests, and with ten times as many.

Set DATABASE_URL for PostgreSQL. Each size has a process and a database of its own, and the two take turns, so that the
machine's drift falls on both alike. The rows are copies of real exchanges, spread over a year; 200 stay in the queue.
"""

import multiprocessing
import os
import statistics
import time
import uuid
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from functools import partial

from benchmarks.common import arguments, scratch_folder, start_django
from tests.support.requests import HARMLESS_CALL, RISKY, RISKY_CALL, ROUTINE, TWO_JOBS, VAGUE
from tests.support.server import new_database

ADMIN_LISTS = [
    "classification/classification/",
    "classification/classification/?state__exact=ESCALATED",
    "classification/auditrecord/",
    "classification/message/",
    "escalation/escalation/",
]
BATCH = 500

calls = {}
"""By name, in each size's own process."""


def copy_rows(template, **changes):
    """Insert copies of a row with raw SQL, which is many times faster than the ORM. A change has a value for each."""
    from django.db import connections

    connection, meta = connections["default"], template._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    count = len(changes["classification_id" if "classification_id" in changes else "id"])
    columns = [
        [field.get_db_prep_save(value, connection) for value in changes[field.attname]]
        if field.attname in changes
        else [field.get_db_prep_save(getattr(template, field.attname), connection)] * count
        for field in fields
    ]
    names = ", ".join(connection.ops.quote_name(field.column) for field in fields)
    with connection.cursor() as cursor:
        marks = ", ".join(["%s"] * len(fields))
        cursor.executemany(f"INSERT INTO {meta.db_table} ({names}) VALUES ({marks})", list(zip(*columns, strict=True)))


def grow(templates, rows):
    from django.db import connection, transaction
    from django.utils import timezone

    from classification.models import AuditRecord
    from review.models import Decision

    def new_ids():
        return [uuid.uuid4() for _ in range(BATCH)]

    first, step, sequence = timezone.now() - timedelta(days=366), timedelta(days=365) / rows, 10**6
    for offset in range(0, rows, BATCH):
        template, ids = templates[offset // BATCH % len(templates)], new_ids()
        moments = [first + step * (offset + n) for n in range(BATCH)]
        own = {"classification_id": ids, "exchange_id": ids, "created_at": moments, "at": moments, "timestamp": moments}
        with transaction.atomic():
            copy_rows(template.exchange, id=ids)
            copy_rows(template, **own, id=ids, clarification_id=ids, input_hash=[id.hex * 2 for id in ids])
            for row in [*template.exchange.events.all(), *template.messages.all()]:
                copy_rows(row, **own, id=new_ids())
            for record in AuditRecord.objects.filter(classification_id=template.id):
                copy_rows(record, **own, log_id=new_ids(), sequence=range(sequence, sequence := sequence + BATCH))
            for escalation in template.escalations.all():
                copy_rows(escalation, **own, id=(escalations := new_ids()))
                for decision in Decision.objects.filter(classification=template):
                    copy_rows(decision, **own, id=new_ids(), escalation_id=escalations)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def fill(home, url, rows):
    start_django(home, url)
    from django.test.utils import override_settings

    from classification.audit import chain
    from classification.handoff import leasing
    from classification.models import Classification, Message
    from review.accounts.people import create_user
    from tests.support.clients import decide_now, page_of, signed_in
    from tests.support.teams import client_of, person

    override_settings(ALLOWED_HOSTS=["testserver"]).enable()
    api, other, reviewer = client_of("payments"), client_of("platform"), person("reviewer", "payments")
    person("colleague", "platform")
    owner = create_user("owner", password="not used to sign in", roles=["admin", "auditor"], actor="benchmark")
    approved, harmless = api.call(RISKY_CALL), other.call(HARMLESS_CALL)
    decide_now(approved, "approve", reviewer)
    results = [approved, harmless, api.submit(ROUTINE), other.submit(TWO_JOBS), api.submit(VAGUE)]
    leasing.mark_delivered(Message.objects.all())
    for client in [api, other] * 100:
        client.submit(RISKY)
    chain.seal()
    templates = [Classification.objects.get(id=result["classification_id"]) for result in results]
    grow(templates, rows)

    console, admin, id = signed_in(reviewer), signed_in(owner), approved["classification_id"]
    http, route = api.http, "/api/v1/classifications/"
    submit = partial(http.post, route, content_type="application/json")
    calls.update(
        {
            "submit a worded request": partial(submit, {"text": ROUTINE}),
            "submit a tool call": partial(submit, {"tool_call": HARMLESS_CALL}),
            "submit a tool call that is held": partial(submit, {"tool_call": RISKY_CALL}),
            "list results": partial(http.get, route),
            "an exchange's events": partial(http.get, f"{route}{id}/events/"),
            "a team's queue": partial(console.get, "/review/"),
            "the queue, searched for a word": partial(console.get, "/review/?q=branch"),
            "a request's page, with its timeline": partial(console.get, page_of(templates[0])),
            "a team's history": partial(console.get, "/review/history/"),
            "the history, searched for an id": partial(console.get, f"/review/history/?q={id}"),
            "the history, searched for a word": partial(console.get, "/review/history/?q=force"),
            **{f"admin/{path}": partial(admin.get, f"/admin/{path}") for path in ADMIN_LISTS},
        }
    )
    # Both sizes on one core, since a shared machine's cores differ in speed from moment to moment.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    return list(calls)


def milliseconds(name):
    started = time.perf_counter()
    assert calls[name]().status_code in (200, 201), name
    return (time.perf_counter() - started) * 1000


def main():
    options = arguments(__doc__, data=False, rows=10_000, repeats=41)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in a web worker.
    with ExitStack() as stack:
        sizes, filling = [], []
        for rows in (options.rows, 10 * options.rows):
            home, url = scratch_folder(), stack.enter_context(new_database())
            sizes.append(stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))))
            filling.append(sizes[-1].submit(fill, home, url, rows))
        names, _ = (each.result() for each in filling)
        print(f"{'Medians':62} {options.rows:>9,} {10 * options.rows:>9,}")
        for name in names:
            pairs = [[size.submit(milliseconds, name).result() for size in sizes] for _ in range(options.repeats)]
            small, large = map(statistics.median, zip(*pairs, strict=True))
            print(f"{name:62} {small:6.1f} ms {large:6.1f} ms {large / small:5.2f}x", flush=True)


if __name__ == "__main__":
    main()
