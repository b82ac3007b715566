"""Real requests and tool calls through a running server, with delivery and audit on.

Set DATABASE_URL for PostgreSQL. `--beside` takes another checkout with its own `.venv`, to be measured in the same run.
`--rates 50,70` are the steady rates to try, and `--expert 1` switches the expert on.
`--crowd N` keeps N stalled connections and N waiting callers on each server. A size of 0 leaves its part out. The
callers and the receiver share the machine's cores with the server.
"""

import collections
import itertools
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import httpx

from benchmarks.callers import Callers, children, cpu_seconds, peak_megabytes
from benchmarks.common import arguments, percentile, scratch_folder
from tests.support.load import push_everything
from tests.support.receiver import Receiver
from tests.support.requests import RISKY_CALL
from tests.support.server import ROOT, Server, eventually, free_port, new_database

CALLERS = 16
WARM_UP = 60


class Subject(NamedTuple):
    name: str
    callers: Callers
    pids: Callable[[], set[int]]
    bodies: dict[str, Iterator[dict]]


class Deliveries:
    """The first message to arrive about each request."""

    def __init__(self, receiver):
        self.receiver, self.first = receiver, {}

    def of(self, replies):
        ids = [reply.result["classification_id"] for reply in replies]

        def all_arrived():
            while self.receiver.received:
                received = self.receiver.received.pop(0)
                message = received.json
                queued = datetime.fromisoformat(message["timestamp"]).timestamp()
                self.first.setdefault(message["data"]["classification_id"], (queued, received.at))
            return all(id in self.first for id in ids)

        eventually(all_arrived, seconds=120, what="every delivery")
        return [self.first.pop(id) for id in ids]


def show(name, seconds):
    p50, p99 = (percentile(seconds, point) * 1000 for point in (50, 99))
    print(f"  {name:40} p50 {p50:6.0f} ms   p99 {p99:6.0f} ms")


def steady(subject, deliveries, rate, seconds):
    start = time.time() + 0.5
    with ThreadPoolExecutor(CALLERS) as pool:
        dues = [start + n / rate for n in range(rate * seconds)]
        replies = list(pool.map(subject.callers.submit, subject.bodies["worded"], dues))
    arrivals = deliveries.of(replies)
    print(f"{subject.name}, {rate} worded requests a second for {seconds} s:")
    show("reply", [reply.at - reply.due for reply in replies])
    show("submission to receiver", [at - reply.due for reply, (_, at) in zip(replies, arrivals, strict=True)])
    # A message is stamped just before its transaction commits, so this overstates the time from commit.
    show("queued to receiver", [at - queued for queued, at in arrivals])


def burst(subject, kind, deliveries, seconds):
    """Requests a second, up to the last one's delivery, and the server's CPU time for each."""
    pids = subject.pids()
    started, spent = time.time(), cpu_seconds(pids)

    def keep_submitting(_):
        replies = []
        while time.time() < started + seconds:
            replies.append(subject.callers.submit(next(subject.bodies[kind])))
        return replies

    with ThreadPoolExecutor(CALLERS) as pool:
        replies = [reply for each in pool.map(keep_submitting, range(CALLERS)) for reply in each]
    ended = max([time.time(), *(at for _, at in deliveries.of(list(filter(is_announced, replies))))])
    # The last records are sealed within this time.
    time.sleep(1.2)
    return len(replies) / (ended - started), (cpu_seconds(pids) - spent) / len(replies)


def is_announced(reply):
    """Whether a message about it is queued, or will be once the expert has finished."""
    return bool(reply.result.get("delivery")) or reply.result.get("next_system") == "expert"


def saturated(subjects, deliveries, rounds, seconds):
    """The servers take turns, so that the machine's drift falls on all alike."""
    runs = collections.defaultdict(list)
    for _, kind, subject in itertools.product(range(rounds), ("worded", "tool calls"), subjects):
        if kind in subject.bodies:
            runs[kind, subject.name].append(burst(subject, kind, deliveries, seconds))
    print(f"Saturated by {CALLERS} callers, {rounds} rounds of {seconds} s:")
    for (kind, name), measured in runs.items():
        rates, cpu = zip(*measured, strict=True)
        ours = statistics.mean(rate for rate, _ in runs[kind, subjects[0].name])
        print(
            f"  {kind:11}{name:14}{statistics.mean(rates):5.0f} a second ({min(rates):.0f} to {max(rates):.0f}),"
            f" {statistics.mean(cpu) * 1000:5.1f} ms of CPU each; ours is {ours / statistics.mean(rates):.2f}x"
        )


def clicks(server, callers, waiting, count):
    """A reviewer approves the oldest hold in the console, and a new caller takes its place among those waiting."""
    server.run("create_user", "reviewer", "--role", "reviewer")
    browser = server.signed_in("reviewer")
    early, times, chance = [], [], random.Random(1)

    def wait(id):
        while (reply := callers.wait(id)).result["outcome"] is None:
            if reply.at - reply.due < 29:
                early.append(id)
                time.sleep(1)
        return reply

    with ThreadPoolExecutor(waiting) as pool:

        def hold():
            id = callers.submit({"tool_call": RISKY_CALL}).result["classification_id"]
            return id, pool.submit(wait, id)

        held = collections.deque(hold() for _ in range(waiting))
        time.sleep(1)
        for click in range(count + waiting):
            id, answered = held.popleft()
            is_timed = click < count
            time.sleep(chance.uniform(0, 0.05) * is_timed)
            clicked = time.time()
            assert browser.post(f"/review/requests/{id}/", data={"action": "approve", "revision": 1}).status_code == 302
            if is_timed:
                assert answered.result().result["outcome"]["state"] == "CLASSIFIED"
                times.append(answered.result().at - clicked)
                held.append(hold())
    print(f"{count} clicks with {waiting} callers waiting, of whom {len(set(early))} were answered early:")
    show("click to the caller's reply", times)


def crowd(stack, callers, count):
    """Open connections that never finish their request, and long polls that are renewed until the hold is cancelled."""
    unfinished = [b"", b"GET / HTTP/1.1\r\nHo", b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n["]
    for sent in itertools.islice(itertools.cycle(unfinished), count):
        stack.enter_context(socket.create_connection(("127.0.0.1", callers.port))).sendall(sent)
    id = callers.submit({"tool_call": RISKY_CALL}).result["classification_id"]

    def keep_waiting():
        while callers.wait(id).result["outcome"] is None:
            pass

    pool = stack.enter_context(ThreadPoolExecutor(count))
    for _ in range(count):
        pool.submit(keep_waiting)
    cancel = f"http://127.0.0.1:{callers.port}/api/v1/classifications/{id}/cancel/"
    stack.callback(httpx.post, cancel, headers=callers.headers)


def start_sluice(stack, checkout, receiver, *, expert=False):
    program = (checkout / ".venv/bin/python", checkout / "manage.py")
    server = stack.enter_context(Server(scratch_folder(), stack.enter_context(new_database()), program))
    push_everything(server, receiver)
    if not expert:
        return server.start()
    del server.env["SLUICE_EXPERT"]
    health = f"{server.start().url}/healthz"
    eventually(lambda: httpx.get(health).json()["expert"] == "ok", seconds=600, what="the expert")
    return server


def start_bare(stack, calls):
    port = free_port()
    env = os.environ | {"SLUICE_HOME": str(scratch_folder()), "DATABASE_URL": stack.enter_context(new_database())}
    process = stack.enter_context(subprocess.Popen([sys.executable, "-m", "benchmarks.bare", str(port)], env=env))
    stack.callback(process.terminate)

    def answers():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/", timeout=60)

    eventually(answers, what="the bare server")
    return Subject("bare DRF", Callers(port), lambda: children(process.pid), {"tool calls": itertools.cycle(calls)})


def subject_of(name, server, worded, calls):
    bodies = {"worded": itertools.cycle(worded), "tool calls": itertools.cycle(calls)}
    return Subject(name, Callers.of(server), server.family, bodies)


def main():
    options = arguments(
        __doc__, beside="", expert=0, rates="50", seconds=20, rounds=3, burst=4, waiting=200, clicks=200, crowd=0
    )

    def rows(name):
        return [json.loads(line) for line in (options.data / name).read_text().splitlines()]

    worded = [{"text": row["text"]} for row in rows("requests.jsonl")]
    context = {"cwd": "/srv/project", "session": "benchmark"}
    calls = [{"tool_call": row["tool_call"], "context": context} for row in rows("commands.jsonl")]
    for bodies in (worded, calls):
        random.Random(1).shuffle(bodies)
    with ExitStack() as stack:
        receiver = stack.enter_context(Receiver())
        deliveries, servers = Deliveries(receiver), [start_sluice(stack, ROOT, receiver, expert=options.expert)]
        subjects = [subject_of("this checkout", servers[0], worded, calls)]
        if options.beside:
            servers.append(start_sluice(stack, Path(options.beside).resolve(), receiver))
            subjects.append(subject_of("the other", servers[1], worded, calls))
        for subject in subjects if options.crowd else ():
            crowd(stack, subject.callers, options.crowd)
        subjects.append(start_bare(stack, calls))
        for subject in subjects:
            for bodies in subject.bodies.values():
                with ThreadPoolExecutor(CALLERS) as pool:
                    replies = list(pool.map(subject.callers.submit, itertools.islice(bodies, WARM_UP)))
                # The expert must not start with a backlog.
                deliveries.of(list(filter(is_announced, replies)))
        print(f"Load average: {os.getloadavg()[0]:.1f}")
        for rate, subject in itertools.product(options.rates.split(","), subjects[:-1]) if options.seconds else ():
            steady(subject, deliveries, int(rate), options.seconds)
        if options.rounds:
            saturated(subjects, deliveries, options.rounds, options.burst)
        if options.clicks:
            clicks(servers[0], subjects[0].callers, options.waiting, options.clicks)
        for subject, server in zip(subjects, servers, strict=False):
            peak = max(map(peak_megabytes, server.family()))
            print(f"{subject.name}: the largest process peaked at {peak:.0f} MB")


if __name__ == "__main__":
    main()
