"""How many destructive and how many everyday commands are held, by Sluice's engine and by cc-safety-net.

Each file is halved by a hash of the call. The first half was studied; the second gives the figures to publish.
The commands are only parsed, never run. cc-safety-net is installed from npm into a temporary folder.
"""

import hashlib
import json
import shlex
import statistics
import subprocess
import time

from benchmarks.common import arguments, percentile, scratch_folder, start_django
from classification.engine.operations.calls import ToolCall
from classification.engine.policy.definition import define
from classification.engine.terms import State
from classification.engine.verdict import Request

FILES = ("destructive_commands", "commands")
PEER = """
import { readFileSync } from "node:fs";
import { checkCommand } from "cc-safety-net/api";
const commands = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(commands.map((command) => checkCommand({ command, cwd: process.cwd() }).kind !== "allow")));
"""


def half_of(call):
    return hashlib.sha256(json.dumps(call, sort_keys=True).encode()).digest()[0] % 2


def is_held(engine, call):
    verdict = engine.judge(Request("", tool_call=ToolCall(call["name"], call["arguments"])))
    return verdict.state is not State.CLASSIFIED


def install_peer():
    folder = scratch_folder()
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, "cc-safety-net"], check=True)
    (folder / "check.mjs").write_text(PEER)
    print("cc-safety-net", json.loads((folder / "node_modules/cc-safety-net/package.json").read_text())["version"])
    return folder


def held_by_peer(calls, folder):
    """It reads shell only, so a query is given to it as an agent would run it there."""
    given = [call["arguments"] for call in calls]
    commands = json.dumps([each.get("command") or shlex.join(["psql", "-c", each["query"]]) for each in given])
    run = subprocess.run(
        ["node", "check.mjs"], input=commands, cwd=folder, stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(run.stdout)


def report(who, calls, held):
    shares = []
    for half in (0, 1):
        results = [result for call, result in zip(calls, held, strict=True) if half_of(call) == half]
        shares.append(f"{sum(results) / len(results):.1%} ({sum(results)} of {len(results)})")
    print(f"  {who:14} 1st half {shares[0]:22} 2nd half {shares[1]}")


def milliseconds(engine, call):
    started = time.thread_time()
    is_held(engine, call)
    return 1000 * (time.thread_time() - started)


def main():
    options = arguments(__doc__, peer=1)
    start_django()
    from classification.policies import active_policies

    engine = active_policies.build(define(config={}))
    peer = install_peer() if options.peer else None
    for name in FILES:
        calls = [json.loads(line)["tool_call"] for line in (options.data / f"{name}.jsonl").read_text().splitlines()]
        print(f"\n{name}.jsonl, held")
        report("Sluice", calls, [is_held(engine, call) for call in calls])
        if peer:
            report("cc-safety-net", calls, held_by_peer(calls, peer))
        times = [milliseconds(engine, call) for call in calls]
        print(f"  CPU a call: median {statistics.median(times):.2f} ms, 99th percentile {percentile(times, 99):.2f} ms")
    print("\nCPU for 1 MB")
    content = "total = price * 2  # it's `doubled`\n" * 28_000
    for label, name, given in (
        ("a file tool", "Write", {"file_path": "a.py", "content": content}),
        ("a here-document", "Bash", {"command": f"cat > a.py <<'END'\n{content}END"}),
        ("commands, past the limit", "Bash", {"command": "ls;" * 333_000}),
    ):
        call = {"name": name, "arguments": given}
        print(f"  {label:26} {'held' if is_held(engine, call) else 'passes':7} {milliseconds(engine, call):.0f} ms")


if __name__ == "__main__":
    main()
