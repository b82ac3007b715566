"""Who sees a request."""

import pytest
from django.contrib.auth.models import User

from classification.audit import trail
from classification.models import AuditRecord, Classification
from review.accounts import teams
from review.learning import spot_checks
from review.notices import emails
from review.queries import running
from tests.support.clients import decide_now, page_of, signed_in
from tests.support.requests import CRITICAL, NO_ENVIRONMENT, RISKY, ROUTINE
from tests.support.teams import Token, client_of, configure, falls_back, make_overdue, person, rule

pytestmark = pytest.mark.django_db


def who_sees(classification):
    rounds = Classification.objects.filter(pk=classification.pk)
    return {user.username for user in User.objects.filter(is_active=True) if teams.readable(rounds, user).exists()}


@pytest.fixture
def staff():
    return person("kim", "finance"), person("lee", "support"), person("max")


def test_a_hold_goes_to_its_rules_team_else_its_clients_else_to_everybody(api, staff):
    configure(house_rules=[rule(team="finance")])
    support = client_of("support")
    assert who_sees(support.store(ROUTINE, metadata={"rule": "finance"})) == {"kim"}
    assert who_sees(support.store(RISKY)) == {"lee"}
    assert who_sees(api.store(RISKY)) == {"kim", "lee", "max"}


def test_auditors_and_admins_read_every_teams_requests_and_claim_none(staff, auditor, administrator):
    held = client_of("finance").store(RISKY)
    assert who_sees(held) == {"kim", "auditor", "administrator"}
    browser = signed_in(administrator)
    assert "for another team to decide" in browser.get(page_of(held)).text
    browser.post(f"{page_of(held)}renew/")
    assert browser.get("/review/next/").url == "/review/"
    assert held.escalations.get().claimed_by is None


def test_the_fallback_joins_once_a_hold_is_overdue_and_keeps_sight_of_what_it_decided(staff):
    finance = client_of("finance")
    falls_back("finance", to="support")
    prompt, late = finance.store(RISKY), finance.store(RISKY)
    decide_now(prompt, "approve", staff[0])
    assert who_sees(late) == {"kim"}
    make_overdue()
    assert who_sees(late) == {"kim", "lee"}
    decide_now(late, "approve", staff[1])
    assert (who_sees(late), who_sees(prompt)) == ({"kim", "lee"}, {"kim"})


def test_a_rule_that_names_no_known_team_hides_nothing(api, staff):
    configure(house_rules=[rule(team="legal")])
    held, for_support = (client.store(ROUTINE, metadata={"rule": "legal"}) for client in (api, client_of("support")))
    assert (who_sees(held), who_sees(for_support)) == ({"kim", "lee", "max"}, {"lee"})
    assert "“legal”, which does not exist" in signed_in(staff[2]).get(page_of(held)).text
    person("noa", "legal")
    assert who_sees(held) == who_sees(for_support) == {"noa"}


@pytest.mark.parametrize("leave", ["team", "role", "company"])
def test_the_open_holds_of_a_team_with_no_reviewer_go_to_its_fallback_or_to_everybody(staff, leave):
    kim, finance = staff[0], client_of("finance")
    held, old = finance.store(RISKY), finance.store(ROUTINE)
    if leave == "company":
        User.objects.filter(pk=kim.pk).update(is_active=False)
    else:
        (kim.teams if leave == "team" else kim.groups).clear()
    others = {"lee", "max"}
    assert {name for name in others if str(held.id) in Token(User.objects.get(username=name)).queue()} == others
    assert Token(staff[2]).get(f"reviews/{old.id}/").status_code == 404

    falls_back("finance", to="empty")
    falls_back("empty", to="finance")
    assert Token(staff[2]).queue() == [str(held.id)]
    falls_back("empty", to="support")
    assert (Token(staff[1]).queue(), Token(staff[2]).queue()) == ([str(held.id)], [])


def test_every_round_of_an_exchange_stays_with_the_team(api, staff):
    configure(house_rules=[rule(team="finance")])
    opening = api.store(NO_ENVIRONMENT)
    held = api.store(ROUTINE, previous_classification_id=str(opening.id), metadata={"rule": "finance"})
    milder, branch = (
        api.store(ROUTINE, previous_classification_id=str(round.id), metadata={"rule": "none"})
        for round in (held, opening)
    )
    assert [who_sees(round) for round in (opening, held, milder, branch)] == [{"kim"}] * 4


def test_every_place_where_a_request_shows_keeps_to_its_team(api, staff, settings):
    (kim, lee, _), finance = staff, client_of("finance")
    decided, routed, shared = finance.store(RISKY), finance.store(ROUTINE), api.store(RISKY)
    decide_now(decided, "deny", kim, note="Shared branch")
    waiting = finance.store(RISKY)
    settings.SPOT_CHECK_SHARE = 1.0
    spot_checks.sample()
    places = {
        "/review/history/": decided,
        "/review/history/?q=force": decided,
        f"/review/history/?q={decided.id}": decided,
        "/review/": waiting,
        "/review/?q=force": waiting,
        "/review/spot-checks/": routed,
        page_of(shared): decided,
    }
    browsers, tokens = [signed_in(kim), signed_in(lee)], [Token(kim), Token(lee)]
    for url, request in places.items():
        assert [page_of(request) in browser.get(url).text for browser in browsers] == [True, False], url
    assert [browser.get(page_of(waiting)).status_code for browser in browsers] == [200, 404]
    assert [token.get(f"reviews/{waiting.id}/").status_code for token in tokens] == [200, 404]
    assert [str(waiting.id) in token.queue() for token in tokens] == [True, False]
    assert signed_in(lee).get("/review/next/?spot-check").url == "/review/spot-checks/"
    for dataset, counts in {"classifications": [4, 1], "escalations": [3, 1], "reviews": [1, 0]}.items():
        assert [running.run({"dataset": dataset}, user=user).rows[0][0] for user in (kim, lee)] == counts


def test_another_teams_hold_cannot_be_settled_in_bulk_or_claimed(staff):
    held, browser = client_of("finance").store_uncertain(), signed_in(staff[1])
    page = browser.post("/review/bulk/", {"action": "deny", "note": "No", "item": f"{held.id}:1"}, follow=True)
    assert "1 not settled. It is no longer in your queue." in page.text
    browser.post(f"{page_of(held)}renew/")
    hold = held.escalations.get()
    assert (hold.closed_at, hold.claimed_by) == (None, None)


def test_mail_goes_to_the_team_and_once_overdue_to_its_fallback_too(staff, mailoutbox):
    client_of("finance").store(CRITICAL)
    falls_back("finance", to="support")
    emails.send()
    make_overdue()
    emails.send()
    assert [sorted(mail.to) for mail in mailoutbox] == [["kim@example.com"], ["kim@example.com", "lee@example.com"]]


def test_a_team_that_is_made_with_its_first_member_is_audited_once_with_its_settings():
    person("kim", "finance"), person("lee", "finance")
    (record,) = [each for each in trail.opened(AuditRecord.objects.all()) if each["event"] == "TEAM_CHANGED"]
    assert (record["change"], record["subject"], record["before"]) == ("created", "finance", None)
    assert record["after"] == {"members": [], "fallback": None, "provider_group": "", "channels": []}
