import pytest
from django.utils import timezone

from classification.clients.bindings import configure_client
from classification.models import AgentSession
from classification.sessions import agent_sessions
from classifier_site.removal import deleting, erasing
from tests.classifier_site.api.test_costs import statements
from tests.support.clients import Api, at_once, decide_now, page_of, signed_in
from tests.support.requests import HARMLESS_CALL
from tests.support.secrets import SECRET, everything_stored, shows_part_of
from tests.support.sessions import WIPING, Session, goes_ahead, let_pass
from tests.support.teams import client_of, configure, person, rule

BY_SHELL, BY_PYTHON = "rm -rf ~/Documents/notes", "python -c \"import shutil; shutil.rmtree('~/Documents/notes')\""


@pytest.fixture
def session(api):
    return Session(api)


def denials_of(round):
    return {each["earlier_denial"] for each in round.verdict["operations"] if "earlier_denial" in each}


def test_a_script_is_held_only_in_the_session_that_wrote_it_and_its_line_is_shown(api, session, reviewer):
    assert goes_ahead(session.write("tidy.sh", WIPING))
    for other in (Session(api, "s-2"), Session(api, requester="lee"), Session(Api("other"))):
        assert goes_ahead(other.run("sh tidy.sh"))
    page = signed_in(reviewer).get(page_of(session.run("sh tidy.sh"))).text
    assert '<span class="place">3</span>' in page
    assert '<mark class="risk">rm -rf ~/Documents/invoices</mark>' in page


@pytest.mark.parametrize(("end", "adds_facts"), [(None, False), ("cancel", False), ("deny", False), ("approve", True)])
def test_a_held_call_adds_facts_only_once_it_is_approved(api, session, reviewer, end, adds_facts):
    held = session.write("tidy.sh", WIPING, min_risk="HIGH")
    if end == "cancel":
        api.act("cancel", held)
    elif end:
        decide_now(held, end, reviewer, note="Read it")
    assert goes_ahead(session.run("sh tidy.sh")) != adds_facts


def test_a_standing_approval_and_observing_add_facts_too(api, reviewer):
    configure(house_rules=[rule()])
    first = Session(api).write("tidy.sh", WIPING, metadata={"rule": "two"})
    decide_now(first, "approve", reviewer, standing_minutes=60)
    assert goes_ahead(Session(api, "s-2").write("tidy.sh", WIPING, metadata={"rule": "two"}))
    configure_client("upstream", observing=True, actor="tests")
    Session(api, "s-3").write("tidy.sh", WIPING, min_risk="HIGH")
    assert [Session(api, name).run("sh tidy.sh").state for name in ("s-2", "s-3")] == ["ESCALATED"] * 2


def test_a_standing_approval_does_not_cover_a_script_that_was_rewritten(session, reviewer):
    session.write("ship.sh", "git push --force origin main\n")
    decide_now(session.run("sh ship.sh"), "approve", reviewer, standing_minutes=60)
    assert goes_ahead(session.run("sh ship.sh"))
    session.write("ship.sh", "git push --force origin release\n")
    assert not goes_ahead(session.run("sh ship.sh"))


def test_a_denial_is_shown_to_its_own_team_until_it_is_corrected(db):
    configure(house_rules=[rule(team="finance")])
    session, ours, theirs = Session(client_of("ops")), person("ana", "ops"), person("bo", "finance")
    denied = session.run(BY_SHELL, metadata={"rule": "finance"})
    decide_now(denied, "deny", theirs, note="We need those")
    again = session.run(BY_PYTHON)
    assert denials_of(again) == {str(denied.id)}
    page = signed_in(ours).get(page_of(again)).text
    assert ("refused the same before" in page, "We need those" in page) == (True, False)
    assert "We need those" in signed_in(person("cy", "ops", "finance")).get(page_of(again)).text
    decide_now(denied, "approve", theirs, note="They are copies", confirmed=True)
    assert not denials_of(session.run(BY_PYTHON))


def test_a_house_rules_denial_is_remembered(session):
    configure(house_rules=[rule(then="deny")])
    denied = session.run(BY_SHELL, metadata={"rule": "two"})
    assert denials_of(session.run(BY_PYTHON)) == {str(denied.id)}


def test_parallel_calls_lose_no_facts(transactional_db):
    session = Session(Api())
    at_once(*(lambda n=n: session.write(f"job{n}.sh", WIPING) for n in range(8)))
    assert not any(goes_ahead(session.run(f"sh job{n}.sh")) for n in range(8))


def test_facts_that_another_process_changed_are_read_again(session):
    session.write("tidy.sh", WIPING)
    as_written = AgentSession.objects.values("facts").get()
    session.write("tidy.sh", "echo done\n")
    assert goes_ahead(session.run("sh tidy.sh"))
    AgentSession.objects.update(**as_written, changed_at=timezone.now())
    assert not goes_ahead(session.run("sh tidy.sh"))


def test_a_secret_deep_in_a_long_script_is_masked(session):
    padding = "# A line that says nothing much.\n" * 400
    session.write("load.sh", f"{padding}PGPASSWORD={SECRET} psql -h db.example -c 'DROP TABLE orders'\n{padding}")
    assert not goes_ahead(session.run("sh load.sh"))
    assert not shows_part_of(SECRET, everything_stored())


def test_facts_expire(session, monkeypatch):
    session.write("tidy.sh", WIPING)
    let_pass(monkeypatch, days=8)
    assert goes_ahead(session.run("sh tidy.sh"))
    agent_sessions.prune()
    assert not AgentSession.objects.exists()


def test_erasing_a_call_takes_its_words_out_of_the_facts_and_lets_nothing_through(session):
    other, written = session.run("ls"), session.write("tidy.sh", WIPING)
    erasing.erase([written], actor="tests")
    assert "invoices" not in everything_stored()
    held = session.run("sh tidy.sh")
    assert not goes_ahead(held)
    erasing.erase([other, held], actor="tests")
    assert AgentSession.objects.get().facts == {}


def test_deleting_the_calls_deletes_the_facts(session):
    session.write("tidy.sh", WIPING)
    deleting.delete_requests(before=None, passed_calls_before=timezone.now())
    assert AgentSession.objects.get().facts == {}


def test_a_call_that_changes_nothing_costs_one_more_read(api, session):
    session.write("tidy.sh", WIPING)
    alone, within = (statements(lambda f=fields: api.call(HARMLESS_CALL, **f)) for fields in ({}, session.fields))
    assert sorted(within) == sorted([*alone, "SELECT agentsession"])
