"""Restarts of `serve` under load, with callers waiting: does any agent's call fail, or count twice?

Agents call through the Python client and through the hook, half of them behind a proxy that loses some replies.
Set DATABASE_URL for PostgreSQL.
"""

import itertools
import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from benchmarks.agent_load import HOUSE_RULES, PROJECT, Agents, SluiceError, through_the_client
from benchmarks.common import arguments, scratch_folder
from benchmarks.durability import Reviewers
from client.tests.support.installs import install_from_wheel
from client.tests.support.scripted import scripted_server
from tests.support.load import assert_nothing_lost, push_everything
from tests.support.receiver import Receiver
from tests.support.requests import HARMLESS_CALL, RISKY_CALL
from tests.support.server import Server, eventually, new_database

LOSE_ONE_REPLY_IN = 20
CALLS_BETWEEN_RESTARTS = 100


def lossy_proxy(url):
    """A proxy that answers 502 while the server is away, and now and then 504 in place of the server's reply."""
    numbers, upstream = itertools.count(1), httpx.Client(timeout=60, limits=httpx.Limits(max_connections=None))

    def relay(sent):
        try:
            reply = upstream.request(sent.method, url + sent.path, headers=sent.headers, content=sent.body)
        except httpx.TransportError:
            return 502, b"Bad Gateway"
        return (reply.status_code, reply.content) if next(numbers) % LOSE_ONE_REPLY_IN else (504, b"Gateway Timeout")

    return scripted_server(relay)


def through_the_hook(url, key, programs):
    env = {"PATH": os.environ["PATH"], "HOME": str(scratch_folder()), "SLUICE_URL": url, "SLUICE_KEY": key}

    def send(session, call):
        given = {"tool_name": call["name"], "tool_input": call["arguments"], "session_id": session, "cwd": PROJECT}
        command = [programs / "sluice-hook", "claude-code"]
        done = subprocess.run(command, input=json.dumps(given), env=env, capture_output=True, text=True)
        if done.returncode:
            raise SluiceError(done.stderr)

    return send


def restart(server, api, senders, reviewers, waiting):
    """Restart while `waiting` callers wait for a decision, then approve them all. Returns the seconds that it took."""
    session = f"waiting-{server.process.pid}"

    def stored():
        return api.get("classifications/", params={"session": session, "page_size": 200}).json()["results"]

    with ThreadPoolExecutor(waiting) as pool:
        reviewers.ignored_sessions.add(session)
        calls = [pool.submit(send, session, RISKY_CALL) for send in itertools.islice(senders, waiting)]
        eventually(lambda: len(stored()) == waiting, what="every hold")
        started = time.monotonic()
        server.stop()
        server.start(health="/healthz?skip=workers")
        seconds = time.monotonic() - started
        assert not any(call.done() for call in calls)
        reviewers.ignored_sessions.clear()
        for call in calls:
            call.result()
    assert len(stored()) == waiting
    return seconds


def seconds_to_refuse(send):
    started = time.monotonic()
    try:
        send("down", HARMLESS_CALL)
    except SluiceError:
        return time.monotonic() - started
    raise AssertionError("A call went ahead without a server")


def main():
    options = arguments(__doc__, data=False, restarts=5, agents=8, waiting=20)
    programs = install_from_wheel(scratch_folder())
    with new_database() as url, Server(scratch_folder(), url) as server, Receiver() as receiver:
        push_everything(server, receiver)
        server.run("add_destination", "tool_calls", receiver.url)
        (config := server.home / "policy.yaml").write_text(HOUSE_RULES)
        server.run("load_policy", "default", "--config", config)
        api = server.start().api()
        key = api.headers["Authorization"].removeprefix("Bearer ")
        with lossy_proxy(server.url) as proxy:
            senders = [through_the_client(url, key) for url in (server.url, proxy.url)]
            senders += [through_the_hook(url, key, programs) for url in (server.url, proxy.url)]
            working = list(itertools.islice(itertools.cycle(senders), options.agents))
            with Reviewers(server) as reviewers, Agents(working, pause=0.05) as agents:
                pauses = []
                for _ in range(options.restarts):
                    agents.await_more(CALLS_BETWEEN_RESTARTS)
                    pauses.append(restart(server, api, itertools.cycle(senders), reviewers, options.waiting))
                agents.await_more(CALLS_BETWEEN_RESTARTS)
            assert_nothing_lost({id for id, _ in reviewers.acknowledged}, server=server, api=api, receiver=receiver)
            agents.assert_each_call_counts_once(api)
            print(f"Load average: {os.getloadavg()[0]:.1f}")
            print(f"{options.restarts} restarts, each of {min(pauses):.0f} to {max(pauses):.0f} s")
            print(f"{agents.calls} calls in {len(agents.sessions)} sessions: none failed, and each counts once")
            print(f"{options.restarts * options.waiting} callers waited through a restart, and each got its decision")
            server.stop()
            with ThreadPoolExecutor(len(senders)) as pool:
                refusals = list(pool.map(seconds_to_refuse, senders))
            print(f"With the server left down, calls were refused after {min(refusals):.0f} to {max(refusals):.0f} s")


if __name__ == "__main__":
    main()
