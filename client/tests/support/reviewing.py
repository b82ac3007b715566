"""A reviewer and a developer at the console of a running server."""

from datetime import UTC, datetime
from pathlib import Path

import httpx

from tests.support.server import PASSWORD, eventually

HARMLESS = {"name": "Bash", "arguments": {"command": "git status"}}
DANGEROUS = {"name": "Bash", "arguments": {"command": "git push --force origin main"}}
NOTE = "Open a pull request instead"


class Person:
    """Somebody who is signed in, and follows the requests that `api` can read."""

    def __init__(self, server, name, api):
        self.api, self.console = api, httpx.Client(base_url=f"{server.url}/review/", timeout=60)
        self.console.get("sign-in/")
        self._post("sign-in/", username=name, password=PASSWORD)
        self.start_afresh()

    def start_afresh(self):
        self.since = datetime.now(UTC).isoformat()

    def results(self, **filters):
        """Of this test, oldest first."""
        return self.api.get("classifications/", params={"since": self.since, **filters}).json()["results"][::-1]

    def holds(self, count):
        eventually(lambda: len(self.results(outcome="held")) == count, what=f"{count} holds")
        return self.results(outcome="held")

    def _post(self, route, **form):
        response = self.console.post(route, data=form, headers={"X-CSRFToken": self.console.cookies["csrftoken"]})
        assert response.status_code == 302, response.text


class Developer(Person):
    """Has a personal key under the example policy, and reviews nothing."""

    def __init__(self, server):
        server.run("create_user", "kim", "--role", "requester")
        server.run("load_policy", "coding", "--config", str(Path(__file__).parents[3] / "examples/coding_agents.yaml"))
        self.key = server.run("create_api_key", "agents", "--policy", "coding", "--for", "kim").stdout.strip()
        headers = {"Authorization": f"Bearer {self.key}"}
        super().__init__(server, "kim", httpx.Client(base_url=f"{server.url}/api/v1/", headers=headers, timeout=60))

    def answer(self, answer):
        self._post(f"mine/{self.holds(1)[0]['classification_id']}/", answer=answer)

    def story(self):
        """What has happened to the latest held call since its hold."""
        held = self.results(state_transition="ESCALATED")[-1]
        events = self.api.get(f"classifications/{held['classification_id']}/events/").json()["events"]
        return [event["kind"] for event in events[3:]]


class Reviewer(Person):
    def __init__(self, server, api):
        super().__init__(server, "reviewer", api)
        self.token = server.run("create_token", "reviewer").stdout.strip()

    def details(self):
        """What a reviewer is told about the one request that is held."""
        route = f"reviews/{self.holds(1)[0]['classification_id']}/"
        return self.api.get(route, headers={"Authorization": f"Bearer {self.token}"}).raise_for_status().json()

    def approve(self, hold=None):
        self.decide(hold, action="approve", confirmed="on", note="Checked.")

    def deny(self, hold=None):
        self.decide(hold, action="deny", note=NOTE)

    def decide(self, hold=None, **form):
        hold = hold or self.holds(1)[0]
        self._post(f"requests/{hold['classification_id']}/", revision=hold["revision"], **form)

    def ends(self):
        """How each request that was held has ended, once none is held any more."""
        self.holds(0)
        outcomes = [result["outcome"] for result in self.results(state_transition="ESCALATED")]
        return [outcome["reason"] if outcome["state"] == "REJECTED" else outcome["state"] for outcome in outcomes]
