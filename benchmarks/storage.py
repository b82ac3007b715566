"""What one harmless tool call takes in the database, with its events, its audit record and every index.

Set DATABASE_URL for PostgreSQL. There the tables are vacuumed as the calls come in, as autovacuum would have done.
"""

import uuid
from collections import Counter

from benchmarks.common import arguments, start_django
from tests.support.requests import bash
from tests.support.server import new_database

COMMANDS = [
    "git status --short",
    "pytest tests/billing/test_invoice_{n}.py -x -q",
    "grep -rn 'def render_{n}' src/ --include='*.py' | head -20",
    "cd frontend && npm run build 2>&1 | tail -{n}",
    "ls -la src/components/panel_{n} && cat src/components/panel_{n}/index.ts",
]
SIZES = {
    "sqlite": "SELECT tbl_name, SUM(pgsize) FROM dbstat JOIN sqlite_master USING (name) GROUP BY tbl_name",
    "postgresql": "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables",
}


def send(count, client):
    """Submit so many calls, and return the bytes that each table then takes with its indexes."""
    from django.db import connection

    from classification.audit import chain
    from classifier_site.submitting import submit

    fields = {"requester": "kim", "context": {"cwd": "/home/kim/work/storefront", "session": str(uuid.uuid4())}}
    with connection.cursor() as cursor:
        for n in range(1, count + 1):
            call = bash(COMMANDS[n % len(COMMANDS)].format(n=n))
            assert submit({"tool_call": call, **fields}, client=client).classification.outcome_state == "CLASSIFIED"
            if n % 10 == 0:
                chain.seal()
            if n % 100 == 0 and connection.vendor == "postgresql":
                cursor.execute("VACUUM classification_auditrecord")
        cursor.execute(SIZES[connection.vendor])
        return Counter(dict(cursor.fetchall()))


def main():
    calls = arguments(__doc__, data=False, calls=1000).calls
    with new_database() as url:
        start_django(database_url=url)
        from django.db import connection

        from classification.models import Client

        client = Client.objects.create(name="coding-agent")
        before = send(200, client)
        grown = send(calls, client) - before
        for table, size in [*grown.most_common(), (f"Bytes a call on {connection.vendor}", grown.total())]:
            print(f"{table:40}{size / calls:8,.0f}")
        connection.close()


if __name__ == "__main__":
    main()
