"""`then: confirm`: holds that their own requester may release."""

from datetime import timedelta
from pathlib import Path

import pytest
import yaml

from classification.clients.bindings import configure_client
from classification.common.errors import Conflict, Refusal
from classification.models import Classification, Message
from classification.policies.policy_versions import load_policy
from escalation.models import Escalation
from review.deciding import confirmations, session_stops
from review.display import timeline
from review.insights import holds
from review.insights.figures import Insights
from review.queries import running
from tests.support.clients import Api, at_once, decide_now, page_of, signed_in
from tests.support.events import assert_events_give_the_stored_state, story
from tests.support.requests import bash
from tests.support.sessions import Session
from tests.support.teams import Token, configure, person

EXAMPLE = yaml.safe_load((Path(__file__).parents[3] / "examples/coding_agents.yaml").read_text())
HERE = {"cwd": "/home/kim/shop", "root": "/home/kim/shop", "session": "s1"}
RESTORE, FORCE_PUSH = "git restore src/cart.ts", "git push --force origin main"
ONCE = {"name": "once", "when": "totals.session.calls > 1", "then": "hold"}


def use_example(*rules, **config):
    config = EXAMPLE | config | {"house_rules": [*EXAMPLE["house_rules"], *rules]}
    load_policy("coding", config=config, examples=None, actor="tests")
    configure_client("agents", policies=["coding"], allows_personal_keys=True, actor="tests")


@pytest.fixture
def kim(db):
    return person("kim", role="requester")


@pytest.fixture
def agent(kim):
    use_example()
    return Api("agents", person=kim)


def run(agent, command=RESTORE, *, context=HERE, **fields):
    return Classification.objects.get(id=agent.call(bash(command), context=context, **fields)["classification_id"])


def waits_for(call):
    call.refresh_from_db()
    return call.hold["next_system"] if call.is_held else call.outcome_state


def answer(user, call, answer):
    return signed_in(user).post(f"/review/mine/{call.id}/", {"answer": answer}, follow=True)


def told(call):
    return [(entry.who, entry.what, entry.detail) for entry in timeline.entries_of(call)]


def test_one_click_releases_it_and_no_reviewer_is_troubled(agent, kim, reviewer):
    call = run(agent)
    assert (Token(reviewer).queue(), Message.objects.count()) == ([], 0)
    assert RESTORE in signed_in(kim).get("/review/", follow=True).text
    assert "Should this go ahead?" in signed_in(kim).get(page_of(call), follow=True).text

    for _ in range(2):
        assert "Confirmed by its requester" in (page := answer(kim, call, "confirm").text)
        assert "notice error" not in page
    outcome = agent.result(call)["outcome"]
    assert (outcome["state"], outcome["decided_by"]) == ("CLASSIFIED", "requester")
    assert [message.queue for message in Message.objects.all()] == ["tool_calls"]
    agent.act("report", call, ran=True)
    assert story(agent.events(call))[-2:] == ["user:kim routed", "client:agents ran"]
    assert waits_for(run(agent)) == "requester"
    assert_events_give_the_stored_state()


def test_declining_ends_it_and_leaves_them_free_to_ask_again(agent, kim):
    call = run(agent)
    assert "Declined by its requester" in answer(kim, call, "decline").text
    assert "not waiting for its requester" in answer(kim, call, "confirm").text
    assert (waits_for(call), waits_for(run(agent))) == ("REJECTED", "requester")
    assert agent.act("report", call, ran=True).status_code == 409


def test_nothing_that_the_key_can_do_gives_a_go_ahead(agent, kim, reviewer):
    retry = {"Idempotency-Key": "one"}
    call = run(agent, headers=retry)
    assert agent.act("report", call, ran=True).json()["error_type"] == "NOT_RELEASED"
    assert "sign-in" in agent.http.post(f"/review/mine/{call.id}/", {"answer": "confirm"}).url
    assert agent.post(f"reviews/{call.id}/decision/", action="approve", revision=1).status_code == 403

    for _ in range(2):
        assert agent.act("prompt", call).json()["outcome"]["reason"] == "PROMPTED"
        assert agent.act("report", call, ran=True).json()["outcome"]["state"] == "REJECTED"
    assert [event["kind"] for event in agent.events(call)][-3:] == ["held", "prompted", "ran"]
    assert told(call)[-1] == ("agents", "Reported that the call ran", "kim confirmed it at the agent's prompt")
    assert waits_for(run(agent, headers=retry)) == "REJECTED"
    assert waits_for(run(agent)) == "requester"
    assert waits_for(run(agent, previous_classification_id=str(call.id))) == "human_review"
    assert not Message.objects.filter(queue="tool_calls").exists()
    with pytest.raises(Conflict):
        confirmations.confirm(call, person=kim)
    with pytest.raises(Conflict, match="own prompt"):
        decide_now(call, "approve", reviewer, note="Fine")
    assert_events_give_the_stored_state()


def test_a_prompted_call_does_not_pass_for_a_refusal(agent, auditor):
    prompted, withdrawn = run(agent), run(agent)
    agent.act("prompt", prompted)
    agent.act("cancel", withdrawn)
    assert [message.classification for message in Message.objects.filter(queue="errors")] == [withdrawn]
    for outcome, call in [("PROMPTED", prompted), ("REJECTED", withdrawn)]:
        page = signed_in(auditor).get("/admin/classification/classification/", {"outcome": outcome})
        assert list(page.context["cl"].result_list) == [call]
        assert f"{outcome}<br>" in page.text
    counts = running.run({"dataset": "classifications", "group_by": ["outcome"]}, user=auditor).shown()
    assert sorted(counts) == [["PROMPTED", "1"], ["REJECTED", "1"]]


def test_an_observed_hold_that_its_requester_would_confirm_is_no_review(agent):
    configure_client("agents", observing=True, actor="tests")
    first = run(agent)
    run(agent, FORCE_PUSH)
    run(Api("agents"))
    [row] = Insights(timedelta(days=1)).observed_clients()
    assert row["reviews"] / row["requests"] == pytest.approx(2 / 3)
    assert [row["holds"] for row in holds.ranked(first.created_at, "client")] == [2]


@pytest.mark.parametrize(
    ("labels", "then"), [({"secondary_tags": ["GONE"]}, "CLASSIFIED"), ({"primary_category": "GONE"}, "human_review")]
)
def test_confirming_hands_on_no_label_that_the_policy_has_lost(agent, kim, labels, then):
    call = run(agent)
    Classification.objects.update(hold=call.hold | labels)
    answer(kim, call, "confirm")
    assert waits_for(call) == then
    assert "GONE" not in str(call.outcome)


def test_a_prompted_call_counts_in_totals_only_once_it_has_run(agent):
    use_example(ONCE)
    for ran, next_waits_for in [(False, "requester"), (True, "human_review")]:
        call = run(agent)
        agent.act("prompt", call)
        agent.act("report", call, ran=ran)
        agent.act("report", call, ran=False)
        assert told(call)[-1][1] == ("Reported that the call ran" if ran else "Reported that the call did not run")
        assert waits_for(run(agent)) == next_waits_for


@pytest.mark.parametrize(("ran", "then"), [(True, "human_review"), (False, "CLASSIFIED")])
def test_the_session_remembers_a_prompted_call_only_once_it_has_run(agent, ran, then):
    call = run(agent, f"{RESTORE}; echo '{FORCE_PUSH}' > tidy.sh")
    agent.act("prompt", call)
    agent.act("report", call, ran=ran)
    assert waits_for(run(agent, "bash tidy.sh")) == then


@pytest.mark.parametrize(
    "change",
    [
        lambda agent, kim: (use_example(ONCE), run(agent, "ls")),
        lambda agent, kim: use_example(approvals={"HIGH": 2}),
        lambda agent, kim: configure(house_rules=[{"name": "freeze", "when": 'tool.name == "Bash"', "then": "hold"}]),
        lambda agent, kim: agent.act("escalate", run(agent), reason="That file has a day's work in it"),
    ],
    ids=["totals", "two approvals", "a rule in default", "a warning about its twin"],
)
def test_it_goes_to_a_reviewer_if_it_would_do_so_now(agent, kim, change):
    clicked, prompted = run(agent), run(agent)
    change(agent, kim)
    assert "It has gone to a reviewer" in answer(kim, clicked, "confirm").text
    assert agent.act("prompt", prompted).status_code == 409
    assert (waits_for(clicked), waits_for(prompted), waits_for(run(agent))) == ("human_review",) * 3


def test_a_warning_takes_it_to_the_reviewers(agent, kim, reviewer):
    call = run(agent)
    agent.act("escalate", call, reason="Look first")
    assert Token(reviewer).queue() == [str(call.id)]
    run(agent, "git stash drop")
    assert [row["holds"] for row in holds.ranked(call.created_at, "client")] == [1]
    assert "Waiting for a reviewer" in answer(kim, call, "confirm").text
    assert agent.act("prompt", call).status_code == 409


def test_a_reviewer_may_decide_it_and_a_denial_outlasts_the_session(agent, reviewer):
    approved, denied = run(agent, "git stash drop"), run(agent)
    assert signed_in(reviewer).get(page_of(denied)).status_code == 200
    decide_now(approved, "approve", reviewer)
    decide_now(denied, "deny", reviewer, note="Commit it first")
    assert (waits_for(approved), waits_for(denied)) == ("CLASSIFIED", "REJECTED")
    assert waits_for(run(agent, context=HERE | {"session": "s2"})) == "human_review"


def test_a_stopped_session_leaves_nothing_to_confirm(agent, kim, reviewer):
    call = run(agent)
    session_stops.stop(call, note="Enough", reviewer=reviewer)
    answer(kim, call, "confirm")
    assert waits_for(call) == "REJECTED"


def test_it_needs_the_persons_own_key_and_their_own_sign_in(agent, reviewer):
    shared = Api("agents")
    assert waits_for(run(shared, requester="kim")) == "human_review"
    call = run(agent)
    assert shared.act("prompt", call).status_code == 409
    assert Api("agents", person=reviewer).act("prompt", call).status_code == 404
    assert answer(reviewer, call, "confirm").status_code == 404
    assert waits_for(call) == "requester"


def test_a_client_that_is_not_bound_to_the_policy_cannot_name_it(agent, kim):
    assert Api("other", person=kim).call(bash(RESTORE), policy="coding")["error_type"] == "POLICY_NOT_ALLOWED"


def test_a_requester_makes_a_key_and_sees_nothing_else(agent, kim, api):
    browser, others = signed_in(kim), run(api, FORCE_PUSH)
    assert "Make a token" not in browser.get("/review/account/").text
    assert 'id="new-key"' in browser.post("/review/account/keys/", {"key-client": agent.client.pk}).text
    assert browser.post("/review/account/", {"name": "a token"}).status_code == 403
    pages = ["history", "spot-checks", "standing", "insights", "queries", "policies", "next", f"requests/{others.id}"]
    assert {browser.get(f"/review/{page}/").status_code for page in pages} == {403}
    assert browser.get(f"/review/mine/{others.id}/").status_code == 404
    assert browser.post(page_of(run(agent)), {"action": "approve", "revision": 1}).status_code == 403
    assert Token(kim).get("reviews/").status_code == 403


def test_a_reviewer_can_follow_their_own_hold_that_another_team_decides(agent, reviewer):
    person("sam", "platform")
    use_example({"name": "pushes", "when": 'operation.subcommand == "push"', "then": "hold", "team": "platform"})
    call = run(Api("agents", person=reviewer), FORCE_PUSH)
    assert "Waiting for a reviewer" in signed_in(reviewer).get(page_of(call), follow=True).text


def test_a_script_that_was_rewritten_after_its_page_was_made_goes_to_a_reviewer(agent, kim):
    session = Session(agent)
    session.write("undo.sh", RESTORE)
    unchanged, changed = session.run("sh undo.sh"), session.run("sh undo.sh")
    answer(kim, unchanged, "confirm")
    session.write("undo.sh", "rm -rf src")
    answer(kim, changed, "confirm")
    assert (waits_for(unchanged), waits_for(changed)) == ("CLASSIFIED", "human_review")


def test_only_somebody_who_works_alone_releases_their_own_risk_holds(db):
    use_example()
    agent = Api("agents", person=(alone := person("alone", role="admin")))
    first, critical, second = run(agent, FORCE_PUSH), run(agent, "cat .env"), run(agent, FORCE_PUSH)
    assert signed_in(alone).get("/review/next/").url == page_of(critical)
    decide_now(first, "approve", alone)
    decide_now(critical, "approve", alone, note="Mine", confirmed=True)
    assert (waits_for(first), waits_for(critical)) == ("CLASSIFIED", "CLASSIFIED")

    colleague = person("colleague", role="requester")
    colleague.is_active = False
    colleague.save()
    with pytest.raises(Refusal, match="another reviewer"):
        decide_now(second, "approve", alone)


@pytest.mark.django_db(transaction=True)
def test_of_a_click_and_a_prompt_at_once_only_one_counts(agent, kim):
    call = run(agent)
    results = at_once(
        lambda: confirmations.confirm(call, person=kim), lambda: confirmations.leave_to_prompt(call, person=kim)
    )
    assert sorted(type(result).__name__ for result in results) == ["Conflict", "NoneType"]
    assert not Escalation.objects.open().exists()
