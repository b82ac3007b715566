import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.db import OperationalError, connection

from classifier_site.api import waiting
from classifier_site.api.waiting import Places
from tests.support.clients import Api
from tests.support.requests import RISKY_CALL
from tests.support.server import eventually


def test_a_client_alone_uses_every_place_and_gives_up_half_to_another():
    places = Places(4)
    with ExitStack() as stack:
        first = [stack.enter_context(places.take(1)) for _ in range(5)]
        assert [lost.is_set() for lost in first] == [False, False, False, False, True]
        second = [stack.enter_context(places.take(2)) for _ in range(3)]
        assert [lost.is_set() for lost in first] == [True, True, False, False, True]
        assert [lost.is_set() for lost in second] == [False, False, True]
    with places.take(1) as lost:
        assert not lost.is_set()


@pytest.fixture
def three_waiting(transactional_db):
    """The key, the held calls, and the futures of their callers' outcomes."""
    api = Api()

    def wait(held):
        try:
            return api.get(f"classifications/{held['classification_id']}/", wait=30).json()["outcome"]
        finally:
            connection.close()

    held = [api.call(RISKY_CALL) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        outcomes = [pool.submit(wait, each) for each in held]
        eventually(lambda: len(waiting._watcher._awaited) == 3, what="three waiting callers")
        yield api, held, outcomes
    eventually(lambda: not watchers(), what="the watcher's end")


def watchers():
    return [thread for thread in threading.enumerate() if thread.name == "watcher"]


def test_one_thread_watches_for_everyone_and_wakes_only_whoever_has_an_outcome(three_waiting):
    api, held, outcomes = three_waiting
    assert len(watchers()) == 1
    for settled in range(3):
        api.act("cancel", held[settled])
        assert outcomes[settled].result(timeout=20)["reason"] == "CANCELLED"
        assert not any(outcome.done() for outcome in outcomes[settled + 1 :])


def failing():
    raise OperationalError("the connection is lost")


@pytest.mark.parametrize("keep_waiting", [lambda: False, failing])
def test_everyone_is_answered_when_the_server_stops_or_the_watcher_fails(three_waiting, monkeypatch, keep_waiting):
    monkeypatch.setattr(waiting, "keep_waiting", keep_waiting)
    assert [outcome.result(timeout=20) for outcome in three_waiting[2]] == [None] * 3
