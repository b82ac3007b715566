"""kill -9 under load, a database restart, and two servers on one database: is anything lost or done twice?

The load is worded requests, tool calls, and agents' sessions with facts and totals. Two reviewers approve the holds,
each of which needs both.
Set DATABASE_URL for PostgreSQL, and pass --restart-command to have it restarted under load.
"""

import collections
import os
import random
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from benchmarks.agent_load import HOUSE_RULES, Agents, through_the_client
from benchmarks.common import arguments, scratch_folder
from tests.support.load import Load, assert_nothing_lost, push_everything
from tests.support.receiver import Receiver
from tests.support.requests import ROUTINE
from tests.support.server import Server, eventually, new_database

VICTIMS = [("web_worker",), ("qcluster",), ("one web worker",), ("web_worker", "qcluster")]
TWO_APPROVALS = "approvals: {HIGH: 2, CRITICAL: 2}"
AGENTS = 4
REVIEWERS = ("first", "second")


class Reviewers:
    """Two reviewers, who approve whatever is in the queue until the block ends, apart from `ignored_sessions`."""

    def __init__(self, server, *, first_sessions=()):
        self._first_sessions = first_sessions
        self.acknowledged, self.statuses, self.ignored_sessions = set(), [], set()
        self._stop, self._pool = threading.Event(), ThreadPoolExecutor(len(REVIEWERS))
        self._apis = {}
        for name in REVIEWERS:
            server.run("create_user", name, "--role", "reviewer")
            headers = {"Authorization": f"Bearer {server.run('create_token', name).stdout.strip()}"}
            self._apis[name] = httpx.Client(base_url=f"{server.url}/api/v1/", headers=headers, timeout=60)

    def __enter__(self):
        self._working = [self._pool.submit(self._work, name) for name in REVIEWERS]
        return self

    def __exit__(self, *exception):
        self._stop.set()
        for work in self._working:
            work.result()

    def _work(self, name):
        while not self._stop.wait(0.2):
            with suppress(httpx.TransportError):
                for review in self._queue(name):
                    is_ignored = review["context"].get("session") in self.ignored_sessions
                    if not is_ignored and (review["classification_id"], name) not in self.acknowledged:
                        self._approve(review, name)

    def _queue(self, name):
        """The holds of `first_sessions`, whose agents would otherwise wait behind a growing queue, then the rest."""
        for filters in [*({"session": session} for session in list(self._first_sessions)), {}]:
            yield from self._apis[name].get("reviews/", params=filters).json().get("results", ())

    def _approve(self, review, name):
        id, decision = review["classification_id"], {"action": "approve", "note": "Checked", "confirm": True}
        response = self._apis[name].post(f"reviews/{id}/decision/", json=decision | {"revision": review["revision"]})
        self.statuses.append(response.status_code)
        if response.is_success:
            self.acknowledged.add((id, name))


def assert_decisions_stand(acknowledged, *, api, receiver):
    """Each approval is recorded, two release the request and tell its consumer, and one alone releases nothing."""
    approvers = {}
    for id in {id for id, _ in acknowledged}:
        events = api.get(f"classifications/{id}/events/").json()["events"]
        approvals = [event for event in events if event["kind"] in ("first_approval", "reviewed")]
        approvers[id] = {event["actor"].removeprefix("user:") for event in approvals}
        assert (api.get(f"classifications/{id}/").json()["outcome"] is not None) == (len(approvers[id]) == 2)
    assert all(name in approvers[id] for id, name in acknowledged)
    released = {id for id, names in approvers.items() if len(names) == 2}
    assert released

    def go_aheads():
        time.sleep(0.5)
        messages = [received.json for received in receiver.received]
        return {each["data"]["classification_id"] for each in messages if each["type"] == "request.classified"}

    eventually(lambda: released <= go_aheads(), seconds=120, what="every go-ahead")
    assert go_aheads() & approvers.keys() == released
    return len(released)


def kill(server, victim):
    is_one = victim == "one web worker"
    groups = eventually(lambda: server.children("web_worker" if is_one else victim))
    for group in groups[:1] if is_one else groups:
        os.killpg(group, signal.SIGKILL)


def summary(load, receiver):
    ids = [received.headers["webhook-id"] for received in receiver.received]
    statuses = dict(collections.Counter(load.statuses))
    return f"{len(load.acknowledged)} acknowledged, none lost; {len(ids) - len(set(ids))} sent twice; {statuses}"


def crashes(kills, restart_command):
    chance = random.Random(1)
    with new_database() as url, Server(scratch_folder(), url) as server, Receiver() as receiver:
        push_everything(server, receiver)
        server.run("add_destination", "tool_calls", receiver.url)
        (config := server.home / "policy.yaml").write_text(TWO_APPROVALS + HOUSE_RULES)
        server.run("load_policy", "default", "--config", config)
        api = server.start().api()
        send = through_the_client(server.url, api.headers["Authorization"].removeprefix("Bearer "))
        agents = Agents([send] * AGENTS, pause=0.1)
        with Reviewers(server, first_sessions=agents.waiting) as reviewers, Load(api, pause=0.1) as load, agents:
            for number in range(kills):
                load.await_more(10)
                agents.await_more(2)
                time.sleep(chance.random() / 2)
                for victim in VICTIMS[number % len(VICTIMS)]:
                    kill(server, victim)
            if restart_command:
                load.await_more(30)
                subprocess.run(restart_command, shell=True, check=True, stdout=subprocess.DEVNULL)
            load.await_more(60)
        assert 500 not in [*load.statuses, *reviewers.statuses]
        assert_nothing_lost(load.acknowledged, server=server, api=api, receiver=receiver)
        released = assert_decisions_stand(reviewers.acknowledged, api=api, receiver=receiver)
        agents.assert_each_call_counts_once(api)
        print(f"{kills} kills{' and a database restart' if restart_command else ''}: {summary(load, receiver)}")
        print(f"{len(reviewers.acknowledged)} approvals acknowledged, none lost; {released} holds released by two")
        print(f"{agents.calls} further calls in {len(agents.sessions)} sessions: none failed, and each counts once")


def two_servers(holds):
    with new_database() as url, Server(scratch_folder(), url) as one, Receiver() as receiver:
        push_everything(one, receiver)
        policy = one.cautious_policy()
        shared = {"SLUICE_SECRET_KEY": "secret.key", "SLUICE_AUDIT_KEYS": "audit.keys"}
        secrets = {name: (one.home / file).read_text().strip() for name, file in shared.items()}
        with Server(scratch_folder(), url, **secrets) as other:
            apis = [server.start().api() for server in (one, other)]
            with Load(*apis) as load:
                # Both servers' workers race to expire each of these, and a cancellation races them.
                expired = {"text": ROUTINE, "policy": policy, "expires_at": "2001-01-01T00:00:00Z"}
                ids = [apis[0].post("classifications/", json=expired).json()["classification_id"] for _ in range(holds)]
                for id in ids[::2]:
                    apis[1].post(f"classifications/{id}/cancel/")
                revisions = {apis[1].get(f"classifications/{id}/?wait=30").json()["revision"] for id in ids}
                load.await_more(500)
            assert revisions == {2}
            assert_nothing_lost(load.acknowledged, server=other, api=apis[0], receiver=receiver)
            print(f"Two servers: {holds} raced holds have one outcome each; {summary(load, receiver)}")


if __name__ == "__main__":
    options = arguments(__doc__, data=False, kills=100, restart_command="", raced_holds=100)
    crashes(options.kills, options.restart_command)
    if os.environ.get("DATABASE_URL") and options.raced_holds:
        two_servers(options.raced_holds)
