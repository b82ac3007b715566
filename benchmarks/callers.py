"""Calling a running server as cheaply as possible, and reading what its processes use. Needs Linux's /proc."""

import http.client
import json
import os
import re
import threading
import time
from pathlib import Path
from typing import NamedTuple

from tests.support.server import processes


class Reply(NamedTuple):
    status: int
    result: dict
    due: float
    at: float


class Callers:
    """On http.client, which leaves more of the processor to the server than httpx would. A connection a thread."""

    def __init__(self, port, key=""):
        self.port, self.own = port, threading.local()
        self.headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}

    @classmethod
    def of(cls, server):
        return cls(server.port, server.run("create_api_key", "benchmark", "--per-minute", "1000000").stdout.strip())

    def submit(self, body, due=None):
        """Time counts from when the request was due, so a backlog cannot hide."""
        due = due or time.time()
        time.sleep(max(due - time.time(), 0))
        reply = self._call("POST", "", json.dumps(body), due)
        assert reply.status == 201, reply
        return reply

    def wait(self, id):
        return self._call("GET", f"{id}/?wait=30", None, time.time())

    def _call(self, method, route, body, due):
        if not hasattr(self.own, "connection"):
            self.own.connection = http.client.HTTPConnection("127.0.0.1", self.port)
        self.own.connection.request(method, f"/api/v1/classifications/{route}", body, self.headers)
        response = self.own.connection.getresponse()
        return Reply(response.status, json.load(response), due, time.time())


def cpu_seconds(pids):
    """Of these processes so far, in user and kernel mode."""
    rows = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(row[11]) + int(row[12]) for row in rows) / os.sysconf("SC_CLK_TCK")


def children(parent):
    return [pid for pid, its_parent, _, _ in processes() if its_parent == parent]


def peak_megabytes(pid):
    """Resident memory, including what it shares with other processes."""
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6
