"""Agents whose sessions show whether a call was lost or counted twice, for `durability` and `restart`.

In each session an agent appends dangerous lines to a script, and makes refunds. Every refund states the totals that it
should bring its session to, and a house rule denies it if Sluice's differ.
"""

import itertools
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from tests.support.requests import bash
from tests.support.server import ROOT, eventually

sys.path.insert(0, str(ROOT / "client/src"))
from sluice_client import Sluice, SluiceError

__all__ = ["HOUSE_RULES", "Agents", "Sluice", "SluiceError", "through_the_client"]

PROJECT = "/home/kim/shop"
REFUNDS_IN_A_SESSION = 3
HOUSE_RULES = """
house_rules:
  - name: wrong totals
    when: >
      tool.name == "refund" && (
        totals[tool.arguments.period].calls != tool.arguments.expected[0] ||
        totals[tool.arguments.period].amount != tool.arguments.expected[1])
    then: deny
    message: The totals are wrong.
  - {name: reviewed refunds, when: 'tool.name == "refund" && tool.arguments.is_held', then: hold}
  - {name: other refunds, when: 'tool.name == "refund"', then: allow}
"""


@dataclass
class Session:
    """What Sluice has let one session do."""

    name: str
    targets: list[str] = field(default_factory=list)
    amounts: list[int] = field(default_factory=list)

    @property
    def calls(self):
        return len(self.targets) + len(self.amounts)


def refund(amount, earlier, *, period="session", is_held=False):
    expected = [len(earlier) + 1, sum(earlier) + amount]
    arguments = {"amount": amount, "period": period, "expected": expected, "is_held": is_held}
    return {"name": "refund", "arguments": arguments}


def through_the_client(url, key):
    """Make a way to send calls. It returns on a go-ahead, and otherwise raises."""
    sluice = Sluice(url, key)
    return lambda session, call: sluice.require(tool_call=call, context={"session": session, "cwd": PROJECT})


class Agents:
    """One agent for each way to send calls, until the block ends. A session's last refund waits for approval."""

    def __init__(self, senders, *, pause):
        self.sessions, self._senders, self._pause = [], senders, pause
        self.waiting = set()
        """The names of the sessions that wait for an approval."""
        self._stop, self._pool = threading.Event(), ThreadPoolExecutor(len(senders))

    def __enter__(self):
        self._working = [self._pool.submit(self._work, *each) for each in enumerate(self._senders)]
        return self

    def __exit__(self, *exception):
        self._stop.set()
        for work in self._working:
            work.result()

    @property
    def calls(self):
        return sum(session.calls for session in self.sessions)

    def await_more(self, count):
        target = self.calls + count

        def are_done():
            return self.calls >= target or any(work.done() and work.result() for work in self._working)

        eventually(are_done, seconds=120, what=f"{count} more calls")

    def _work(self, agent, send):
        for number in itertools.count():
            self.sessions.append(session := Session(f"agent-{agent}-{number}"))
            for amount in range(1, REFUNDS_IN_A_SESSION + 1):
                if self._stop.wait(self._pause):
                    return
                target = f"/srv/invoices/{session.name}-{amount}"
                send(session.name, bash(f"echo 'rm -rf {target}' >> tidy.sh"))
                session.targets.append(target)
                if is_held := amount == REFUNDS_IN_A_SESSION:
                    self.waiting.add(session.name)
                send(session.name, refund(amount, session.amounts, is_held=is_held))
                self.waiting.discard(session.name)
                session.amounts.append(amount)

    def assert_each_call_counts_once(self, api):
        """Check every session's stored calls, script and totals, and the day's totals. This submits further calls."""

        def submit(session, call):
            context = {"session": session, "cwd": PROJECT}
            return api.post("classifications/", json={"tool_call": call, "context": context}).json()

        def agrees(session, earlier, period="session"):
            return submit(session, refund(1, earlier, period=period))["outcome"]["state"] == "CLASSIFIED"

        amounts = [amount for session in self.sessions for amount in session.amounts]
        # A wrong total has to be denied, or agreement would show nothing.
        assert not agrees("day", amounts[1:], "day")
        assert agrees("day", amounts, "day"), "The day's totals are wrong"
        for session in self.sessions:
            stored = api.get("classifications/", params={"session": session.name}).json()["results"]
            assert len(stored) == session.calls, session
            assert agrees(session.name, session.amounts), session
            operations = submit(session.name, bash("sh tidy.sh"))["operations"]
            assert sorted(each["target"] for each in operations if each.get("script")) == session.targets, session
