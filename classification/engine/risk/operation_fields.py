"""What a house rule sees of an operation: its fields in the result, uncut, and the parts of its command.

A field that cannot be given whole is left out. A rule whose answer depends on it then fails, which holds the request.
"""

import re
from collections.abc import Callable, Sequence

from classification.engine.operations import invocations
from classification.engine.operations.operation import Operation
from classification.engine.operations.steps import QUOTE_CHARACTERS
from classification.engine.policy.schema import HouseRule
from classification.engine.risk.report import MOST_LISTED, Rated
from classification.engine.terms import Json

# Thousands of operations can share one long command, and CEL copies it for each.
MOST_CHARACTERS = 2_000_000
LONG_FIELDS: dict[str, Callable[[Operation], object]] = {
    "target": lambda operation: operation.whole_target or operation.target,
    "evidence": lambda operation: operation.evidence.whole or operation.evidence.quote,
    "command": lambda operation: operation.command,
    "flags": invocations.flags_of,
    "operands": invocations.operands_of,
    "via": invocations.via_of,
    "on_project_files": invocations.is_on_project_files,
}

SAMPLE: Json = {
    "effect": "delete",
    "target": "notes.md",
    "reversible": False,
    "risk_level": "HIGH",
    "evidence": "git restore notes.md",
    "amount": 1.0,
    "currency": "USD",
    "asset": "uncommitted_work",
    "reach": "many",
    "environment": "unstated",
    "description": "Deletes uncommitted work",
    "field": "arguments.command",
    "span": [0, 20],
    "script": {"path": "tidy.sh", "line": 1, "text": "git restore notes.md"},
    "earlier_denial": "an id",
    "rule": "discards uncommitted work",
    "command": "git restore --worktree notes.md",
    "program": "git",
    "subcommand": "restore",
    "flags": ["--worktree"],
    "operands": ["notes.md"],
    "via": ["sudo git restore --worktree notes.md"],
    "cwd": ".",
    "on_project_files": True,
}
"""Every field, with a value of its type. A new rule is tried on it."""


def of_all(operations: Sequence[Rated], rules: Sequence[HouseRule]) -> list[Json]:
    """The fields of each operation, with only those long ones that these rules mention."""
    mentioned = {word for rule in rules for word in re.findall(r"\w+", rule.when)}
    long_fields = {name: read for name, read in LONG_FIELDS.items() if name in mentioned}
    listed: list[Json] = []
    characters = 0
    for rated in operations:
        operation, fields = rated.operation, _uncut(rated.as_result())
        characters += len(operation.whole_target) + len(operation.evidence.whole) + len(operation.command)
        if characters <= MOST_CHARACTERS or not listed:
            fields |= {name: read(operation) for name, read in long_fields.items()}
        if operation.script:
            # A session keeps only the start of each line of a script.
            is_cut = any(each.words[-1] == invocations.CUT for each in invocations.chain_of(operation))
            unknown = ("flags", "operands", "via") if is_cut else ()
            fields = {name: value for name, value in _uncut(fields).items() if name not in unknown}
        fields["program"], fields["subcommand"] = invocations.name_of(operation)
        listed.append(fields | {"rule": rated.rule.name if rated.rule else "", "cwd": invocations.cwd_of(operation)})
    return listed


def of_result(result: Json) -> list[Json]:
    """The fields that a stored result still has. An operation with none stands for those that it does not list."""
    listed = [_uncut(fields) for fields in result.get("operations", [])]
    return [*listed, {}] if len(listed) >= MOST_LISTED else listed


def _uncut(fields: Json) -> Json:
    texts = {name: fields.get(name, "") for name in ("target", "evidence", "command")}
    cut = [name for name, text in texts.items() if len(text) >= QUOTE_CHARACTERS or text.endswith("…")]
    return {name: value for name, value in fields.items() if name not in cut}
