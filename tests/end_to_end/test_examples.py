"""Today's example programs, and those that release 1.0.0 shipped."""

import os
import socket
import subprocess
import sys

import httpx
import pytest

from tests.support.requests import NO_ENVIRONMENT, RISKY, ROUTINE, TWO_JOBS, VAGUE
from tests.support.server import ROOT, Server, eventually, new_database


@pytest.fixture(scope="module", params=["examples", "tests/releases/1.0.0-programs"])
def folder(request):
    return ROOT / request.param


@pytest.fixture(scope="module")
def running(folder, tmp_path_factory):
    """One for each folder, because a queue that has been given a destination can no longer be pulled."""
    with new_database() as url, Server(tmp_path_factory.mktemp("home"), url, SLUICE_WEB_WORKERS="1") as server:
        yield server.start()


@pytest.fixture(scope="module")
def upstream(running):
    return running.api("agent", "--scope", "submit", "--scope", "consume")


@pytest.fixture
def example(folder, running, upstream):
    def example(name, *arguments, typed="", **env):
        key = upstream.headers["Authorization"].removeprefix("Bearer ")
        env = os.environ | {"SLUICE_URL": running.url, "SLUICE_KEY": key, "PYTHONPATH": str(ROOT / "client/src")} | env
        command = [sys.executable, folder / name, *arguments]
        return subprocess.run(command, env=env, input=typed, capture_output=True, text=True, timeout=60)

    return example


def test_the_agent_works_on_what_is_let_through(example):
    assert example("gated_agent.py", ROUTINE).stdout == f"Working on it as CODE_GENERATION: {ROUTINE}\n"


@pytest.mark.parametrize(
    ("task", "env", "said"),
    [
        (VAGUE, {}, "What would you like done"),
        (RISKY, {"PATIENCE_SECONDS": "0.2"}, "nobody "),
        (ROUTINE, {"SLUICE_KEY": "wrong"}, "401"),
    ],
)
def test_the_agent_stops_on_anything_else(example, task, env, said):
    done = example("gated_agent.py", task, **env)
    assert (done.returncode, done.stdout) == (1, "")
    assert said in done.stderr


def test_a_clarification_round_trip(example):
    said = example("clarification.py", NO_ENVIRONMENT, typed="staging\n").stdout
    assert said == f"Which environment should “{NO_ENVIRONMENT}” go to? Your request was accepted.\n"


def test_the_pull_consumer_takes_each_message_once(example, upstream):
    upstream.post("classifications/", json={"text": TWO_JOBS})
    assert f"Start: {TWO_JOBS}\n" in example("pull_consumer.py").stdout
    assert example("pull_consumer.py").stdout == ""


def test_the_webhook_receiver_starts_and_stops_work_and_refuses_what_is_unsigned(folder, running, upstream):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    secret = running.run("add_destination", "decomposition", f"http://127.0.0.1:{port}/").stdout.strip()
    command = [sys.executable, folder / "webhook_receiver.py", str(port)]
    env = os.environ | {"SLUICE_WEBHOOK_SECRET": secret}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as receiver:
        try:
            eventually(lambda: _is_listening(port), what="the receiver's start")
            id = upstream.post("classifications/", json={"text": ROUTINE}).json()["classification_id"]
            assert f"Start CODE_GENERATION: {ROUTINE}\n" in receiver.stdout
            upstream.post(f"classifications/{id}/cancel/")
            assert f"Stop {id}\n" in receiver.stdout
            assert httpx.post(f"http://127.0.0.1:{port}/", json={}).status_code == 401
        finally:
            receiver.terminate()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
