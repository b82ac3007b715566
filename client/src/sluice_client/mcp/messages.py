"""The little of MCP's JSON-RPC that the proxy has to read and write."""

import json
from typing import Any

from sluice_client.results import Json

PARSE_ERROR, INVALID_REQUEST, INTERNAL_ERROR = -32700, -32600, -32603


class UnreadableMessage(Exception):
    """A message that is not sent on, because the proxy cannot be sure what the server would make of it."""

    def __init__(self, cause: str, *, id: Any = None, code: int = INVALID_REQUEST) -> None:
        self.reply = error(id, code, f"sluice-mcp did not pass this message on: {cause}")


def read(content: bytes) -> tuple[Any, bytes]:
    """Parse and check a message, and return it with the bytes to send on.

    They are the message written out again: parsers differ on repeated keys and on what ends a line, and the server must
    get the very call that Sluice judged.
    """
    try:
        message = json.loads(content)
        rewritten = json.dumps(message, allow_nan=False, separators=(",", ":")).encode()
    except (ValueError, RecursionError) as cause:
        raise UnreadableMessage(f"it is not JSON ({cause}).", code=PARSE_ERROR) from cause
    for each in message if isinstance(message, list) else [message]:
        _check(each)
        if each is not message and method_of(each) == "tools/call":
            raise UnreadableMessage("a tool call cannot be part of a batch.")
    return message, rewritten


def _check(message: Any) -> None:
    if not isinstance(message, dict) or not isinstance(message.get("method", ""), str):
        raise UnreadableMessage("it is not a JSON-RPC message.")
    id, params = message.get("id"), message.get("params")
    _require_exact_case(message, ("method", "params"), id)
    if method_of(message) != "tools/call":
        return
    if not (isinstance(id, str | int) and isinstance(params, dict) and isinstance(params.get("name"), str)):
        raise UnreadableMessage("a tool call needs an id and a name.", id=id)
    if not all(isinstance(params.get(name), dict | None) for name in ("arguments", "inputResponses", "_meta")):
        raise UnreadableMessage("a tool call's arguments, inputResponses and _meta must be objects.", id=id)
    _require_exact_case(params, ("name", "arguments", "inputResponses", "requestState"), id)


def _require_exact_case(fields: Json, names: tuple[str, ...], id: Any) -> None:
    """Refuse a key such as `Arguments`. Go's JSON decoder ignores case, so a server could act on it unjudged."""
    exact = {name.casefold(): name for name in names}
    for name in fields:
        if exact.get(name.casefold(), name) != name:
            raise UnreadableMessage(f"{name!r} must be written {exact[name.casefold()]!r}.", id=id)


def method_of(message: Any) -> str | None:
    return message.get("method") if isinstance(message, dict) else None


def meta_of(call: Json) -> Json:
    return call["params"].get("_meta") or {}


def server_name_in(reply: Any) -> str | None:
    """Find the name that a server gives itself: in its handshake or, from protocol 2026-07-28, in any result."""
    match reply:
        case {
            "result": {"serverInfo": {"name": str(name)}}
            | {"_meta": {"io.modelcontextprotocol/serverInfo": {"name": str(name)}}}
        }:
            return name
    return None


def handshake(version: str) -> Json:
    params = {"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "sluice-mcp", "version": "1"}}
    return {"jsonrpc": "2.0", "id": "sluice-handshake", "method": "initialize", "params": params}


def error(id: Any, code: int, text: str) -> Json:
    return {"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": text}}


def refusal(call: Json, text: str) -> Json:
    """Build the reply to a refused call: a tool's result and not a protocol error, so that the model reads it."""
    result = {"content": [{"type": "text", "text": text}], "isError": True, "resultType": "complete"}
    return {"jsonrpc": "2.0", "id": call["id"], "result": result}


def progress(token: Any, count: int, text: str) -> Json:
    # Progress must only rise, and the server will count from its own start once the call is approved.
    params = {"progressToken": token, "progress": count / 1e6, "message": text}
    return {"jsonrpc": "2.0", "method": "notifications/progress", "params": params}
