"""People, teams and house rules, and the doors through which a person decides."""

import re
from datetime import timedelta
from html import unescape

from django.test import Client
from django.utils import timezone

from classification.models import Classification, Team
from classification.policies.policy_versions import load_policy
from escalation.models import Escalation
from review.accounts import tokens
from review.accounts.people import create_user, team_named
from review.models import SlackAccount
from tests.support.clients import Api, page_of, signed_in
from tests.support.server import PASSWORD
from tests.support.slack import pressing, signed, submitting

NO_INLINES = {f"{inline}-{count}_FORMS": 0 for inline in ("identities", "channels") for count in ("TOTAL", "INITIAL")}


def person(name, *teams, role="reviewer"):
    return create_user(name, password=PASSWORD, roles=[role], teams=teams, email=f"{name}@example.com", actor="tests")


def client_of(team):
    api = Api(f"{team}-bot")
    api.client.team = team_named(team, actor="tests")
    api.client.save()
    return api


def falls_back(team, *, to):
    Team.objects.filter(name=team).update(fallback=team_named(to, actor="tests"))


def configure(**config):
    load_policy("default", config=config, examples=None, actor="tests")


def rule(**fields):
    """Holds whatever is submitted with `metadata={"rule": NAME}`."""
    name = fields.get("team", "two")
    return {"name": name, "when": f'has(metadata.rule) && metadata.rule == "{name}"', "then": "hold", **fields}


def make_overdue():
    past = timezone.now() - timedelta(seconds=1)
    Escalation.objects.open().update(due_at=past, alert_at=past)


def revision_of(classification):
    return Classification.objects.get(pk=classification.pk).revision


class Token(Api):
    def __init__(self, user, **options):
        self.key = tokens.create(user, actor="tests", **options)

    def queue(self):
        return [review["classification_id"] for review in self.get("reviews/").json()["results"]]

    def decide(self, classification, action, **fields):
        body = {"action": action, "revision": revision_of(classification)} | fields
        return self.post(f"reviews/{classification.id}/decision/", body)


def send_to_sluice(body, headers):
    browser = Client(enforce_csrf_checks=True)
    return browser.post("/slack/actions/", body, "application/x-www-form-urlencoded", headers=headers)


# Each door gives the reason for a refusal, or None.


def through_console(user, classification, action, *, revision, note="", confirm=False):
    fields = {"action": action, "revision": revision, "note": note} | ({"confirmed": "on"} if confirm else {})
    response = signed_in(user).post(page_of(classification), fields)
    if response.status_code == 302:
        return None
    return unescape(re.search(r'(?:role="alert"|<h1)>([^<]+)', response.text)[1])


def through_api(user, classification, action, **fields):
    return Token(user).decide(classification, action, **fields).json().get("error")


def through_slack(slack, user, classification, action, *, revision, note="", confirm=False):
    member_id = SlackAccount.objects.get_or_create(user=user, member_id=f"U{user.pk}")[0].member_id
    press = pressing(member_id, {"type": "button", "action_id": action, "value": f"{classification.id}:{revision}"})
    slack.whispers.clear()
    assert send_to_sluice(*signed(press)).status_code == 200
    if form := slack.forms.get(press["trigger_id"]):
        reply = send_to_sluice(*signed(submitting(member_id, form, note=note, confirm=confirm)))
        return reply.json()["errors"]["note"] if reply.content else None
    return slack.whispers[0][1] if slack.whispers else None
