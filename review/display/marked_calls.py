"""A tool call as a reviewer sees it: each argument as code or as a diff, with the parts that it was held for marked."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from classification.engine.risk.report import MOST_LISTED
from classification.engine.terms import Json
from classification.models import Classification
from review.display import dangers, hidden_text, listings
from review.display.dangers import Run
from review.display.listings import Line, Stretch

MOST_HARMLESS = 4
MOST_EDITS = 100
LINES_IN_A_ROW, CHARACTERS_IN_A_ROW = 4, 120
# What the agents' file tools and MCP's call their arguments.
PATH_NAMES = ("file_path", "path", "notebook_path", "target_file", "filePath")
OLD_AND_NEW_NAMES = (("old_string", "new_string"), ("old_str", "new_str"), ("oldText", "newText"))
CONTENT_NAMES = ("content", "contents", "file_text", "new_source")

_UNUSUAL = re.compile(r"[^\t\n\x20-\x7e]")
_PATCH = re.compile(r"\s*(?:\*\*\* Begin Patch|diff --git |--- .*\n\+\+\+ )")
_TAKES_INPUT = re.compile(r"<<|[|$]")

Marking = Callable[[str, str], list[Run]]
"""Gives the runs of a text, which is all or part of the named argument."""


@dataclass(frozen=True)
class ShownArgument:
    name: str
    stretches: list[Stretch]
    is_listing: bool
    """Whether it is a diff or is more than one short line. Otherwise it fits beside its name."""
    is_risky: bool
    abridged: Json | None


@dataclass(frozen=True)
class FileChange:
    """The start of an edit, a patch or a write, for a row of a list."""

    title: str
    lines: list[Line]
    more: int


def shown(classification: Classification) -> Json | None:
    """Return the template's data for a request's tool call, or None if it has none."""
    call = classification.tool_call
    if not call:
        return None
    risky, marker = classification.risky_operations, dangers.Marker([])

    def held_for(name: str) -> list[tuple[int, Json]]:
        return [pair for pair in enumerate(risky) if f"{pair[1]['field']}.".startswith(f"arguments.{name[:100]}.")]

    def mark(name: str, text: str) -> list[Run]:
        matches = [match | {"rank": rank} for rank, each in held_for(name) if (match := _match(each, text))]
        return [replace(run, text=visible(run.text)) for run in marker.runs(text, name, matches)]

    arguments = [
        ShownArgument(
            visible(" → ".join(names)),
            listings.folded(lines) if _may_fold(lines, is_risky=any(map(held_for, names))) else [Stretch(lines)],
            is_listing=len(lines) > 1 or any(line.change or line.is_long for line in lines),
            is_risky=any(map(held_for, names)),
            abridged=next(filter(None, map(call.get("abridged", {}).get, names)), None),
        )
        for names, lines in _laid_out(call, mark)
    ]
    return {
        "name": visible(call["name"]),
        "is_name_risky": any(each["field"] == "name" for each in risky),
        "description": call["description"],
        "hints": [name for name, value in call["annotations"].items() if value is True],
        # What it was held for comes first, then a file's path before its content. PostgreSQL keeps no order of keys.
        "arguments": sorted(arguments, key=lambda each: (not each.is_risky, each.is_listing, each.name)),
        "passages": list(map(_on_its_line, marker.passages))
        if len(json.dumps(call["arguments"])) > dangers.READ_AT_A_GLANCE
        else [],
    }


def file_change(call: Json | None) -> FileChange | None:
    """Return the first changed lines of a call that edits, patches or writes files, or None for any other."""
    if not call:
        return None
    laid_out = _laid_out(call, lambda _, text: [Run(text)] if text else [])
    changed = [line for _, lines in laid_out for line in lines if line.change and not _is_noise(line)]
    if not any(line.change != "header" for line in changed):
        return None
    first = [
        Line([Run(visible(_shortened("".join(run.text for run in line.runs))))], change=line.change)
        for line in changed[:LINES_IN_A_ROW]
    ]
    title = f"{call['name']}: {_path_in(call['arguments'])}".removesuffix(": ")
    return FileChange(title, first, len(changed) - len(first))


def operations(classification: Classification) -> Json:
    """Split a request's operations in two: the risky ones and a few more to show, and the others to fold away."""
    listed = classification.verdict["operations"]
    count = len(classification.risky_operations) + MOST_HARMLESS
    return {"shown": listed[:count], "others": listed[count:], "is_cut_off": len(listed) == MOST_LISTED}


def visible(text: str) -> str:
    """Reveal hidden text and spell out every control character, since one could make a command look like another."""

    def spelt_out(found: re.Match[str]) -> str:
        is_hidden = unicodedata.category(found[0]) in ("Cc", "Cf", "Zl", "Zp")
        return found[0].encode("unicode_escape").decode() if is_hidden else found[0]

    return _UNUSUAL.sub(spelt_out, hidden_text.revealed(text))


def _may_fold(lines: list[Line], *, is_risky: bool) -> bool:
    """Tell whether folding would leave an argument's dangers in sight.

    It might not if none could be marked, or if a marked line takes input from elsewhere, as `python - <<END` does.
    Nor if it has hidden text, of which only the first piece is marked.
    """
    if any(hidden_text.OPENING in run.text for line in lines for run in line.runs):
        return False
    marked = ["".join(run.text for run in line.runs) for line in lines if line.is_marked]
    return not is_risky or (bool(marked) and not any(map(_TAKES_INPUT.search, marked)))


def _laid_out(call: Json, mark: Marking) -> Iterator[tuple[tuple[str, ...], list[Line]]]:
    """Yield the lines of every argument with its name. An edit's old and new text come as one diff, with both names."""
    arguments = call["arguments"]
    if pair := _old_and_new(arguments):
        yield pair, listings.diff(*(mark(name, arguments[name]) for name in pair))
    for name, value in arguments.items():
        if name in pair:
            continue
        if _is_list_of_edits(value):
            yield (name,), [line for number, edit in enumerate(value, 1) for line in _edit(number, edit, name, mark)]
        elif not isinstance(value, str):
            yield (name,), listings.numbered(mark(name, json.dumps(value, ensure_ascii=False, indent=2)))
        elif name in CONTENT_NAMES and _path_in(arguments):
            yield (name,), listings.numbered(mark(name, value), "added")
        elif "patch" in call["name"].lower() and _PATCH.match(value):
            yield (name,), listings.patch(mark(name, value))
        else:
            yield (name,), listings.numbered(mark(name, value))


def _edit(number: int, edit: Json, name: str, mark: Marking) -> list[Line]:
    """Lay out one of several edits, under a header with its other fields, such as `replace_all`."""
    pair = _old_and_new(edit)
    others = {key: value for key, value in edit.items() if key not in pair}
    header = f"@@ {number} {json.dumps(others, ensure_ascii=False) if others else ''}".strip()
    return [Line([Run(visible(header))], change="header"), *listings.diff(*(mark(name, edit[key]) for key in pair))]


def _old_and_new(fields: Json) -> tuple[str, ...]:
    return next((pair for pair in OLD_AND_NEW_NAMES if all(isinstance(fields.get(name), str) for name in pair)), ())


def _is_list_of_edits(value: object) -> bool:
    if not isinstance(value, list) or not 0 < len(value) <= MOST_EDITS:
        return False
    return all(isinstance(each, dict) and _old_and_new(each) for each in value)


def _path_in(arguments: Json) -> str:
    return next((arguments[name] for name in PATH_NAMES if isinstance(arguments.get(name), str)), "")


def _is_noise(line: Line) -> bool:
    """Tell whether a line is a header that names no file."""
    return line.change == "header" and line.runs[0].text.startswith(("@@", "*** Begin", "*** End", "diff ", "--- "))


def _shortened(text: str) -> str:
    return text[:CHARACTERS_IN_A_ROW] + "…" * (len(text) > CHARACTERS_IN_A_ROW)


def _on_its_line(passage: dangers.Excerpt) -> dangers.Excerpt:
    """Drop the neighbouring lines from a passage of code, where they would read as part of the command."""
    place = f"{passage.place}, line {passage.line}" if passage.line > 1 else passage.place
    before, after = passage.before.rpartition("\n")[2], passage.after.partition("\n")[0]
    return replace(passage, place=place, before=before, after=after)


def _match(operation: Json, text: str) -> Json | None:
    """Find an operation's evidence in an argument's text.

    Its offsets count in the argument as it was sent, so in an abridged or nested one the evidence is searched for.
    """
    evidence, (start, end) = operation["evidence"], operation["span"] or (0, 0)
    if end and text.startswith(evidence[:20], start):
        return {"start": start, "end": end, "kind": "risk"}
    for spelling in (evidence, json.dumps(evidence, ensure_ascii=False)[1:-1]):
        if (start := text.find(spelling)) >= 0:
            return {"start": start, "end": start + len(spelling), "kind": "risk"}
    # Such as a command that came as a list of words.
    return {"start": 0, "end": len(text), "kind": "risk"} if len(text) <= dangers.READ_AT_A_GLANCE else None
