import os
import shutil

import hypothesis
import pytest
from django.db import connection
from django.utils import timezone

from classification.engine.policy.definition import define
from classification.engine.verdict import Request, Turn
from classification.policies import active_policies, model_files
from escalation.llm import client as llm_client
from review.accounts.people import create_user
from tests.support import slack as stand_in
from tests.support.clients import Api
from tests.support.llm import ScriptedLlm
from tests.support.receiver import Receiver
from tests.support.server import PASSWORD, Server, new_database

# Every run tries the same examples, and a busy machine fails none of them.
hypothesis.settings.register_profile(
    "repeatable",
    max_examples=200,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("repeatable")


def missing(what):
    """On a developer's machine a test may go without; in CI nothing may."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")


@pytest.fixture(scope="session", autouse=True)
def engine():
    model_files.download_encoder()
    if problem := model_files.load_encoder()[1]:
        pytest.exit(f"The tests need the sentence encoder: {problem}. Set SLUICE_ENCODER to a folder that has it.", 1)
    return active_policies.build(define())


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    yield
    if connection.vendor == "postgresql":
        # The webhook senders keep their connections, which would stop the test database from being dropped.
        with django_db_blocker.unblock():
            connection.cursor().execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )


@pytest.fixture
def judge(engine):
    def judge(text, *, history=(), **fields):
        turns = tuple(Turn(("user", "assistant")[index % 2], content) for index, content in enumerate(history))
        return engine.judge(Request(text, history=turns, **fields))

    return judge


@pytest.fixture(autouse=True)
def only_the_built_in_policy(engine):
    """Rolled-back ids are used again, so an engine left by one test could pass for the next one's."""
    active_policies._engines.clear()
    active_policies._engines["default"] = None, engine


@pytest.fixture
def at_midday(settings):
    """A time zone in which it is about noon, so that the date does not change under a test that counts by the day."""
    settings.TIME_ZONE = f"Etc/GMT{timezone.now().hour - 12:+d}"


@pytest.fixture
def api(db):
    return Api()


@pytest.fixture
def consumer(db):
    return Api("downstream", ["consume"])


def _persona(name, *roles):
    @pytest.fixture(name=name)
    def persona(db):
        email, identity = f"{name}@example.com", f"{name}-in-chat"
        return create_user(name, password=PASSWORD, roles=roles, identities=[identity], email=email, actor="tests")

    return persona


reviewer = _persona("reviewer", "reviewer")
colleague = _persona("colleague", "reviewer")
auditor = _persona("auditor", "auditor")
administrator = _persona("administrator", "admin")


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver
        receiver.gate.set()


@pytest.fixture
def sluice(tmp_path):
    """A server that has not been started."""
    with new_database() as url, Server(tmp_path / "home", url) as server:
        yield server


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    limits = {"SLUICE_WEB_WORKERS": "2", "SLUICE_MAX_WAITING": "8"}
    with new_database() as url, Server(tmp_path_factory.mktemp("home"), url, **limits) as server:
        yield server.start()


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def llm(settings, monkeypatch):
    monkeypatch.setattr(llm_client, "PAUSE_SECONDS", 0.01)
    with ScriptedLlm() as server:
        settings.LLM_BASE_URL, settings.LLM_MODEL = f"{server.url}/v1", "scripted"
        yield server
        server.gate.set()


@pytest.fixture
def slack(settings):
    with stand_in.Slack() as server:
        settings.SLACK_API_URL = f"{server.url}/api"
        settings.SLACK_BOT_TOKEN, settings.SLACK_SIGNING_SECRET = stand_in.BOT_TOKEN, stand_in.SIGNING_SECRET
        yield server
