"""Keeping child processes running, and leaving none behind."""

import contextlib
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

logger = logging.getLogger(__name__)

# Long enough for a worker to finish the webhooks that it has begun, and record them.
STOP_WITHIN_SECONDS = 25
SILENCE_ALLOWED_SECONDS = 45
RESTART_PAUSE_SECONDS = 1


@dataclass
class Child:
    name: str
    command: Sequence[str]
    env: dict[str, str]
    heartbeat: Path | None = None
    """A file that the child touches for as long as it works."""
    pass_fds: Sequence[int] = ()
    process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    started: float = field(default=0.0, init=False)

    def trouble(self) -> str | None:
        """Why it has to be started again, or None if it is well."""
        if self.process is None or self.process.poll() is not None:
            return "stopped"
        if self.heartbeat and time.time() - self.heartbeat.stat().st_mtime > SILENCE_ALLOWED_SECONDS:
            return "stopped doing its work"
        return None


class Supervisor:
    def __init__(self, children: Sequence[Child]) -> None:
        self.children = children
        self._stopping = False

    def run(self) -> None:
        """Start the children and keep them running, until a signal says to stop."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._ask_to_stop)
        reaper = [sys.executable, "-I", str(Path(__file__).with_name("reaper.py"))]
        with subprocess.Popen(reaper, stdin=subprocess.PIPE, bufsize=0, start_new_session=True) as self._reaper:
            try:
                for child in self.children:
                    self._start(child)
                while not self._stopping:
                    self._restart_troubled()
                    time.sleep(0.1)
            finally:
                self._stop()

    def _ask_to_stop(self, *args: object) -> None:
        self._stopping = True

    def _start(self, child: Child) -> None:
        env = dict(child.env)
        if child.heartbeat:
            child.heartbeat.touch()
            env["SLUICE_HEARTBEAT_FILE"] = str(child.heartbeat)
        # In a session of its own, a child is spared the terminal's Ctrl-C and its whole family can be ended together.
        child.process = subprocess.Popen(
            child.command, env=env, pass_fds=child.pass_fds, stdin=subprocess.DEVNULL, start_new_session=True
        )
        child.started = time.monotonic()
        self._tell_reaper()

    def _restart_troubled(self) -> None:
        for child in self.children:
            if time.monotonic() - child.started > RESTART_PAUSE_SECONDS and (trouble := child.trouble()):
                logger.warning("The %s %s; starting it again.", child.name, trouble)
                self._kill_family(child)
                self._start(child)

    def _stop(self) -> None:
        running = [child.process for child in self.children if child.process]
        # Only the parent is asked: django-q2 loses work in hand when its workers are signalled directly.
        for process in running:
            process.terminate()
        deadline = time.monotonic() + STOP_WITHIN_SECONDS
        for process in running:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline - time.monotonic(), 0))
        for child in self.children:
            self._kill_family(child)

    def _kill_family(self, child: Child) -> None:
        if child.process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.process.pid, signal.SIGKILL)
            child.process.wait()
            child.process = None
            self._tell_reaper()

    def _tell_reaper(self) -> None:
        assert self._reaper.stdin
        groups = " ".join(str(child.process.pid) for child in self.children if child.process)
        with contextlib.suppress(BrokenPipeError):
            self._reaper.stdin.write(f"{groups}\n".encode())
