import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from client.tests.support.installs import NPM_PROGRAMS, install_from_wheel
from client.tests.support.reviewing import Developer, Reviewer
from client.tests.support.scripted import scripted_server
from tests.support.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("sluice"), SLUICE_WEB_WORKERS="1") as server:
        server.start("--only", "web", health="/healthz?skip=workers")
        server.run("create_user", "reviewer", "--role", "reviewer")
        server.key = server.run("create_api_key", "agent").stdout.strip()
        api = httpx.Client(base_url=f"{server.url}/api/v1/", headers={"Authorization": f"Bearer {server.key}"})
        api.timeout = 60
        server.reviewer = Reviewer(server, api)
        yield server


@pytest.fixture(autouse=True)
def home(server, tmp_path, monkeypatch):
    """No test may read or change its user's own settings, or reach a server other than its own."""
    for name in [name for name in os.environ if name.startswith(("CLAUDE", "CODEX", "GEMINI", "LANGSMITH"))]:
        monkeypatch.delenv(name)
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("SLUICE_URL", server.url)
    monkeypatch.setenv("SLUICE_KEY", server.key)
    return home


@pytest.fixture
def reviewer(server):
    server.reviewer.start_afresh()
    return server.reviewer


@pytest.fixture(scope="session")
def _developer(server):
    return Developer(server)


@pytest.fixture
def developer(_developer, monkeypatch):
    monkeypatch.setenv("SLUICE_KEY", _developer.key)
    _developer.start_afresh()
    return _developer


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    return install_from_wheel(tmp_path_factory.mktemp("client"))


@pytest.fixture
def npm_program():
    def npm_program(name):
        if not (path := NPM_PROGRAMS / name).exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)(
                f"{name} is not installed; make installs it with npm"
            )
        return str(path)

    return npm_program


@pytest.fixture
def background():
    """Starts a function in a thread, and gives its future."""
    with ThreadPoolExecutor(8) as threads:
        yield threads.submit


@pytest.fixture
def scripted():
    with ExitStack() as stack:
        yield lambda answer, tls=None: stack.enter_context(scripted_server(answer, tls))


@pytest.fixture
def pass_on(server):
    """Relays what a scripted server received to the real one, as a proxy does."""

    def pass_on(received):
        headers = {name: value for name, value in received.headers.items() if name != "Host"}
        url = server.url + received.path
        response = httpx.request(received.method, url, headers=headers, content=received.body, timeout=60)
        return response.status_code, response.content

    return pass_on


@pytest.fixture
def down():
    """An address that refuses connections, and that no other server can take meanwhile."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unheard.getsockname()[1]}"


@pytest.fixture
def anyio_backend():
    return "asyncio"
