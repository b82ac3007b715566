"""What the tests of the readers share. No command in these tests is ever run."""

import pytest

from classification.engine.operations.calls import CallContext, ToolCall, read_call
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


def check(operations, expected):
    if expected == "passes":
        assert rules(operations) == set()
    else:
        assert expected in rules(operations)
