"""One run of the hook. It always ends by itself, with status 0 for a go-ahead or a prompt, and otherwise 2."""

import argparse
import json
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

from sluice_client.describing import git_context
from sluice_client.errors import NotAllowed, SluiceError, refusal_line
from sluice_client.hook import held_calls, prompts
from sluice_client.hook.agents import CodingAgent
from sluice_client.options import fields_from
from sluice_client.results import Json, Result

WATCH_SECONDS = 0.25
QUESTION_CHARACTERS = 500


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
        asking = _check(agent, options, wait)
    except BaseException as error:
        _exit(agent, refusal_line(error))
    _exit(agent, None, asking)


def remember_prompt(agent: CodingAgent) -> None:
    """Save the prompt on stdin. Nothing that goes wrong here may stop the person's prompt."""
    with suppress(Exception):
        given = _input()
        # A subagent's prompt is another model's words.
        if not given.get("agent_id"):
            prompts.save(given[agent.session_field], given["prompt"])
    print(agent.prompt_output, end="")


def report_run(options: argparse.Namespace) -> None:
    """Tell Sluice whether a held call ran, if the event on stdin says. The next check sends what fails here."""
    with suppress(Exception):
        if held_calls.note_event(given := _input()):
            held_calls.HookClient(timeout=options.timeout, retry=0).send_reports(given["session_id"])


def _check(agent: CodingAgent, options: argparse.Namespace, wait: float) -> str | None:
    """Return None on a go-ahead, or what to print to have the agent ask its user. Anything else raises."""
    deadline = time.monotonic() + wait
    given = _input()
    if options.all_events and agent.is_repeated_later(given):
        return None
    call, session = agent.read(given), given.get(agent.session_field)
    git = git_context(call.cwd) if call.cwd else {}
    fields = fields_from(options, cwd=call.cwd, root=call.root, session=session, agent=options.agent, **git)
    # Retries come out of the wait, because that is what the agent's timeout for the hook was set by.
    sluice = held_calls.HookClient(timeout=options.timeout, retry=min(options.retry, wait), **fields)
    # This call is judged by what the session has done, so Sluice must know all of that first.
    sluice.send_reports(session)
    is_followed = bool(options.all_events and agent.report_events and session and given.get("tool_use_id"))
    asking = None

    def on_hold(held: Result) -> None:
        nonlocal asking
        is_theirs = (held.raw.get("hold") or {}).get("next_system") == "requester"
        # If any of this fails, the call waits in the console.
        with suppress(OSError, SluiceError):
            if is_followed and is_theirs:
                held_calls.follow(given, held)
                if asking := agent.asking(given, _question(held)):
                    sluice.leave_to_prompt(held)
                    return
        purpose = "you to confirm" if is_theirs else "review"
        print(f"Held for {purpose} at {held.review_url}", file=sys.stderr, flush=True)

    try:
        # The reports may have waited for a restart. A whole wait after that would leave no time to withdraw the hold.
        text, left = prompts.latest(session), max(deadline - time.monotonic(), 0)
        sluice.require(text, tool_call=call.tool_call, metadata={"agent": options.agent}, wait=left, on_hold=on_hold)
    except NotAllowed as refused:
        # Whoever has the key can end a hold in this way, so that alone must not bring a prompt.
        if not (asking and refused.result.outcome and refused.result.outcome.reason == "PROMPTED"):
            raise
        return asking
    return None


def _question(held: Result) -> str:
    """Say what the call would do, on one line that cannot move the terminal's cursor."""
    risky = dict.fromkeys(each["description"] for each in held.raw["operations"] if each["risk_level"] == "HIGH")
    said = "".join(character if character.isprintable() else " " for character in "; ".join(risky))
    return f"Sluice leaves this to you. {said[:QUESTION_CHARACTERS]}{'…' * (len(said) > QUESTION_CHARACTERS)}"


def _input() -> Json:
    try:
        given = json.loads(sys.stdin.buffer.read())
    except ValueError as error:
        raise SluiceError(f"The hook's input is not JSON: {error}") from error
    if not isinstance(given, dict):
        raise SluiceError("The hook's input is not a JSON object.")
    return given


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


def _exit(agent: CodingAgent, refusal: str | None, asking: str | None = None) -> NoReturn:
    """Print the decision and exit at once. Python's own shutdown changes the status if it meets a closed pipe."""
    status = 2 if refusal or asking else 0
    try:
        with suppress(OSError):
            os.write(2, f"{refusal}\n".encode(errors="replace") if refusal else b"")
        os.write(1, (asking or agent.output(refusal)).encode())
        # Status 0 without the question would be a go-ahead.
        status = 2 if refusal else 0
    finally:
        os._exit(status)
