"""What is kept of a tool call once it has been judged."""

import json
from dataclasses import replace

from classification.audit.entries import sha256
from classification.engine.operations.calls import ToolCall
from classification.engine.terms import Json
from classification.engine.verdict import Verdict
from classification.models import Classification
from classification.privacy.originals import keyed_hash

LINE_CHARACTERS = 500
MAIN_ARGUMENTS = ("command", "cmd", "sql", "query", "file_path", "path")
LONG_ARGUMENT = 2000
END_CHARACTERS = 500
LONGEST_SECRET = 8000


def hash_of(call: Json, context: Json) -> str:
    """Hash a call with the place where it would run, whichever provider's shape it came in."""
    where = [context.get("cwd"), context.get("environment")]
    # Only where they are sent, so that stored hashes keep their meaning.
    where += [[name, context[name]] for name in ("root", "repository", "branch") if context.get(name)]
    return sha256(json.dumps([call["name"], call["arguments"], *where], sort_keys=True))


def replayed(classification: Classification) -> ToolCall | None:
    """Rebuild a stored call. It is masked and perhaps abridged: fit to compare policies on, but not to decide by."""
    call = classification.tool_call
    return ToolCall(call["name"], call["arguments"], call["description"], call["annotations"]) if call else None


def line_of(call: Json) -> str:
    """Put a call on one line, for lists and messages: `Bash: git clean -fdx`, or `refund: {"amount": 20}`."""
    others = dict(call["arguments"])
    main = next((name for name in MAIN_ARGUMENTS if isinstance(others.get(name), str)), None)
    said = others.pop(main) if main else ""
    whole = f"{call['name']}: {said.strip()} {_as_text(others) if others else ''}".strip().removesuffix(":")
    # A line break ends a command, so it must not pass for a space.
    line = " ".join(whole[: 10 * LINE_CHARACTERS].replace("\n", " ⏎ ").split())
    is_whole = len(line) <= LINE_CHARACTERS and len(whole) <= 10 * LINE_CHARACTERS
    return line if is_whole else f"{line[:LINE_CHARACTERS]}…"


def tool_of(classification: Classification, verdict: Verdict) -> str:
    """Name a masked call by its gravest program, such as `git push`, or else by its tool. A worded request has none."""
    if not (call := classification.tool_call):
        return ""
    # A word that the masked call lacks may be a secret.
    arguments, words = _as_text(call["arguments"]), verdict.program.split()
    return verdict.program if words and all(word in arguments for word in words) else str(call["name"])


def without_unread_middles(call: ToolCall, verdict: Verdict) -> ToolCall:
    """Drop what is neither kept nor quoted from long arguments. Masking a megabyte takes longer than judging it."""
    quoted, reach = {each["field"] for each in verdict.operations}, END_CHARACTERS + LONGEST_SECRET
    ends = {
        name: value[:reach] + value[-reach:]
        for name, value in call.arguments.items()
        if isinstance(value, str) and len(value) > 2 * reach and f"arguments.{name}" not in quoted
    }
    return replace(call, arguments=call.arguments | ends)


def abridged(kept: Json, call: ToolCall) -> Json:
    """Cut the masked call's long arguments down to their ends, and note each one's length and keyed hash."""
    arguments, cut = {}, {}
    for (name, value), sent in zip(kept["arguments"].items(), call.arguments.values(), strict=True):
        arguments[name] = value
        if len(text := _as_text(value)) > LONG_ARGUMENT:
            arguments[name] = f"{text[:END_CHARACTERS]}\n…\n{text[-END_CHARACTERS:]}"
            cut[name] = {"characters": len(whole := _as_text(sent)), "sha256": keyed_hash(sha256(whole))}
    shorter = kept | {"arguments": arguments, "description": kept["description"][:LONG_ARGUMENT]}
    return shorter | ({"abridged": cut} if cut else {})


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
