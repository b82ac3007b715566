"""Looks a command up in the tables of programs. `policies/programs/README.md` gives their format."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import Any

from classification.engine.operations import limits
from classification.engine.operations.behaviours import Behaviour
from classification.engine.operations.knowledge import FOLDER, any_glob, load
from classification.engine.operations.steps import Command

GAP = "..."
END = "$"
SUBCOMMAND = re.compile(r"[A-Za-z][\w:-]{0,40}")


@dataclass(frozen=True)
class RowPattern:
    """One pattern of a row: subcommands in order, and the flags or words that must be present or absent."""

    subcommands: tuple[re.Pattern[str] | str, ...]
    present: tuple[re.Pattern[str], ...]
    absent: tuple[re.Pattern[str], ...]

    @classmethod
    def parse(cls, text: str) -> "RowPattern":
        subcommands: list[re.Pattern[str] | str] = []
        present, absent = [], []
        for token in text.split():
            if token in (GAP, END):
                subcommands.append(token)
            elif token[0] == "!":
                absent.append(any_glob(token[1:].split("|")))
            elif token[0] in "-~":
                present.append(any_glob(token.removeprefix("~").split("|")))
            else:
                subcommands.append(any_glob(token.split("|")))
        return cls(tuple(subcommands), tuple(present), tuple(absent))

    def matches(self, arguments: Sequence[str], spellings: Sequence[str]) -> bool:
        """Whether a command fits. `spellings` is its arguments, with each flag in every form that a row may name."""
        return (
            self._follows(arguments)
            and all(any(map(pattern.match, spellings)) for pattern in self.present)
            and not any(any(map(pattern.match, spellings)) for pattern in self.absent)
        )

    def _follows(self, arguments: Sequence[str]) -> bool:
        """Whether the subcommands come in order. A word after a flag is tried as its value and as a subcommand."""
        wanted = self.subcommands
        places, may_be_value = {0}, False
        for word in arguments:
            if len(wanted) in places or not places:
                break
            if word.startswith("-"):
                may_be_value = "=" not in word
                continue
            reached = set(places) if may_be_value else set()
            for place in places:
                if wanted[place] == GAP:
                    reached.add(place)
                    place += 1
                expected = wanted[place]
                if not isinstance(expected, str) and expected.match(word.lower()):
                    reached.add(place + 1)
            places, may_be_value = reached, False
        return any(wanted[place:] in ((), (END,)) for place in places)


@dataclass(frozen=True)
class ProgramTable:
    """One program's table."""

    rows: tuple[tuple[RowPattern, Behaviour], ...]
    otherwise: Behaviour | None
    """None leaves what no row matches to the general reading."""
    is_remote: bool
    dry_run: str
    abbreviated: tuple[str, ...]
    """The long flags of its rows, if the program takes any start of one for the whole."""

    @cached_property
    def _subcommands(self) -> re.Pattern[str] | None:
        firsts = [first for pattern, _ in self.rows for first in pattern.subcommands[:1] if not isinstance(first, str)]
        return re.compile("|".join(first.pattern for first in firsts)) if firsts else None

    def subcommand_at(self, words: Sequence[str]) -> int | None:
        """Find the subcommand: the first operand. A word after a flag is taken for its value, unless a row has it."""
        if self._subcommands:
            for place, (before, word) in enumerate(pairwise(words), 1):
                may_be_value = before.startswith("-") and "=" not in before
                if not word.startswith("-") and (not may_be_value or self._subcommands.match(word.lower())):
                    return place if SUBCOMMAND.fullmatch(word) else None
        return None

    def by_row(self, command: Command) -> list["ProgramTable"]:
        """A table for each row that matches the command."""
        tables = (replace(self, rows=(row,)) for row in self.rows)
        return [table for table in tables if table.behaviour_for(command)]

    def behaviour_for(self, command: Command) -> Behaviour | None:
        arguments = command.arguments
        limits.spend(len(self.rows) * len(arguments) // 200)
        paired = [f"{flag}={value}" for flag, value in pairwise(arguments) if flag[:1] == "-"]
        spellings = [*arguments, *command.flags, *paired]
        starts = tuple(flag for flag in command.flags if flag.startswith("--") and len(flag) > 3)
        spellings += [flag for flag in self.abbreviated if flag.startswith(starts)]
        return next((behaviour for pattern, behaviour in self.rows if pattern.matches(arguments, spellings)), None)


TABLES: dict[str, dict[str, str]] = {
    program: table
    for file in sorted((FOLDER / "catalogue").glob("*.yaml"))
    for programs, table in load(f"catalogue/{file.name}").items()
    for program in programs.split()
}


def entry_for(program: str) -> ProgramTable | None:
    name = program if program in TABLES else program.partition(".")[0] + ".*"
    return _compiled(name) if name in TABLES else None


@lru_cache(maxsize=1024)
def declared_entry(rows: tuple[tuple[str, str | bool], ...]) -> ProgramTable:
    """Compile a table from a policy's own `programs`."""
    return _entry(dict(rows))


@cache
def _compiled(program: str) -> ProgramTable:
    return _entry(TABLES[program])


def _entry(rows_and_options: Mapping[str, Any]) -> ProgramTable:
    table = dict(rows_and_options)
    otherwise, is_remote, dry_run = table.pop("otherwise", ""), table.pop("remote", False), table.pop("dry_run", "")
    abbreviated = re.findall(r"--[a-z-]+", " ".join(table.values())) if table.pop("abbreviates", False) else []
    rows = tuple(
        (RowPattern.parse(pattern), Behaviour.parse(behaviour))
        for behaviour, patterns in table.items()
        for pattern in re.split(r",\s", patterns)
    )
    return ProgramTable(
        rows, Behaviour.parse(otherwise) if otherwise else None, bool(is_remote), dry_run, tuple(abbreviated)
    )
