"""A real restart of `serve`, as the client and the hook meet it."""

import json
import os
import subprocess

import pytest

from client.tests.support.reviewing import DANGEROUS, HARMLESS, Reviewer
from sluice_client import Sluice, Unavailable
from tests.support.server import Server


def test_a_restart_is_a_pause_for_new_calls_and_for_those_that_wait(tmp_path, programs, background):
    with Server(tmp_path / "sluice", SLUICE_WEB_WORKERS="1", SLUICE_URL="") as server:
        server.run("create_user", "reviewer", "--role", "reviewer")
        api = server.start("--only", "web", health="/healthz?skip=workers").api()
        reviewer, key = Reviewer(server, api), api.headers["Authorization"].removeprefix("Bearer ")

        def through_the_hook(call):
            given = json.dumps({"tool_name": call["name"], "tool_input": call["arguments"]}).encode()
            env = os.environ | {"SLUICE_URL": server.url, "SLUICE_KEY": key}
            command = [programs / "sluice-hook", "codex", "--retry=200", "--wait=200"]
            return subprocess.run(command, input=given, env=env).returncode == 0

        def through_the_client(call):
            return Sluice(server.url, key, retry=200).require(tool_call=call, wait=200).is_allowed

        waiting = [background(send, DANGEROUS) for send in (through_the_client, through_the_hook)]
        holds = reviewer.holds(2)
        server.stop()
        paused = [background(send, HARMLESS) for send in (through_the_client, through_the_hook)]
        with pytest.raises(Unavailable):
            Sluice(server.url, key, retry=2).require(tool_call=HARMLESS)
        assert not any(call.done() for call in [*waiting, *paused])

        server.start("--only", "web", health="/healthz?skip=workers")
        for hold in holds:
            reviewer.approve(hold)
        assert [call.result() for call in [*waiting, *paused]] == [True] * 4
        assert len(reviewer.results()) == 4
