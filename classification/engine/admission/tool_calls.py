"""Reading a tool call in any provider's format. One that could be read two ways is refused: what is judged must run."""

import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator, Field

from classification.engine.admission.bodies import (
    Body,
    Name,
    Text,
    check_storable,
    is_blank,
    loads,
    malformed,
    unknown_fields,
    validate,
)
from classification.engine.operations.calls import CallContext, ToolCall
from classification.engine.terms import Json

ARGUMENT_FIELDS = ("arguments", "input", "args")
WRAPPERS = ("function", "custom")
# Providers add these, and none changes what the tool is given.
BOOKKEEPING = frozenset(
    {"id", "call_id", "index", "status", "namespace", "server_label", "server_name", "caller", "cache_control"}
    | {"extra_content", "provider_specific_fields", "_meta", "task", "title"}
)
ARGUMENTS_DEPTH = 3
CREDENTIALS = re.compile(r"(?<=://)[^/]*@|^[^/:@]*:[^/]*@|\?.*")

Location = Annotated[str, Field(max_length=4096)]


class SentFunction(Body):
    name: Name | None = None
    arguments: Json | str | None = Field(None, description="An object, or OpenAI's JSON string of one.")
    input: Json | str | None = Field(None, description="Anthropic's name for them, or the text of a custom tool.")
    args: Json | None = Field(None, description="LangChain's and Gemini's name for them.")
    description: Text | None = Field(None, description="The tool's own.")


class SentCall(SentFunction):
    """MCP's `name` and `arguments`, a function call from either of OpenAI's APIs, or Anthropic's `tool_use`."""

    type: Name | None = None
    function: SentFunction | None = Field(None, description="Where OpenAI's Chat Completions put the call.")
    custom: SentFunction | None = Field(None, description="Where they put the call of a custom tool.")
    annotations: Json | None = Field(None, description="MCP's. They can raise the risk, and never lower it.")


def _without_credentials(repository: str) -> str:
    """Turn `https://kim:token@host/shop.git?key=1` into `https://host/shop.git`."""
    return CREDENTIALS.sub("", repository)


class Context(Body):
    """Where a call would run, and which agent makes it."""

    cwd: Location | None = Field(None, description="Paths are resolved against it.")
    root: Location | None = Field(None, description="The project's folder. Without it, that is `cwd`.")
    repository: Annotated[Location, AfterValidator(_without_credentials)] | None = Field(
        None, examples=["github.com/acme/shop"]
    )
    branch: Location | None = None
    environment: Name | None = Field(None, examples=["production"])
    session: Name | None = None
    agent: Name | None = Field(None, examples=["codex"])

    def for_engine(self) -> CallContext:
        return CallContext(**dict(self))


class _Envelope(Body):
    tool_call: SentCall


def read_tool_call(sent: object) -> tuple[ToolCall, list[str]]:
    """Validate a sent call, and return it with a warning for each field that was ignored."""
    if not isinstance(sent, dict):
        raise malformed("tool_call", "must be a JSON object")
    parts = dict(_parts(sent))
    name_field, name = _only(parts, ("name",))
    field, arguments = _only(parts, ARGUMENT_FIELDS)
    if isinstance(arguments, str):
        is_free_text = field.endswith(".input") and sent.get("type") in ("custom", "custom_tool_call")
        # OpenAI sends an empty string for a tool that takes no arguments.
        arguments = {"input": arguments} if is_free_text else loads(arguments or "{}", field)
    elif arguments is None:
        arguments = {}
    if not isinstance(arguments, dict):
        raise malformed(field, "must be a JSON object, or a JSON string of one")
    check_storable(arguments, field, ARGUMENTS_DEPTH)
    check_storable(name, name_field)
    call = validate(_Envelope, {"tool_call": sent}).tool_call
    if not isinstance(name, str) or is_blank(name):
        raise malformed(name_field, "is missing" if name is None else "is blank")

    warnings = []
    for path, part in parts.items():
        ignored = [key for key, value in part.items() if value and key not in BOOKKEEPING]
        known = (SentCall if part is sent else SentFunction).model_fields
        warnings += unknown_fields(ignored, known, inside=f"{path}.")
    if warnings and not arguments:
        # They may be in that field, and the call would then be judged without them.
        raise malformed(field, "is missing or empty, and the call has a field that Sluice does not know")
    description = next((part["description"] for part in parts.values() if part.get("description")), "")
    return ToolCall(name, arguments, description, call.annotations or {}), warnings


def _parts(sent: Json) -> Iterator[tuple[str, Json]]:
    yield "tool_call", sent
    for wrapper in WRAPPERS:
        if isinstance(part := sent.get(wrapper), dict):
            yield f"tool_call.{wrapper}", part
        elif part is not None:
            raise malformed(f"tool_call.{wrapper}", "must be a JSON object")


def _only(parts: dict[str, Json], names: tuple[str, ...]) -> tuple[str, object]:
    """Return the path and value of the one field with any of these names, or else its expected path and None."""
    found = [
        (f"{path}.{name}", part[name]) for path, part in parts.items() for name in names if part.get(name) is not None
    ]
    if len(found) > 1:
        raise malformed(found[1][0], f"is given beside {found[0][0]}; send one of the two")
    return found[0] if found else (f"{list(parts)[-1]}.{names[0]}", None)
