"""A call that its server answers with `input_required` is sent again, with the caller's `inputResponses`.

The retry continues the first call, so that call's go-ahead covers it, unless the responses add something to judge.
"""

import json
import re
import time
from collections.abc import Hashable
from typing import Any, NamedTuple

from sluice_client.results import Json

EXPECTED_SECONDS = 3600
CONFIRMATION = re.compile(r"confirm(ed|ation)?|approved?|accept(ed)?|proceed|continue|ok|yes|sure", re.IGNORECASE)


class Expected(NamedTuple):
    key: tuple[Hashable, str]
    answers: list[Json]
    """Those of earlier retries, which Sluice has judged."""
    expires_at: float


class Retries:
    """The retries that the server has asked for. Each can be used once."""

    def __init__(self) -> None:
        self._expected: list[Expected] = []

    def expect(self, caller: Hashable, params: Json, state: Any, answers: list[Json]) -> None:
        now = time.monotonic()
        self._expected = [each for each in self._expected if each.expires_at > now]
        self._expected.append(Expected(_key(caller, params, state), answers, now + EXPECTED_SECONDS))

    def take(self, caller: Hashable, params: Json) -> list[Json] | None:
        """Return the answers judged so far if this call is an expected retry, and otherwise None."""
        if params.get("inputResponses") is None and params.get("requestState") is None:
            return None
        key = _key(caller, params, params.get("requestState"))
        for expected in self._expected:
            if expected.key == key and expected.expires_at > time.monotonic():
                self._expected.remove(expected)
                return expected.answers
        return None


def answers_in(params: Json) -> list[Json]:
    """List a call's `inputResponses`, each under its key, without those that only say yes or no."""
    responses = params.get("inputResponses") or {}
    return [{key: response} for key, response in responses.items() if not _is_yes_or_no(response)]


def with_answers(arguments: Json, answers: list[Json]) -> Json:
    """Add the answers to a call's arguments, under a name that hides none of those."""
    name = "inputResponses"
    while name in arguments:
        name += "_"
    return arguments | {name: answers} if answers else arguments


def _is_yes_or_no(response: Any) -> bool:
    """Whether an answer only accepts or declines: content of `{"confirm": true}` does, and `{"force": true}` not."""
    if not (isinstance(response, dict) and "action" in response and response.keys() <= {"action", "content"}):
        return False
    content = response.get("content") or {}
    return isinstance(content, dict) and all(
        isinstance(value, bool) and CONFIRMATION.fullmatch(name) for name, value in content.items()
    )


def _key(caller: Hashable, params: Json, state: Any) -> tuple[Hashable, str]:
    return caller, json.dumps([params["name"], params.get("arguments") or {}, state], sort_keys=True)
