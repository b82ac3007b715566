"""Each stated limit, at it and past it, against one web worker under a cap on memory and time. Linux only."""

import json
import random
import socket
import string
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import httpx

from benchmarks.common import arguments, scratch_folder
from tests.support.requests import ROUTINE, bash
from tests.support.server import ROOT, Server, new_database


def noise(length):
    """Text that repeats nothing, so that no cache helps."""
    return "".join(random.choices(string.ascii_lowercase + " " * 5, k=length - 1)) + "."


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def targets(count, examples):
    def target():
        return {
            "name": "t" + noise(199),
            "description": noise(1000),
            "examples": [noise(1000) for _ in range(examples)],
        }

    return {"message": "Where is my parcel?", "routing_targets": [target() for _ in range(count)]}


def cases():
    submit, batch = "classifications/", "classifications/batch/"
    turns = [{"role": "user", "content": noise(45_000)} for _ in range(20)]
    write = {"name": "Write", "arguments": {"file_path": "notes.txt", "content": noise(990_000)}}
    return [
        ("A short request", submit, {"text": ROUTINE}),
        ("50,000 characters", submit, {"text": noise(50_000)}),
        ("50,000 characters of clauses", submit, {"text": ("Delete it and " * 4000)[:50_000]}),
        ("50,001 characters", submit, {"text": noise(50_001)}),
        ("A history that fills the body", submit, {"text": "yes", "history": turns}),
        ("Metadata that fills the body", submit, {"text": ROUTINE, "metadata": {"a": [0] * 330_000}}),
        ("A file that fills the body", submit, {"tool_call": write}),
        ("Commands that fill the body", submit, {"tool_call": bash("ls -l a; " * 110_000)}),
        ("A body of 50 MB", submit, {"text": "a" * 50_000_000}),
        ("32 levels", submit, {"text": ROUTINE, "metadata": nested(31)}),
        ("500 levels", submit, {"text": ROUTINE, "metadata": nested(500)}),
        ("A batch of 100 that fills the body", batch, {"items": [{"text": noise(9900)} for _ in range(100)]}),
        ("A batch of 101", batch, {"items": [{"text": ROUTINE}] * 101}),
        ("50 targets with 300 examples", "ambiguity/", targets(50, 6)),
        ("50 other targets", "ambiguity/", targets(50, 6)),
        ("50 targets with 350 examples", "ambiguity/", targets(50, 7)),
        ("51 targets", "ambiguity/", targets(51, 0)),
    ]


def usage(pid):
    """The process's CPU seconds, and its peak memory in MB."""
    ticks = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    return sum(map(int, ticks)) / 100, int(peak) // 1024


def main():
    options = arguments(__doc__, data=False, megabytes=1500, seconds=60)
    capped = ["prlimit", f"--data={options.megabytes * 2**20}", sys.executable, ROOT / "manage.py"]
    with new_database() as url, Server(scratch_folder(), url, capped, SLUICE_WEB_WORKERS="1") as server:
        api = server.start("--only", "web", health="/healthz?skip=workers").api()
        (worker,) = server.children("web_worker")

        def measure(name, route, body):
            content, before, started = json.dumps(body), usage(worker)[0], time.monotonic()
            try:
                status = api.post(route, content=content, timeout=options.seconds).status_code
            except httpx.TransportError as error:
                status = type(error).__name__
            elapsed, (cpu, peak) = time.monotonic() - started, usage(worker)
            print(f"{name:40} {status} {elapsed:6.2f} s, {cpu - before:5.2f} s of CPU, peak {peak} MB")

        for case in cases():
            measure(*case)
        with ExitStack() as stalled:
            for _ in range(200):
                stalled.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(b"POST /api")
            measure("Beside 200 half-open connections", "classifications/", {"text": ROUTINE})


if __name__ == "__main__":
    main()
