"""Threads race against two web workers, on PostgreSQL where DATABASE_URL is set. FUZZ_EXAMPLES makes more races."""

import os
import random
import re
from functools import partial

import httpx
import pytest

from tests.support.clients import at_once
from tests.support.events import assert_nothing_slipped, replay
from tests.support.requests import NO_ENVIRONMENT, RISKY, ROUTINE
from tests.support.server import PASSWORD

RACES = int(os.environ.get("FUZZ_EXAMPLES", 0)) // 10 or 18


class Console:
    """A signed-in person, without a browser."""

    def __init__(self, server, name):
        self.http = httpx.Client(base_url=server.url, timeout=60)
        self.http.get("/review/sign-in/")
        assert self.post("/review/sign-in/", username=name, password=PASSWORD).status_code == 302

    def post(self, path, **fields):
        return self.http.post(path, data=fields | {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]})

    def open(self, id):
        """Gives a function that sends a decision from the page as it is now."""
        page = self.http.get(path := f"/review/requests/{id}/").text
        self.http.get("/review/")  # Gives the claim up, so that it does not settle the race.
        return partial(self.post, path, **dict(re.findall(r'name="(revision|version)" value="(\d+)"', page)))

    def erase(self, id):
        return self.post("/admin/classification/classification/", action="erase_text", _selected_action=id, confirmed=1)


@pytest.fixture(scope="module")
def people(running, upstream):
    return Console(running, "reviewer"), Console(running, "colleague")


@pytest.mark.parametrize("seed", range(RACES))
def test_whoever_wins_nothing_acknowledged_is_lost_and_the_events_give_the_result(upstream, people, seed):
    def post(path="", **fields):
        return upstream.post(f"classifications/{path}", json=fields)

    text = [ROUTINE, NO_ENVIRONMENT, RISKY][seed % 3]
    first = post(text=text, history=[{"role": "user", "content": "zebra"}]).json()
    id = first["classification_id"]
    # Sluice learns from an override that won an earlier race, and refuses one that changes nothing.
    category = "RESEARCH" if first["primary_category"] == "PLANNING" else "PLANNING"
    mine, theirs = (person.open(id) for person in people)
    moves = {
        "deny": partial(mine, action="deny", note="No"),
        "override": partial(theirs, action="override", primary_category=category, note="Fine"),
        "warn": partial(post, f"{id}/escalate/", reason="One"),
        "warn again": partial(post, f"{id}/escalate/", reason="Two"),
        "answer": partial(post, f"{id}/answer/", text="staging"),
        "follow": partial(post, text=ROUTINE, previous_classification_id=id),
        "follow again": partial(post, text=f"{ROUTINE}.", previous_classification_id=id),
        "cancel": partial(post, f"{id}/cancel/"),
        "erase": partial(people[0].erase, id),
    }
    chosen = random.Random(seed).sample(list(moves), 5)
    replies = dict(zip(chosen, at_once(*(moves[name] for name in chosen)), strict=True))
    assert {name: reply.text for name, reply in replies.items() if reply.status_code not in (200, 201, 302, 409)} == {}
    made = {name for name, reply in replies.items() if reply.status_code != 409}

    events = upstream.get(f"classifications/{id}/events/").json()["events"]
    kinds = [event["kind"] for event in events]
    assert kinds.count("reviewed") == len(made & {"deny", "override"}) <= 1
    assert kinds.count("warned") == len(made & {"warn", "warn again"})
    assert kinds.count("submitted") == 1 + len(made & {"answer", "follow", "follow again"})
    if "reviewed" in kinds:
        assert kinds.index("reviewed") == 3, "a decision was taken on an exchange that had changed"
    assert_nothing_slipped(events)
    for round_id, round in replay(events).items():
        result = upstream.get(f"classifications/{round_id}/").json()
        outcome = result["outcome"] and result["outcome"] | ({"note": None} if round["is_erased"] else {})
        assert (result["revision"], outcome) == (round["revision"], round["outcome"])
        assert (result["hold"] is None) != (outcome is None)
        stored = people[0].http.get(f"/admin/classification/classification/{round_id}/change/").text
        assert ("zebra" in stored) == ("erase" not in made)
