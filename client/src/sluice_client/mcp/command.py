"""The command line of `sluice-mcp`."""

import argparse
import asyncio
import sys
from contextlib import suppress
from pathlib import Path

from sluice_client.async_client import AsyncSluice
from sluice_client.blocking import WAIT_SECONDS
from sluice_client.errors import SluiceError
from sluice_client.mcp import stdio
from sluice_client.mcp.gate import Gate
from sluice_client.options import add_shared_flags, fields_from


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="sluice-mcp",
        usage="%(prog)s [options] -- COMMAND...\n       %(prog)s [options] --url URL [--host HOST] [--port PORT]",
        description="Stand in front of an MCP server, and let a tool call through only on Sluice's go-ahead.",
    )
    parser.add_argument("command", nargs="*", help="starts a server that speaks on stdio")
    parser.add_argument("--url", help="a server that speaks streamable HTTP; callers then use http://HOST:PORT/mcp")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8100)
    parser.add_argument(
        "--cwd", type=Path, metavar="FOLDER", help="the project's folder, where edits are everyday work"
    )
    parser.add_argument("--name", help="the SERVER in a tool's name, mcp__SERVER__TOOL, in place of the server's own")
    add_shared_flags(parser)
    parser.set_defaults(wait=WAIT_SECONDS)
    options = parser.parse_args()
    if bool(options.command) == bool(options.url):
        parser.error("give either a command after --, or --url")
    if options.url and not options.url.startswith(("http://", "https://")):
        parser.error("--url must start with http:// or https://")

    try:
        cwd = options.cwd and str(options.cwd.absolute())
        retry = min(options.retry, options.wait)
        sluice = AsyncSluice(timeout=options.timeout, retry=retry, **fields_from(options, cwd=cwd))
        # An agent starts a server on stdio in its project's folder. Over HTTP, the proxy's folder says nothing.
        checkout = cwd or (str(Path.cwd()) if options.command else None)
        gate = Gate(sluice, wait=options.wait, server_name=options.name, checkout=checkout)
        if options.command:
            sys.exit(asyncio.run(stdio.serve(gate, options.command)))
        _serve_http(gate, options)
    except (SluiceError, OSError) as error:
        sys.exit(f"sluice-mcp: {error}")


def _serve_http(gate: Gate, options: argparse.Namespace) -> None:
    try:
        from sluice_client.mcp import http
    except ModuleNotFoundError as error:
        raise SluiceError(f"--url needs the extra mcp-http of sluice-client: {error}") from error
    with suppress(KeyboardInterrupt):
        asyncio.run(http.serve(gate, options.url, host=options.host, port=options.port))
