import json
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from django.db import connection
from django.test import Client

from classification.clients import api_keys
from classification.engine.policy.definition import define
from classification.models import Classification, PolicyVersion
from classification.policies import active_policies
from review.deciding.decisions import Action, ProposedDecision, decide
from tests.support.policies import CAUTIOUS
from tests.support.requests import ROUTINE


class Api:
    """One API key, through Django's whole request cycle."""

    def __init__(self, name="upstream", scopes=("submit",), **options):
        self.key = api_keys.create_key(name, scopes=scopes, actor="tests", **options)
        self.client = api_keys.find_key(self.key).client

    @property
    def http(self):
        return Client(headers={"Authorization": f"Bearer {self.key}"})

    def post(self, path, body=None, *, headers=None, **fields):
        data = body if isinstance(body, bytes) else json.dumps(fields if body is None else body)
        return self.http.post(f"/api/v1/{path}", data, content_type="application/json", headers=headers)

    def get(self, path, **query):
        return self.http.get(f"/api/v1/{path}", query)

    def submit(self, text, **fields):
        return self.post("classifications/", text=text, **fields).json()

    def store(self, text, **fields):
        return Classification.objects.get(id=self.submit(text, **fields)["classification_id"])

    def store_uncertain(self, text=ROUTINE, **fields):
        """Store a request that is held for LOW_CONFIDENCE."""
        return self.store(text, policy=cautious_policy(), **fields)

    def call(self, tool_call, **fields):
        return self.post("classifications/", tool_call=tool_call, **fields).json()

    def act(self, action, result, **fields):
        return self.post(f"classifications/{_id(result)}/{action}/", **fields)

    def result(self, result):
        return self.get(f"classifications/{_id(result)}/").json()

    def events(self, result):
        return self.get(f"classifications/{_id(result)}/events/").json()["events"]


def cautious_policy():
    """Store CAUTIOUS as a policy, unless this test already has, and give its name. All tests share its engine."""
    version, is_new = PolicyVersion.objects.get_or_create(
        name="cautious", version=1, defaults={"config": CAUTIOUS, "is_active": True}
    )
    if is_new:
        active_policies._engines[version.name] = version.id, _cautious_engine()
    return version.name


@cache
def _cautious_engine():
    return active_policies.build(define("cautious", version=1, config=CAUTIOUS))


def _id(result):
    return result.id if isinstance(result, Classification) else result["classification_id"]


def signed_in(user):
    browser = Client()
    browser.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return browser


def page_of(classification):
    return f"/review/requests/{classification.id}/"


def decide_now(classification, action, reviewer, **fields):
    """Decide a request as it stands now."""
    current = Classification.objects.get(pk=_id(classification))
    return decide(current, ProposedDecision(Action(action), **fields), revision=current.revision, reviewer=reviewer)


def at_once(*calls):
    """Run the calls together, each on a connection of its own. An exception is returned like a result."""
    barrier = threading.Barrier(len(calls))

    def run(call):
        try:
            barrier.wait()
            return call()
        except Exception as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
