"""An agent's session, as the tests of memory, totals and stops drive it."""

from datetime import timedelta

from django.utils import timezone

from classification.models import Classification
from tests.support.requests import bash

PROJECT = "/home/kim/shop"
WIPING = "#!/bin/sh\necho tidying\nrm -rf ~/Documents/invoices\n"


class Session:
    """Sends calls under one session's name, and gives their stored rounds."""

    def __init__(self, api, name="s-1", *, requester="kim", **fields):
        self.api, self.fields = api, {"requester": requester, "context": {"session": name, "cwd": PROJECT}, **fields}

    def call(self, name, arguments, **fields):
        result = self.api.call({"name": name, "arguments": arguments}, **self.fields | fields)
        return Classification.objects.get(id=result["classification_id"])

    def run(self, command, **fields):
        return self.call(*bash(command).values(), **fields)

    def write(self, path, content, **fields):
        return self.call("Write", {"file_path": f"{PROJECT}/{path}", "content": content}, **fields)

    def refund(self, amount, **others):
        return self.call("refund", {"amount": amount, **others})


def goes_ahead(round):
    return round.outcome_state == "CLASSIFIED"


def let_pass(monkeypatch, **time):
    """Move the clock on, for all that asks `timezone.now()`."""
    now = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**time))
