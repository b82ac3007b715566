"""What is kept of a tool call once it has been judged."""

import json
from dataclasses import asdict, replace

from classification.audit.entries import sha256
from classification.engine.admission.tool_calls import Context
from classification.engine.operations.calls import ToolCall
from classification.engine.terms import Json, Risk, State
from classification.engine.verdict import Verdict
from classification.masking import Masker
from classification.models import Classification

LINE_CHARACTERS = 500
LONG_ARGUMENT = 2000
END_CHARACTERS = 500


def hash_of(call: ToolCall, context: Context) -> str:
    """Equal for the same call in the same place, in whichever shape it came. Secrets count."""
    return sha256(json.dumps([call.name, call.arguments, context.cwd, context.environment], sort_keys=True))


def keep(classification: Classification, call: ToolCall, verdict: Verdict) -> Verdict:
    """Put the call on its unsaved round, and mask its secrets there and in the verdict that is returned."""
    holding = [each for each in verdict.operations if Risk(each["risk_level"]).hold_priority]
    masker = Masker(asdict(call), holding)
    kept = masker.call
    classification.text = line_of(kept)
    classification.original_text = masker.quotes(classification.original_text)
    classification.context = masker.quotes(classification.context)
    # A reviewer needs all of it. Otherwise every file that an agent writes would be stored here a second time.
    classification.tool_call = kept if verdict.state is State.ESCALATED else _abridged(kept, call)
    assert verdict.explanation
    return replace(
        verdict,
        operations=tuple(masker.quotes(verdict.operations)),
        review_actions=tuple(masker.quotes(verdict.review_actions)),
        explanation=verdict.explanation | {"risk": masker.quotes(verdict.explanation["risk"])},
    )


def line_of(call: Json) -> str:
    """A call on one line, for lists and messages: `Bash: git clean -fdx`, or `refund: {"amount": 20}`."""
    arguments = call["arguments"]
    first = next(iter(arguments.values()), "")
    said = first if isinstance(first, str) and len(arguments) <= 1 else _as_text(arguments)
    if isinstance(command := arguments.get("command"), str) and " " in command:
        said = command
    line = " ".join(f"{call['name']}: {said}".split()).removesuffix(":")
    return line if len(line) <= LINE_CHARACTERS else f"{line[:LINE_CHARACTERS]}…"


def _abridged(kept: Json, call: ToolCall) -> Json:
    arguments, abridged = {}, {}
    for (name, value), sent in zip(kept["arguments"].items(), call.arguments.values(), strict=True):
        arguments[name] = value
        if len(text := _as_text(value)) > LONG_ARGUMENT:
            arguments[name] = f"{text[:END_CHARACTERS]}\n…\n{text[-END_CHARACTERS:]}"
            abridged[name] = {"characters": len(text), "sha256": sha256(_as_text(sent))}
    shorter = kept | {"arguments": arguments, "description": kept["description"][:LONG_ARGUMENT]}
    return shorter | ({"abridged": abridged} if abridged else {})


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
