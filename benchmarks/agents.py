"""What the hook and the MCP proxy add to a harmless tool call, with a real server on loopback."""

import asyncio
import json
import os
import resource
import statistics
import subprocess
import time

from mcp import Client, StdioServerParameters

from benchmarks.common import arguments, percentile, scratch_folder
from client.tests.support.installs import NPM_PROGRAMS, install_from_wheel
from tests.support.server import Server

WARM_UP = 10


def show(name, milliseconds):
    kept = milliseconds[WARM_UP:]
    print(f"{name:<44} p50 {statistics.median(kept):6.1f} ms   p95 {percentile(kept, 95):6.1f} ms")


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_hook(programs, env, folder, calls):
    """The command that `install` writes, through a shell, as an agent runs it."""
    settings = folder / "settings.json"
    install = [programs / "sluice-hook", "install", "claude-code", "--settings", settings]
    subprocess.run(install, env=env, check=True, capture_output=True)
    command = json.loads(settings.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    call = {"tool_name": "Bash", "tool_input": {"command": "git status && pytest -q"}, "cwd": str(folder)}
    wall, cpu = [], []
    for _ in range(WARM_UP + calls):
        started, spent = time.perf_counter(), children_cpu()
        subprocess.run(command, shell=True, input=json.dumps(call).encode(), env=env, check=True)
        wall.append((time.perf_counter() - started) * 1000)
        cpu.append((children_cpu() - spent) * 1000)
    show("Hook, process start included", wall)
    show("  the hook's own CPU time", cpu)


async def measure_proxy(programs, env, folder, calls):
    """Each call goes to the filesystem server directly and then through the proxy, so both meet the same load."""
    (folder / "notes.txt").write_text("A line.\n")
    server = str(NPM_PROGRAMS / "mcp-server-filesystem")
    alone = StdioServerParameters(command=server, args=[str(folder)])
    guarded = StdioServerParameters(command=str(programs / "sluice-mcp"), args=["--", server, str(folder)], env=env)

    async def timed(client):
        started = time.perf_counter()
        result = await client.call_tool("read_text_file", {"path": str(folder / "notes.txt")})
        assert not result.is_error, result
        return (time.perf_counter() - started) * 1000

    async with Client(alone) as direct, Client(guarded) as proxied:
        pairs = [(await timed(direct), await timed(proxied)) for _ in range(WARM_UP + calls)]
    show("MCP call, direct", [before for before, _ in pairs])
    show("Added by the proxy, Sluice's verdict included", [after - before for before, after in pairs])


def measure_server(api, calls):
    wall = []
    for _ in range(WARM_UP + calls):
        started = time.perf_counter()
        call = {"name": "read_text_file", "arguments": {"path": "notes.txt"}}
        api.post("classifications/", json={"tool_call": call}).raise_for_status()
        wall.append((time.perf_counter() - started) * 1000)
    show("  a bare submission of that call", wall)


def main():
    calls = arguments(__doc__, data=False, calls=200).calls
    folder = scratch_folder()
    programs = install_from_wheel(folder)
    with Server(folder / "sluice") as server:
        api = server.start().api()
        key = api.headers["Authorization"].removeprefix("Bearer ")
        env = {"PATH": os.environ["PATH"], "HOME": str(folder), "SLUICE_URL": server.url, "SLUICE_KEY": key}
        print(f"Load average: {os.getloadavg()[0]:.1f}")
        measure_hook(programs, env, folder, calls)
        asyncio.run(measure_proxy(programs, env, folder, calls))
        measure_server(api, calls)


if __name__ == "__main__":
    main()
