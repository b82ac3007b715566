import pytest

from tests.support.browser import fill_in_sign_in


@pytest.fixture(scope="module")
def upstream(running):
    running.run("create_user", "reviewer", "--role", "reviewer", "--role", "admin")
    running.run("create_user", "colleague", "--role", "reviewer")
    return running.api()


@pytest.fixture(scope="module")
def cautious(running):
    """The name of a policy that holds every routine request for LOW_CONFIDENCE."""
    return running.cautious_policy()


@pytest.fixture
def hold(upstream):
    """Submits a request and gives its route. The queue is emptied after each test."""
    routes = []

    def hold(text, **fields):
        result = upstream.post("classifications/", json={"text": text, **fields}).json()
        routes.append(f"classifications/{result['classification_id']}/")
        return routes[-1]

    yield hold
    for route in routes:
        upstream.post(f"{route}cancel/")


@pytest.fixture
def sign_in(chromium, running, upstream):
    contexts, complaints = [], []

    def sign_in(name, **options):
        contexts.append(chromium.new_context(base_url=running.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and complaints.append(line.text))
        page.goto("/review/")
        fill_in_sign_in(page, name)
        return page

    yield sign_in
    for context in contexts:
        context.close()
    assert complaints == []
