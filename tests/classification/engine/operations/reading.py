"""What the tests of the readers share. No command in these tests is ever run."""

import pytest

from classification.engine.operations.calls import CallContext, ToolCall, read_call
from classification.engine.operations.describing import describe
from classification.engine.operations.names import Names
from classification.engine.risk.rules import rule_for

NO_NAMES = Names()


def call(name, arguments, names=NO_NAMES, **context):
    return read_call(ToolCall(name, arguments), CallContext(**context), names)


def shell(command, names=NO_NAMES, **context):
    return call("Bash", {"command": command}, names, **context)


def rules(operations):
    return {rule.name for rule in map(rule_for, operations) if rule}


def floor(operations):
    return max((rule.floor.floor for rule in map(rule_for, operations) if rule), default=0)


def cases(table):
    """A line that is not indented names a rule, or is `passes`. The lines under it are its cases; ⏎ is a new line."""
    rows, expected = [], None
    for line in filter(str.strip, table.splitlines()):
        if line.startswith(" "):
            rows.append(pytest.param(line.strip().replace("⏎", "\n"), expected, id=line.strip()))
        else:
            expected = line
    return pytest.mark.parametrize(("text", "expected"), rows)


def assert_read(operations):
    assert not [words for words in map(describe, operations) if "its reader failed" in words]


def check(operations, expected):
    """`passes` needs an operation that a reader found: `read_call` gives "nothing" when they found none."""
    if expected == "passes":
        assert [operation for operation in operations if operation.target != "nothing"]
        assert rules(operations) == set()
    else:
        assert expected in rules(operations)
