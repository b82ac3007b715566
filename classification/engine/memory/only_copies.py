"""Follows files that a session moves to a disposable place, such as `/tmp/uploads` or `src.bak`.

Deleting such a place would pass by its name, but it now loses the only copy of what was moved there.
"""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import replace

from classification.engine.memory.denials import covers
from classification.engine.memory.facts import is_within
from classification.engine.operations import limits, paths
from classification.engine.operations.operation import Asset, Concern, Effect, Evidence, Operation
from classification.engine.operations.trace import Copied


class OnlyCopies:
    """The paths that hold only copies, in the course of one call."""

    def __init__(self, known: Sequence[str]) -> None:
        self.since: dict[str, Evidence | None] = dict.fromkeys(known)
        """Each path, with the move that led there if that is in this call."""

    def follow(self, move: Copied, is_held: Callable[[Operation], bool]) -> None:
        """Note where a move puts something that could not have been deleted unasked."""
        scope, name = move.scope, posixpath.basename(move.source)
        limits.spend(len(self.since) // 100)
        leaving = [path for path in self.since if covers(move.source, path)]
        for path in leaving:
            del self.since[path]
        is_folder = not posixpath.splitext(name)[1] and not name.startswith(".")
        if leaving or is_held(paths.deleting(move.source, scope, is_recursive=is_folder)):
            # `mv uploads /tmp/old` gives `/tmp/old` or `/tmp/old/uploads`, and deleting the first takes the second.
            path = f"{move.destination.removesuffix(f'/{name}')}/{name}"
            if paths.deleting(path, scope).asset is Asset.DISPOSABLE:
                self.since.setdefault(path, scope.evidence)

    def marked_if_lost(self, operation: Operation) -> Operation:
        """The operation, as a loss if it deletes one of the paths after the move."""
        if operation.effect is not Effect.DELETE or not operation.path:
            return operation
        limits.spend(len(self.since) // 100)
        lost = [path for path, move in self.since.items() if not _is_before(operation.evidence, move)]
        gone = [path for path in lost if covers(operation.path, path)]
        for path in gone:
            del self.since[path]
        if operation.asset is Asset.DISPOSABLE and (gone or any(is_within(operation.path, path) for path in lost)):
            return replace(operation, asset=Asset.FILES, reversible=False, concern=Concern.ONLY_COPY)
        return operation


def _is_before(deletion: Evidence, move: Evidence | None) -> bool:
    return bool(move and move.span and deletion.span and deletion.span[1] <= move.span[0])
