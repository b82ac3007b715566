"""What is kept of a tool call once it has been judged."""

import json
import re
from dataclasses import replace

from classification.audit.entries import sha256
from classification.engine.admission.tool_calls import Context
from classification.engine.operations.calls import ToolCall
from classification.engine.operations.describing import TARGET_CHARACTERS
from classification.engine.terms import Json, Risk, State
from classification.engine.verdict import Verdict
from classification.models import Classification
from classification.privacy.masking import Masker

LINE_CHARACTERS = 500
MAIN_ARGUMENTS = ("command", "cmd", "sql", "query", "file_path", "path")
LONG_ARGUMENT = 2000
END_CHARACTERS = 500
LONGEST_SECRET = 8000
QUOTED = re.compile("“.*”", re.DOTALL)


def hash_of(call: ToolCall, context: Context) -> str:
    """Equal for the same call in the same place, in whichever shape it came. Secrets count."""
    return sha256(json.dumps([call.name, call.arguments, context.cwd, context.environment], sort_keys=True))


def keep(classification: Classification, call: ToolCall, verdict: Verdict) -> Verdict:
    """Put the call on its unsaved round, and mask its secrets there and in the verdict that is returned."""
    holding = [each for each in verdict.operations if Risk(each["risk_level"]).hold_priority]
    is_held = verdict.state is State.ESCALATED
    masker = Masker(vars(call if is_held else _without_unread_middles(call, verdict)), holding)
    kept = masker.call
    classification.text = line_of(kept)
    classification.original_text = masker.quote(classification.original_text)
    classification.context = masker.quotes_in(classification.context, "content", "earlier_texts")
    # A reviewer needs all of it. Otherwise every file that an agent writes would be stored here a second time.
    classification.tool_call = kept if is_held else _abridged(kept, call)
    assert verdict.explanation
    return replace(
        verdict,
        operations=tuple(_masked_operation(each, masker) for each in verdict.operations),
        review_actions=tuple(QUOTED.sub(lambda found: masker.quote(found[0]), each) for each in verdict.review_actions),
        explanation=verdict.explanation | {"risk": masker.quotes_in(verdict.explanation["risk"], "evidence")},
    )


def replayed(classification: Classification) -> ToolCall | None:
    """Masked and perhaps abridged, so fit to compare two policies on, and not to decide by."""
    call = classification.tool_call
    return ToolCall(call["name"], call["arguments"], call["description"], call["annotations"]) if call else None


def line_of(call: Json) -> str:
    """A call on one line, for lists and messages: `Bash: git clean -fdx`, or `refund: {"amount": 20}`."""
    others = dict(call["arguments"])
    main = next((name for name in MAIN_ARGUMENTS if isinstance(others.get(name), str)), None)
    said = others.pop(main) if main else ""
    whole = f"{call['name']}: {said.strip()} {_as_text(others) if others else ''}".strip().removesuffix(":")
    # A line break ends a command, so it must not pass for a space.
    line = " ".join(whole[: 10 * LINE_CHARACTERS].replace("\n", " ⏎ ").split())
    is_whole = len(line) <= LINE_CHARACTERS and len(whole) <= 10 * LINE_CHARACTERS
    return line if is_whole else f"{line[:LINE_CHARACTERS]}…"


def _masked_operation(operation: Json, masker: Masker) -> Json:
    """The description is Sluice's own words around the target, which it puts on one line and may cut short."""
    plain, masked = (" ".join(text.split()) for text in (operation["target"], masker.quote(operation["target"])))
    description = operation["description"].replace(plain[:TARGET_CHARACTERS], masked[:TARGET_CHARACTERS])
    return dict(masker.quotes_in(operation, "target", "evidence", "field"), description=description)


def _without_unread_middles(call: ToolCall, verdict: Verdict) -> ToolCall:
    """Masking a megabyte takes longer than judging it, and is needless for what is neither kept nor quoted."""
    quoted, reach = {each["field"] for each in verdict.operations}, END_CHARACTERS + LONGEST_SECRET
    ends = {
        name: value[:reach] + value[-reach:]
        for name, value in call.arguments.items()
        if isinstance(value, str) and len(value) > 2 * reach and f"arguments.{name}" not in quoted
    }
    return replace(call, arguments=call.arguments | ends)


def _abridged(kept: Json, call: ToolCall) -> Json:
    arguments, abridged = {}, {}
    for (name, value), sent in zip(kept["arguments"].items(), call.arguments.values(), strict=True):
        arguments[name] = value
        if len(text := _as_text(value)) > LONG_ARGUMENT:
            arguments[name] = f"{text[:END_CHARACTERS]}\n…\n{text[-END_CHARACTERS:]}"
            abridged[name] = {"characters": len(whole := _as_text(sent)), "sha256": sha256(whole)}
    shorter = kept | {"arguments": arguments, "description": kept["description"][:LONG_ARGUMENT]}
    return shorter | ({"abridged": abridged} if abridged else {})


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
