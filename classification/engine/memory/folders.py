"""Which folders a session has surely made and moved nothing into, so that deleting them loses nothing of before."""

import re
from collections.abc import Sequence
from dataclasses import replace

from classification.engine.memory.facts import ANYTHING, is_within
from classification.engine.memory.writing import MOVES
from classification.engine.operations import paths
from classification.engine.operations.calls import ToolCall
from classification.engine.operations.operation import Asset, Effect, Operation, Reach
from classification.engine.operations.tools.arguments import flattened
from classification.engine.operations.trace import Copied, Made, Trace

# After any of these, a call can succeed though its `mkdir` has failed.
HIDES_FAILURE = re.compile(r"[;|\n`!(]|(?<!&)&(?!&)|2>")
RUNS_MKDIR = re.compile(r"(?:^|&& *|\s-l?c )mkdir ")


def made_by(call: ToolCall, trace: Trace) -> tuple[str, ...]:
    """The folders of each `mkdir` without `-p`, if the agent would have seen it fail."""
    made = tuple(event.path for event in trace.events if isinstance(event, Made) and _is_certain(event.path))
    text = _text_of(call) if made else ""
    is_in_background = any(value is True for key, value in call.arguments.items() if "background" in key)
    is_seen = RUNS_MKDIR.search(text) and not HIDES_FAILURE.search(text)
    return made if is_seen and not is_in_background else ()


def moved_by(call: ToolCall, trace: Trace, operations: Sequence[Operation], folders: Sequence[str]) -> list[str]:
    """Where the call moves or links something to, and the new folders that it moves away."""
    moves = [event for event in trace.events if isinstance(event, Copied) and event.is_move]
    runs_something = trace.commands or any(operation.effect is Effect.EXECUTE for operation in operations)
    if folders and runs_something and len(MOVES.findall(_text_of(call))) > len(moves):
        return [ANYTHING]
    moved = [folder for folder in folders for move in moves if is_within(folder, move.source)]
    for move in moves:
        if not any(is_within(move.source, folder) and is_within(move.destination, folder) for folder in folders):
            is_known = _is_certain(move.destination) and not move.scope.is_elsewhere
            moved.append(move.destination if is_known else ANYTHING)
    return moved


def deleted_by(operations: Sequence[Operation], folders: Sequence[str]) -> list[str]:
    """The new folders that are gone afterwards. Something else may then take their names."""
    deleted = [operation.path for operation in operations if operation.effect is Effect.DELETE and operation.path]
    return [folder for path in deleted for folder in folders if is_within(folder, path)]


def excused_if_inside(operation: Operation, folders: Sequence[str]) -> Operation:
    """The operation, as the deletion of something disposable if it deletes within one of the folders."""
    if operation.effect is not Effect.DELETE or operation.asset in paths.GUARDED or operation.reach is Reach.EVERYTHING:
        return operation
    is_inside = not {"$", "`"} & set(operation.path) and any(is_within(operation.path, folder) for folder in folders)
    return replace(operation, asset=Asset.DISPOSABLE, reversible=True) if is_inside else operation


def _is_certain(path: str) -> bool:
    return paths.is_absolute(path) and not set(path) & set("$*?`[")


def _text_of(call: ToolCall) -> str:
    """All that the call's arguments say, except in remarks to a person."""
    remarks = ("description", "justification", "explanation")
    return " ".join(each.text for each in flattened(call.arguments) if each.text and each.name not in remarks).strip()
