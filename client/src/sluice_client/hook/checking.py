"""One run of the hook. It always ends by itself, with status 0 for a go-ahead and 2 for everything else."""

import argparse
import json
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

from sluice_client.client import Sluice
from sluice_client.describing import git_context
from sluice_client.errors import SluiceError, refusal_line
from sluice_client.hook import prompts
from sluice_client.hook.agents import CodingAgent
from sluice_client.options import fields_from
from sluice_client.results import Json, Result

WATCH_SECONDS = 0.25


class Stopped(BaseException):
    """Raised on a signal. Like KeyboardInterrupt, it passes through whatever handles errors and retries."""


def longest_run(*, wait: float, timeout: float) -> float:
    """Return the most seconds that a run may take: the wait (retries included), its last poll and the withdrawal."""
    return wait + 2 * timeout


def check_and_exit(agent: CodingAgent, options: argparse.Namespace) -> NoReturn:
    try:
        wait = agent.default_wait if options.wait is None else options.wait
        for number in signal.Signals:
            # By name, since Windows has no SIGHUP.
            if number.name in ("SIGTERM", "SIGINT", "SIGHUP"):
                signal.signal(number, _stop)
        limit = longest_run(wait=wait, timeout=options.timeout)
        threading.Thread(target=_watch, args=(agent, limit, os.getppid()), daemon=True).start()
        _check(agent, options, wait)
    except BaseException as error:
        _exit(agent, refusal_line(error))
    _exit(agent, None)


def remember_prompt(agent: CodingAgent) -> None:
    """Save the prompt on stdin. Nothing that goes wrong here may stop the person's prompt."""
    with suppress(Exception):
        given = _input()
        # A subagent's prompt is another model's words.
        if not given.get("agent_id"):
            prompts.save(given[agent.session_field], given["prompt"])
    print(agent.prompt_output, end="")


def _check(agent: CodingAgent, options: argparse.Namespace, wait: float) -> None:
    given = _input()
    if options.all_events and agent.is_repeated_later(given):
        return
    call, session = agent.read(given), given.get(agent.session_field)
    git = git_context(call.cwd) if call.cwd else {}
    fields = fields_from(options, cwd=call.cwd, root=call.root, session=session, agent=options.agent, **git)
    # Retries come out of the wait, because that is what the agent's timeout for the hook was set by.
    sluice = Sluice(timeout=options.timeout, retry=min(options.retry, wait), **fields)
    sluice.require(
        prompts.latest(session),
        tool_call=call.tool_call,
        metadata={"agent": options.agent},
        wait=wait,
        on_hold=_announce,
    )


def _input() -> Json:
    try:
        given = json.loads(sys.stdin.buffer.read())
    except ValueError as error:
        raise SluiceError(f"The hook's input is not JSON: {error}") from error
    if not isinstance(given, dict):
        raise SluiceError("The hook's input is not a JSON object.")
    return given


def _announce(held: Result) -> None:
    print(f"Held for review at {held.review_url}", file=sys.stderr, flush=True)


def _stop(number: int, frame: object) -> NoReturn:
    raise Stopped("the agent ended the hook.")


def _watch(agent: CodingAgent, seconds: float, parent: int) -> NoReturn:
    """End the run before the agent's timeout does, even if it is stuck on stdin, a name lookup or a slow reply."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        time.sleep(WATCH_SECONDS)
        # An agent that is interrupted may kill only the shell that it started the hook with.
        if os.getppid() != parent:
            parent = os.getppid()
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
    _exit(agent, refusal_line(SluiceError(f"There was no answer in {seconds:g} seconds.")))


def _exit(agent: CodingAgent, refusal: str | None) -> NoReturn:
    """Print the decision and exit at once. Python's own shutdown changes the status if it meets a closed pipe."""
    try:
        with suppress(OSError):
            os.write(2, f"{refusal}\n".encode(errors="replace") if refusal else b"")
        os.write(1, agent.output(refusal).encode())
    finally:
        os._exit(2 if refusal else 0)
