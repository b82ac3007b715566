import pytest
from django.utils import timezone

from classification.audit import trail
from classification.audit.keys import ring
from classification.clients.bindings import configure_client
from classification.common.errors import Conflict
from classification.models import AuditRecord
from classification.sessions import agent_sessions
from classifier_site.removal import deleting, erasing
from tests.support.clients import Api, decide_now, page_of, signed_in
from tests.support.events import assert_events_give_the_stored_state
from tests.support.requests import ROUTINE
from tests.support.secrets import SECRET
from tests.support.sessions import Session, goes_ahead, let_pass
from tests.support.teams import Token, client_of, person

PUSH = "git push --force origin main"


def stop(user, round, note="It is looping"):
    return Token(user).post(f"reviews/{round.id}/stop-session/", note=note)


def lift(user, stopped):
    return Token(user).post(f"stopped-sessions/{stopped.json()['id']}/lift/")


def test_a_stopped_session_is_rejected_with_the_note_until_the_stop_is_lifted(api, reviewer, colleague):
    session = Session(api)
    held = session.run(PUSH)
    decide_now(session.run("git push --force origin release"), "approve", reviewer, standing_minutes=60)
    stopped = stop(reviewer, session.run("ls"))
    assert stop(colleague, held, "Another note").json() == stopped.json()
    assert Token(colleague).get("stopped-sessions/").json()["results"] == [stopped.json()]

    assert (api.result(held)["outcome"]["reason"], api.result(held)["outcome"]["note"]) == ("DENIED", "It is looping")
    assert_events_give_the_stored_state()
    with pytest.raises(Conflict, match="Lift the stop"):
        decide_now(held, "approve", colleague, note="It is fine")
    for later in (
        session.run("ls"),
        session.run("git push --force origin release"),
        api.store(ROUTINE, **session.fields),
    ):
        result = api.result(later)
        assert (result["outcome"]["state"], result["rejection_reason"]) == ("REJECTED", "SESSION_STOPPED")
        assert result["outcome"]["note"] == result["error_message"] == "It is looping"
    for other in (Session(api, "s-2"), Session(api, requester="lee"), Session(Api("other"))):
        assert goes_ahead(other.run("ls"))

    assert [lift(colleague, stopped).status_code for _ in range(2)] == [200, 404]
    assert goes_ahead(session.run("ls"))
    records = [
        trail.read(each, ring()) for each in AuditRecord.objects.filter(event__startswith="SESSION").order_by("pk")
    ]
    assert [(each["event"], each["actor"], each["note"]) for each in records] == [
        ("SESSION_STOPPED", "user:reviewer", "It is looping"),
        ("SESSION_STOP_LIFTED", "user:colleague", "It is looping"),
    ]


def test_only_the_teams_reviewers_stop_and_lift_and_nobody_frees_their_own_session(db, auditor):
    round = Session(client_of("ops")).run("ls")
    ours, requester, theirs = person("ana", "ops"), person("kim", "ops"), person("bo", "finance")
    assert [stop(user, round).status_code for user in (theirs, auditor)] == [404, 403]
    stopped = stop(ours, round)
    assert Token(theirs).get("stopped-sessions/").json()["count"] == 0
    signed_in(theirs).post(f"/review/stopped/{stopped.json()['id']}/lift/")
    assert [lift(user, stopped).status_code for user in (theirs, auditor, requester, ours)] == [404, 403, 403, 200]


def test_a_stop_needs_a_session_and_a_note_which_is_masked(api, reviewer):
    round = Session(api).run("ls")
    assert [stop(reviewer, round, note).status_code for note in (" ", "x" * 2001, "\0", 7)] == [400] * 4
    assert stop(reviewer, api.store(ROUTINE)).json()["error_type"] == "NO_SESSION"
    assert stop(reviewer, round, f"It printed API_KEY={SECRET}").json()["note"] == f"It printed API_KEY={'•' * 16}"


def test_a_stop_outlasts_the_facts_an_erasure_and_retention(api, reviewer, monkeypatch):
    session = Session(api)
    stopped = stop(reviewer, round := session.run("ls"))
    erasing.erase([round], actor="tests")
    let_pass(monkeypatch, days=30)
    agent_sessions.prune()
    deleting.delete_requests(before=timezone.now(), passed_calls_before=timezone.now())
    assert session.run("ls").reason == "SESSION_STOPPED"
    assert lift(reviewer, stopped).status_code == 200


def test_an_observing_client_is_only_told(api, reviewer):
    configure_client("upstream", observing=True, actor="tests")
    session = Session(api)
    stop(reviewer, session.run("ls"))
    result = api.result(session.run("ls"))
    assert (result["rejection_reason"], result["outcome"]["state"]) == ("SESSION_STOPPED", "CLASSIFIED")


def test_the_console_stops_lists_and_lifts(api, reviewer):
    session, browser = Session(api), signed_in(reviewer)
    round = session.run(PUSH)
    assert "was not stopped" in browser.post(f"{page_of(round)}stop-session/", follow=True).text
    page = browser.post(f"{page_of(round)}stop-session/", {"stop_note": "<b>Enough"}, follow=True).text
    assert "reviewer stopped this session" in page
    assert "as its session is stopped" in browser.get(page_of(session.run("ls"))).text
    assert "&lt;b&gt;Enough" in browser.get("/review/stopped/").text
    browser.post(f"/review/stopped/{agent_sessions.id_of(round)}/lift/")
    assert goes_ahead(session.run("ls"))
