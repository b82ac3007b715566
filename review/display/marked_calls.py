"""A tool call as a reviewer sees it: each argument as code, with the parts that it was held for marked."""

import json
import re
import unicodedata
from dataclasses import dataclass, replace

from classification.engine.risk.report import MOST_LISTED
from classification.engine.terms import Json, Risk
from classification.models import Classification
from review.display import dangers

MOST_HARMLESS = 4
_UNUSUAL = re.compile(r"[^\t\n\x20-\x7e]")


@dataclass(frozen=True)
class Argument:
    name: str
    runs: list[dangers.Run]
    is_risky: bool
    abridged: Json | None


def shown(classification: Classification) -> Json | None:
    """The template's data for a request's tool call, or None if it has none."""
    call = classification.tool_call
    if not call:
        return None
    risky = _risky(classification)
    marker = dangers.Marker([])
    arguments = []
    for name, value in call["arguments"].items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
        own = [each for each in risky if f"{each['field']}.".startswith(f"arguments.{name[:100]}.")]
        runs = marker.runs(text, name, [match for each in own if (match := _match(each, text))])
        runs = [replace(run, text=visible(run.text)) for run in runs]
        arguments.append(Argument(visible(name), runs, bool(own), call.get("abridged", {}).get(name)))
    return {
        "name": visible(call["name"]),
        "is_name_risky": any(each["field"] == "name" for each in risky),
        "description": call["description"],
        "hints": [name for name, value in call["annotations"].items() if value is True],
        # What it was held for comes first, and a file's long content last.
        "arguments": sorted(arguments, key=lambda each: (not each.is_risky, sum(len(run.text) for run in each.runs))),
        "passages": marker.passages if len(json.dumps(call["arguments"])) > dangers.READ_AT_A_GLANCE else [],
    }


def operations(classification: Classification) -> Json:
    """A request's operations in two lists: the risky ones and a few more to show, and the others to fold away."""
    listed = classification.verdict["operations"]
    count = len(_risky(classification)) + MOST_HARMLESS
    return {"shown": listed[:count], "others": listed[count:], "is_cut_off": len(listed) == MOST_LISTED}


def visible(text: str) -> str:
    """The text with its control characters spelt out, since one could make a command look like another."""

    def spelt_out(found: re.Match[str]) -> str:
        is_hidden = unicodedata.category(found[0]) in ("Cc", "Cf", "Zl", "Zp")
        return found[0].encode("unicode_escape").decode() if is_hidden else found[0]

    return _UNUSUAL.sub(spelt_out, text)


def _risky(classification: Classification) -> list[Json]:
    return [each for each in classification.verdict["operations"] if Risk(each["risk_level"]).hold_priority]


def _match(operation: Json, text: str) -> Json | None:
    """Where an operation's evidence is in an argument's text.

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
