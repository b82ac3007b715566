"""Ends `serve`'s children if `serve` is killed outright.

Each line of input lists their process groups. The input ends when `serve` does, however that happens.
"""

import contextlib
import os
import signal
import sys
from collections import deque

if __name__ == "__main__":
    for latest in deque(sys.stdin, maxlen=1):
        for group in latest.split():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(int(group), signal.SIGKILL)
