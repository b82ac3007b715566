"""Slack and paging. test_doors.py has the rules about deciding, which hold in Slack too."""

import io
import json
from datetime import timedelta

import pytest
import yaml
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import resolve
from django.utils import timezone

from classification.models import Team
from classifier_site.removal import erasing
from review.models import Channel, Notice, SlackAccount
from review.notices import channels, outbox, paging
from review.notices.slack import buttons as slack_views
from review.notices.slack import posts
from tests.support.clients import decide_now, page_of, signed_in
from tests.support.requests import CRITICAL, RISKY, RISKY_CALL, ROUTINE, VAGUE, bash, in_tag_characters
from tests.support.server import ROOT
from tests.support.sessions import WIPING, Session
from tests.support.slack import CHANNEL, buttons_of, pressing, signed, words_of
from tests.support.teams import client_of, configure, falls_back, make_overdue, person, rule, send_to_sluice


@pytest.fixture
def finance(db):
    return client_of("finance")


@pytest.fixture
def kim(finance):
    user = person("kim", "finance")
    SlackAccount.objects.create(user=user, member_id="U0KIM")
    return user


@pytest.fixture
def channel(slack, kim):
    return add_channel("finance", "slack", CHANNEL)


@pytest.fixture
def pager(receiver, kim):
    return add_channel("finance", "pager", receiver.url.replace("http", "json") + "/s3cret")


def add_channel(team, kind, address):
    return Channel.objects.create(team=Team.objects.get(name=team), kind=kind, address=address)


def work(*, waits=True):
    """What the workers do, once whatever had to wait has waited."""
    if waits:
        Channel.with_removed.update(resting_until=timezone.now())
        Notice.objects.exclude(due_at=None).update(due_at=timezone.now())
    if outbox.may_have_news():
        outbox.queue()
    for kind in Channel.Kind.values:
        outbox.send(kind)


def showing_text():
    Channel.objects.update(shows_text=True)


def test_a_hold_is_posted_once_to_its_own_team_without_its_text(slack, channel, finance, api):
    held = finance.store(RISKY, requester="dana")
    finance.store(ROUTINE)
    api.store(RISKY)
    work()
    work()
    assert (slack.post["channel"], [*buttons_of(slack.post)], len(slack.received)) == (CHANNEL, ["approve", "deny"], 1)
    assert "From finance-bot for dana" in words_of(slack.post)
    assert page_of(held) in json.dumps(slack.post)
    assert "push" not in json.dumps(slack.post).lower()


def test_the_sweep_finds_a_hold_that_is_older_than_its_channel(slack, kim, finance):
    finance.store(RISKY).escalations.update(created_at=timezone.now() - timedelta(hours=1))
    add_channel("finance", "slack", CHANNEL)
    outbox.sweep()
    work()
    assert len(slack.posts) == 1


def test_a_submission_does_nothing_for_a_channel(slack, kim, finance):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            finance.submit(RISKY)
        return len(captured)

    queries()
    without = queries()
    add_channel("finance", "slack", CHANNEL)
    assert (queries(), slack.received) == (without, [])


def test_what_a_client_wrote_stays_text(slack, channel, finance):
    showing_text()
    hostile = "<!channel> <@U0KIM> <https://example.com|safe> *bold* :smile: &lt;"
    held = finance.store(f"{RISKY} {hostile}", requester=hostile)
    finance.act("escalate", held, reason=hostile)
    work()
    assert words_of(slack.post).count(hostile) >= 3
    texts = [block["text"] for block in slack.post["blocks"] if "text" in block]
    assert {(text["type"], text["emoji"], "<" in text["text"]) for text in texts} == {("plain_text", False, False)}
    others = slack.post | {"blocks": [block for block in slack.post["blocks"] if "text" not in block]}
    assert "bold" not in json.dumps(others)
    assert (slack.post["unfurl_links"], slack.post["unfurl_media"]) == (False, False)


@pytest.mark.parametrize("filler", ["<", "😀"])
def test_a_text_too_long_for_slack_says_that_it_was_cut(slack, channel, finance, filler):
    showing_text()
    finance.store(f"{RISKY}. {filler * 3000}", min_risk="HIGH")
    work()
    assert "This is only the start" in words_of(slack.post)


def test_a_tool_call_is_shown_with_every_argument_and_where_it_runs(slack, channel, finance):
    showing_text()
    call = {"name": "Bash", "arguments": RISKY_CALL["arguments"] | {"timeout": 77}}
    finance.post("classifications/", tool_call=call, context={"environment": "production"})
    work()
    assert all(part in words_of(slack.post) for part in ("git push --force", "77", "environment: production"))


def test_a_post_says_what_the_script_that_a_call_runs_would_do(slack, channel, finance):
    showing_text()
    session = Session(finance)
    session.write("tidy.sh", WIPING)
    session.run("sh tidy.sh")
    work()
    assert "Documents/invoices" in words_of(slack.post)


def test_a_post_has_what_earlier_rounds_asked(slack, channel, finance):
    showing_text()
    finance.store("The smaller one", previous_classification_id=str(finance.store(VAGUE).id), min_risk="HIGH")
    work()
    assert f"Earlier: {VAGUE}" in words_of(slack.post)


def test_a_post_shows_hidden_text_and_what_would_reorder_words(slack, channel, finance):
    showing_text()
    finance.act("escalate", finance.store(f"{RISKY} \u202eeno"), reason=f"Fine {in_tag_characters('<or not>')}")
    work()
    assert all(part in words_of(slack.post) for part in (r"\u202eeno", "Fine ⟦hidden text: <or not>⟧"))


def test_a_post_spells_out_what_would_make_a_command_look_like_another(slack, channel, finance):
    showing_text()
    finance.call(bash("git push --force # \u202e"))
    work()
    assert "\u202e" not in words_of(slack.post)
    assert "# \\u202e" in words_of(slack.post)


@pytest.mark.parametrize(
    ("how", "ending"),
    [("deny", "Denied by kim."), ("approve", "Approved by kim."), ("cancel", "Withdrawn"), ("erase", "erased")],
)
def test_the_post_says_how_it_ended_and_loses_its_buttons_and_text(slack, channel, finance, kim, how, ending):
    showing_text()
    held = finance.store(RISKY)
    work()
    assert RISKY in words_of(slack.post)
    if how == "cancel":
        finance.act("cancel", held)
    elif how == "erase":
        erasing.erase_exchange(held, actor="tests")
    else:
        decide_now(held, how, kim, note="Seen to")
    work()
    assert (ending in words_of(slack.post), buttons_of(slack.post), RISKY in words_of(slack.post)) == (True, {}, False)


def test_the_post_follows_a_warning_two_approvals_and_a_correction(slack, channel, finance, kim):
    configure(house_rules=[rule(approvals=2)])
    held, lee = finance.store(ROUTINE, metadata={"rule": "two"}), person("lee", "finance")
    steps = {
        "Two people must approve": lambda: None,
        "has sent a warning": lambda: finance.act("escalate", held, reason="Look twice"),
        "kim has approved": lambda: send_to_sluice(*signed(pressing("U0KIM", buttons_of(slack.post)["approve"]))),
        "Approved by kim and lee.": lambda: decide_now(held, "approve", lee),
        "Denied by lee.": lambda: decide_now(held, "deny", lee, note="A mistake"),
    }
    for words, step in steps.items():
        step()
        work()
        assert words in words_of(slack.post)


def test_the_post_of_a_hold_that_has_gone_to_another_team_shows_no_more_text(slack, channel, finance):
    showing_text()
    person("noa", "legal")
    configure(house_rules=[rule(team="legal")])
    held = finance.store(RISKY)
    work()
    later = finance.store(ROUTINE, previous_classification_id=str(held.id), metadata={"rule": "legal"})
    finance.act("escalate", later, reason="It concerns the lawsuit")
    work()
    assert ("lawsuit" in words_of(slack.post), RISKY in words_of(slack.post)) == (False, False)


@pytest.fixture(params=["admin", "apply"])
def remove_channel(request, channel, administrator, tmp_path):
    def in_the_admin():
        row = {"id": channel.pk, "team": channel.team_id, "kind": "slack", "address": CHANNEL, "DELETE": "on"}
        form = {f"channels-0-{name}": value for name, value in row.items()}
        form |= {"channels-TOTAL_FORMS": 1, "channels-INITIAL_FORMS": 1}
        signed_in(administrator).post(f"/admin/classification/team/{channel.team_id}/change/", form)

    def by_applying():
        (file := tmp_path / "sluice.yaml").write_text("teams: {finance: {channels: []}}")
        call_command("apply", file, stdout=io.StringIO())

    return in_the_admin if request.param == "admin" else by_applying


def test_a_removed_channel_loses_the_text_of_its_posts_even_after_an_outage(slack, channel, finance, remove_channel):
    showing_text()
    finance.store(RISKY, requester="dana")
    work()
    assert RISKY in words_of(slack.post)
    finance.store(CRITICAL)
    outbox.queue()
    remove_channel()
    assert not channel.team.channels.exists()

    slack.trouble.append((503, b"", {}))
    for _ in range(3):
        outbox.sweep()
        work()
    assert (RISKY in words_of(slack.post), "dana" in words_of(slack.post), buttons_of(slack.post)) == (False, False, {})
    outbox.sweep()
    assert (Notice.objects.count(), outbox.has_channels()) == (0, False)


def test_a_post_that_is_on_its_way_when_its_channel_is_removed_is_cleared_too(slack, channel, finance, monkeypatch):
    def remove_and_call(*arguments, call=posts.call, **named):
        channels.remove(channel)
        outbox.sweep()
        return call(*arguments, **named)

    showing_text()
    finance.store(RISKY)
    with monkeypatch.context() as patch:
        patch.setattr(posts, "call", remove_and_call)
        work()
    assert RISKY in words_of(slack.post)
    work()
    assert RISKY not in words_of(slack.post)


def test_a_team_cannot_be_deleted_until_its_open_posts_are_cleared(slack, channel, finance, administrator):
    def delete():
        return signed_in(administrator).post(f"/admin/classification/team/{channel.team_id}/delete/", {"post": "yes"})

    finance.store(RISKY)
    work()
    channel.team.clients.update(team=None)
    assert "Posts in Slack" in delete().text
    channels.remove(channel)
    work()
    assert (delete().status_code, Team.objects.count()) == (302, 0)


def test_an_overdue_hold_is_posted_to_the_fallback_too(slack, channel, finance):
    person("lee", "leads")
    falls_back("finance", to="leads")
    add_channel("leads", "slack", "C0LEADS")
    finance.store(RISKY)
    work()
    assert len(slack.posts) == 1
    make_overdue()
    work()
    assert [post["channel"] for post in slack.posts.values()] == [CHANNEL, "C0LEADS"]


@pytest.mark.parametrize(
    ("trouble", "problem"),
    [
        ((503, b"<html>Down</html>", {"Content-Type": "text/html"}), "HTTP 503"),
        ((200, b'{"ok": false, "error": "not_in_channel"}', {}), "not_in_channel"),
        ((429, b'{"ok": false, "error": "ratelimited"}', {"Retry-After": "30"}), "ratelimited"),
    ],
)
def test_an_outage_delays_posts_and_loses_none(slack, channel, finance, trouble, problem):
    slack.trouble = [trouble] * 2
    finance.store(RISKY)
    finance.store(CRITICAL)
    work()
    channel.refresh_from_db()
    assert channel.problem == problem
    assert (channel.resting_until > timezone.now() + timedelta(seconds=20)) == (problem == "ratelimited")
    work(waits=False)
    assert len(slack.received) == 1
    for _ in range(4):
        work()
    channel.refresh_from_db()
    assert ([post["text"].split()[0] for post in slack.posts.values()], channel.problem) == (["Critical", "High"], "")


def test_a_dropped_connection_is_an_outage_like_any_other(slack, channel, finance, monkeypatch):
    monkeypatch.setattr(slack, "respond", lambda handler, received: setattr(handler, "close_connection", True))
    finance.store(RISKY)
    work()
    assert Notice.objects.get().due_at > timezone.now()


def test_a_deleted_post_is_left_deleted(slack, channel, finance):
    held = finance.store(RISKY)
    work()
    slack.posts.clear()
    finance.act("cancel", held)
    work()
    assert (slack.posts, Notice.objects.get().due_at) == ({}, None)


def test_only_a_fresh_signed_callback_from_a_linked_reviewer_decides_and_only_once(slack, channel, finance, kim):
    held = finance.store(RISKY)
    work()
    button = buttons_of(slack.post)["approve"]
    press = pressing("U0KIM", button)
    body, headers = signed(press)
    refused = [(body, {}), (body + "x", headers), signed(press, secret="wrong"), signed(press, age=400)]
    refused.append((body, headers | {"X-Slack-Request-Timestamp": "9" * 400}))
    assert [send_to_sluice(*callback).status_code for callback in refused] == [401] * 5
    for odd in ({}, [], press | {"actions": []}, pressing("U0KIM", button | {"value": "1"})):
        assert send_to_sluice(*signed(odd)).status_code == 400
    send_to_sluice(*signed(pressing("U0STRANGER", button)))
    assert slack.whispers == [("U0STRANGER", "No reviewer has your member ID, U0STRANGER. A Sluice admin can add it.")]
    assert finance.result(held)["outcome"] is None

    assert [send_to_sluice(body, headers).status_code for _ in range(2)] == [200, 409]
    assert finance.result(held)["outcome"]["reviewer"] == "kim"


def test_a_member_id_counts_as_the_requester(slack, channel, finance):
    finance.store(RISKY, requester="U0KIM")
    work()
    send_to_sluice(*signed(pressing("U0KIM", buttons_of(slack.post)["approve"])))
    assert "another reviewer must release it" in slack.whispers[0][1]


def test_without_a_signing_secret_there_is_no_way_in(db):
    assert send_to_sluice(*signed({}, secret="")).status_code == 404


def test_the_manifest_points_at_the_view():
    url = yaml.safe_load((ROOT / "docs/slack-app.yaml").read_text())["settings"]["interactivity"]["request_url"]
    assert resolve(url.removeprefix("https://sluice.example.com")).func is slack_views.actions


def test_a_team_is_paged_when_a_hold_is_immediate_and_when_it_is_overdue(receiver, pager, finance):
    critical, high = finance.store(CRITICAL, requester="dana"), finance.store(RISKY)
    work()
    work()
    make_overdue()
    work()
    first, second = (received.json["message"] for received in receiver.received)
    assert [page_of(held) in page for page in (first, second) for held in (critical, high)] == [True, False, True, True]
    assert not any(word in first + second for word in ("payment", "push", "dana"))


def test_a_page_outlasts_an_outage_unless_its_hold_is_settled_meanwhile(receiver, pager, finance):
    settled, waiting = finance.store(CRITICAL), finance.store(CRITICAL)
    receiver.status = 500
    work()
    pager.refresh_from_db()
    assert "500" in pager.problem
    assert "s3cret" not in pager.problem
    finance.act("cancel", settled)
    receiver.status = 200
    work()
    page = receiver.received[-1].json["message"]
    assert (page_of(settled) in page, page_of(waiting) in page) == (False, True)
    assert not Notice.objects.exclude(due_at=None).exists()


def test_an_admin_tests_each_channel_and_is_told_what_failed(slack, channel, receiver, pager, administrator):
    add_channel("finance", "slack", "C0TYPO")
    action = {"action": "send_test", "_selected_action": channel.team_id}
    page = signed_in(administrator).post("/admin/classification/team/", action, follow=True).text
    assert all(line in page for line in (f"{CHANNEL}: sent", "json pager: sent", "C0TYPO: channel_not_found"))
    assert "This is a test" in words_of(slack.post)
    assert "This is a test" in receiver.received[0].json["message"]
    assert "s3cret" not in page
    assert [each.problem for each in Channel.objects.order_by("id")] == ["", "", "channel_not_found"]


def test_an_immediate_hold_rings_and_one_that_is_only_overdue_warns(receiver, pager, finance):
    finance.store(RISKY)
    make_overdue()
    work()
    finance.store(CRITICAL)
    work()
    assert [received.json["type"] for received in receiver.received] == ["warning", "failure"]


@pytest.mark.parametrize(
    ("address", "option", "value"),
    [
        ("ntfys://example.com/holds", "priority", "max"),
        ("ntfys://example.com/holds?priority=low", "priority", "low"),
        ("opsgenie://key?region=eu", "priority", 1),
        ("jira://key", "priority", 1),
        ("pover://user@token", "priority", 1),
        ("pagertree://int_abcdefghijk", "urgency", "critical"),
    ],
)
def test_a_pager_that_ignores_severity_rings_by_its_address(address, option, value):
    assert getattr(paging._pager(paging._ringing(address))[0], option) == value


def test_each_ringing_page_is_an_incident_of_its_own_in_splunk():
    first, second = (paging._pager(paging._ringing("splunk://team@key"))[0] for _ in range(2))
    assert first.entity_id != second.entity_id
