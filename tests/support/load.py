"""Steady submissions to running servers, and a check that none of the acknowledged ones was lost."""

import itertools
import json
import threading
import time

import httpx

from tests.support.requests import CRITICAL, HARMLESS_CALL, RISKY_CALL, ROUTINE, TWO_JOBS, VAGUE
from tests.support.server import eventually

QUEUES = ("decomposition", "clarification", "human_review", "errors")
BODIES = [
    *({"text": text} for text in (ROUTINE, CRITICAL, TWO_JOBS, VAGUE, " ")),
    {"tool_call": HARMLESS_CALL},
    {"tool_call": RISKY_CALL},
]


class Load:
    """Callers that submit until the block ends. A failed call is expected while a server is down."""

    def __init__(self, *apis, callers=3, pause=0.05):
        self.acknowledged, self.statuses = set(), []
        self._stop = threading.Event()
        self._callers = [
            threading.Thread(target=self._submit, args=(api, pause)) for api in apis for _ in range(callers)
        ]

    def __enter__(self):
        for caller in self._callers:
            caller.start()
        return self

    def __exit__(self, *exception):
        self._stop.set()
        for caller in self._callers:
            caller.join()

    def _submit(self, api, pause):
        bodies = itertools.cycle(BODIES)
        while not self._stop.wait(pause):
            try:
                response = api.post("classifications/", json=next(bodies))
            except httpx.TransportError:
                time.sleep(0.1)
                continue
            self.statuses.append(response.status_code)
            if response.status_code in (201, 422):
                self.acknowledged.add(response.json()["classification_id"])

    def await_more(self, count):
        target = len(self.acknowledged) + count
        eventually(lambda: len(self.acknowledged) >= target, what=f"{count} more acknowledgements")


def push_everything(server, receiver):
    for queue in QUEUES:
        server.run("add_destination", queue, receiver.url)


def assert_nothing_lost(acknowledged, *, server, api, receiver):
    stored, announced, page = set(), set(), {"next": "classifications/?page_size=200"}
    while page["next"]:
        page = api.get(page["next"]).json()
        for result in page["results"]:
            stored.add(result["classification_id"])
            # Only a tool call goes ahead with no category, and one that goes straight through has no message.
            if (result["state_transition"], result["primary_category"]) != ("CLASSIFIED", None):
                announced.add(result["classification_id"])
    assert acknowledged <= stored

    def all_delivered():
        time.sleep(0.5)
        return announced <= {received.json["data"]["classification_id"] for received in receiver.received}

    eventually(all_delivered, seconds=120, what="the delivery of everything stored")
    server.run("verify_audit")
    records = map(json.loads, server.run("export_audit").stdout.splitlines())
    audited = [record["classification_id"] for record in records if record["event"] == "CLASSIFICATION_AUDIT"]
    assert sorted(audited) == sorted(stored)
