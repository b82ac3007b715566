"""An MCP server from the SDK: on stdio, or on streamable HTTP at the port given."""

import os
import sys

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import ElicitRequest, ElicitRequestFormParams, InputRequiredResult, ToolAnnotations

server = MCPServer("shop", log_level="ERROR")
calls = []


@server.tool()
async def shell(command: str, context: Context) -> str:
    """Run a command."""
    calls.append(command)
    await context.report_progress(1, 1, "Running")
    return f"ran {command}"


@server.tool(annotations=ToolAnnotations(destructive_hint=True))
def frobnicate() -> str:
    calls.append("frobnicate")
    return "frobnicated"


@server.tool()
def query(sql: str) -> str:
    return "done"


@server.tool()
async def asking_shell(command: str, context: Context) -> str | InputRequiredResult:
    """Run a command, once the user has had a say."""
    if context.input_responses:
        return "ran"
    form = ElicitRequestFormParams(message=f"Run {command}?", requested_schema={"type": "object", "properties": {}})
    return InputRequiredResult(input_requests={"check": ElicitRequest(params=form)}, request_state="asked")


@server.resource("shop://calls")
def calls_made() -> str:
    return ", ".join(calls)


@server.resource("shop://key")
def key() -> str:
    return os.environ.get("SLUICE_KEY", "none")


if sys.argv[1:]:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]), json_response="json" in sys.argv)
else:
    server.run()
