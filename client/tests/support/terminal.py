"""A program on a terminal of its own, as a person would run it."""

import os
import pty
import subprocess
import termios
import threading
import time
from contextlib import contextmanager, suppress

ENTER, ESCAPE = b"\r", b"\x1b"


class Terminal:
    def __init__(self, keyboard):
        self.keyboard, self.shown = keyboard, b""
        threading.Thread(target=self._read, daemon=True).start()

    def press(self, key, *, until):
        """Press a key, and again if need be, since a dialog ignores keys just after it appears."""
        for _ in range(30):
            time.sleep(2)
            if until():
                return
            os.write(self.keyboard, key)
        raise AssertionError(self.shown.decode(errors="replace")[-3000:])

    def _read(self):
        with suppress(OSError):
            while read := os.read(self.keyboard, 65536):
                self.shown += read


@contextmanager
def in_a_terminal(command, *, cwd, env):
    keyboard, screen = pty.openpty()
    termios.tcsetwinsize(screen, (40, 120))
    streams = {"stdin": screen, "stdout": screen, "stderr": screen}
    with subprocess.Popen(command, cwd=cwd, env=env | {"TERM": "xterm"}, start_new_session=True, **streams) as program:
        os.close(screen)
        try:
            yield Terminal(keyboard)
        finally:
            program.terminate()
    os.close(keyboard)
