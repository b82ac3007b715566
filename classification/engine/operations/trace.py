"""What the readers note beside a call's operations: what it writes, runs, copies, sends and chooses.

None of it is a risk alone. `memory/` uses it to judge the call by its session, and to learn what the call sets up.
Paths are as `paths.resolve` spells them.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from classification.engine.operations.steps import Command, Scope


@dataclass(frozen=True)
class Wrote:
    path: str
    text: str | None
    """None for a download or decoded text."""


@dataclass(frozen=True)
class Edited:
    """Part of a file is replaced. With nothing as `old`, `new` is inserted or appended."""

    path: str
    old: str
    new: str
    is_everywhere: bool = False
    is_appended: bool = False


@dataclass(frozen=True)
class Copied:
    source: str
    destination: str
    scope: "Scope"
    is_move: bool = False


@dataclass(frozen=True)
class Made:
    """A folder is made by a command that fails if it is already there."""

    path: str


@dataclass(frozen=True)
class Ran:
    path: str
    scope: "Scope"
    arguments: tuple[str, ...] = ()
    entry: str = ""
    """The Makefile target, recipe or package script."""
    live: frozenset[str] = frozenset()
    """`Trace.live` at that point."""


@dataclass(frozen=True)
class Sent:
    """Something goes to another host."""

    host: str
    scope: "Scope"
    is_push: bool = False


@dataclass(frozen=True)
class Opened:
    """A shell or console starts, and waits for what is typed."""

    scope: "Scope"


TraceEvent = Wrote | Edited | Copied | Made | Ran | Sent | Opened


@dataclass
class Trace:
    """The notes on one call or script, which all of its scopes share."""

    live_before: frozenset[str] = frozenset()
    """The kinds of cluster or account for which production had been chosen when it began."""
    chosen: dict[str, bool] = field(default_factory=dict)
    """For each kind that it has chosen since, whether it chose production."""
    exported: dict[str, str] = field(default_factory=dict)
    listed: dict[str, bool] = field(default_factory=dict)
    """The words that its loops and `find`s go through, each with whether it is known to match no folder."""
    events: list[TraceEvent] = field(default_factory=list)
    commands: list["Command"] = field(default_factory=list)

    @property
    def live(self) -> frozenset[str]:
        return frozenset(kind for kind in (*self.live_before, *self.chosen) if self.chosen.get(kind, True))
