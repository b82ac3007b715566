"""What a call costs late in a long agent session, beside the same call at the start of one.

It measures CPU time through `submit`. The early and late calls take turns, so that both meet the same machine and the
same database. With `--totals 1`, a house rule reads the totals on every call. Set DATABASE_URL for PostgreSQL.
"""

import statistics
import time

from benchmarks.common import arguments, start_django
from tests.support.requests import bash
from tests.support.server import new_database

PROJECT = "/home/kim/work/storefront"
SCRIPT = "#!/bin/sh\nset -e\nmkdir -p out/{n}\npython tools/export.py --part {n} > out/{n}/data.csv\nrm -rf build/tmp\n"
RULE = {"name": "runaway", "when": "totals.session.calls > 1000000", "then": "hold"}


def call_number(n):
    """The nth call of a session that reads, edits, tests, and writes and runs a script in every ten calls."""
    module, script = f"{PROJECT}/src/panel_{n}.py", f"{PROJECT}/tools/job_{n // 10}.sh"
    return [
        bash("git status --short"),
        {"name": "Read", "arguments": {"file_path": module}},
        bash(f"grep -rn 'def render_{n}' src/ | head -20"),
        {"name": "Edit", "arguments": {"file_path": module, "old_string": "limit = 1", "new_string": f"limit = {n}"}},
        bash(f"pytest tests/test_panel_{n}.py -x -q"),
        {"name": "Write", "arguments": {"file_path": script, "content": SCRIPT.format(n=n)}},
        bash(f"sh {script}"),
        bash(f"mkdir scratch_{n}"),
        bash("git diff --stat"),
        bash(f"git commit -am 'Raise limit {n}'"),
    ][n % 10]


def main():
    options = arguments(__doc__, data=False, calls=2000, compared=200, totals=0)
    with new_database() as url:
        start_django(database_url=url)
        from django.db import connection

        from classification.models import Client
        from classification.policies.policy_versions import load_policy
        from classifier_site.submitting import submit

        client = Client.objects.create(name="coding-agent")
        if options.totals:
            load_policy("default", config={"house_rules": [RULE]}, examples=None, actor="benchmark")

        def cost(session, n):
            body = {"tool_call": call_number(n), "requester": "kim", "context": {"cwd": PROJECT, "session": session}}
            started = time.process_time()
            assert submit(body, client=client).classification.outcome_state == "CLASSIFIED", body
            return (time.process_time() - started) * 1000

        for n in range(options.calls):
            cost("long", n)
        compared = range(options.calls, options.calls + options.compared)
        pairs = [(cost(None, n), cost(f"short-{n // 10}", n), cost("long", n)) for n in compared]
        none, early, late = (statistics.fmean(column) for column in zip(*pairs, strict=True))
        print(f"Mean CPU ms on {connection.vendor}: no session {none:.2f}, first ten calls {early:.2f}")
        print(f"After {options.calls:,} calls: {late:.2f}, which is {late / early:.2f} times as much")
        connection.close()


if __name__ == "__main__":
    main()
