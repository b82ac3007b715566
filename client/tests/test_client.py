import asyncio
import json
import pickle
import subprocess
import threading
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest

from classification.engine.admission.submissions import KNOWN_FIELDS
from classification.engine.admission.tool_calls import Context
from client.tests.support.reviewing import DANGEROUS, HARMLESS, NOTE
from sluice_client import AsyncSluice, NotAllowed, Sluice, SluiceError, Unavailable
from sluice_client.async_client import in_thread
from sluice_client.settings import find_settings
from tests.support.requests import NO_ENVIRONMENT, ROUTINE


def test_the_wheel_installs_alone_and_typed(programs):
    script = (
        "import importlib.metadata as m, sluice_client; sluice_client.AsyncSluice; print(*m.files('sluice-client'))"
    )
    listed = subprocess.run([programs / "python", "-I", "-c", script], capture_output=True, text=True, check=True)
    assert "sluice_client/py.typed" in listed.stdout.split()


def test_only_a_go_ahead_is_true():
    passed, held = Sluice().submit(tool_call=HARMLESS), Sluice().submit(tool_call=DANGEROUS)
    assert (bool(passed), bool(held), bool(Sluice().cancel(held.id))) == (True, False, False)
    assert (passed.outcome.decided_by, passed.operations[0].effect) == ("classifier", "read")
    assert held.is_held
    assert held.review_url.endswith(f"/review/requests/{held.id}/")


def test_a_question_is_answered():
    asked = Sluice().submit(NO_ENVIRONMENT)
    assert asked.needs_answer
    assert Sluice().answer(asked.id, "staging").raw["previous_classification_id"] == asked.id


def test_the_wait_for_a_verdict_sets_no_deadline_for_what_follows_an_answer(reviewer):
    with pytest.raises(NotAllowed) as asked:
        Sluice().require(NO_ENVIRONMENT, wait=0)
    held = Sluice().submit(ROUTINE, previous_classification_id=asked.value.result.id, min_risk="HIGH")
    assert datetime.fromisoformat(held.raw["due_at"]) > datetime.now(UTC) + timedelta(hours=1)


def test_a_submissions_metadata_is_added_to_the_default():
    result = Sluice(metadata={"tier": "free", "run": 0}).submit(tool_call=HARMLESS, metadata={"run": 1})
    assert result.raw["metadata"] == {"tier": "free", "run": 1}


@pytest.mark.parametrize(
    ("fields", "said"),
    [({"environment": "production"}, "'environment'"), ({"context": {"env": "production"}}, "context has no 'env'")],
)
def test_a_field_that_the_server_would_ignore_is_refused_before_it_is_sent(reviewer, fields, said):
    with pytest.raises(TypeError, match=said):
        Sluice(**fields)
    with pytest.raises(TypeError, match=said):
        Sluice().require(tool_call=HARMLESS, **fields)
    assert reviewer.results() == []


def test_every_field_that_the_server_knows_is_sent(scripted):
    other = scripted(lambda _: (400, {}))
    fields = dict.fromkeys(KNOWN_FIELDS, "") | {"context": dict.fromkeys(Context.model_fields, "")}
    with pytest.raises(SluiceError, match="400"):
        Sluice(other.url).submit(**fields)
    assert json.loads(other.received[0].body) == fields


def test_a_refusal_can_be_passed_to_another_process():
    with pytest.raises(NotAllowed) as raised:
        Sluice().require(tool_call=DANGEROUS, wait=0)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.result) == (str(raised.value), raised.value.result)


def test_an_approval_ends_the_wait(reviewer, background):
    waiting = background(Sluice().require, tool_call=DANGEROUS, wait=60)
    reviewer.approve()
    assert waiting.result().outcome.reviewer == "reviewer"
    assert reviewer.ends() == ["CLASSIFIED"]


@pytest.mark.parametrize(
    ("form", "said"), [({"action": "deny", "note": NOTE}, NOTE), ({"action": "ask", "question": "Why?"}, "Why?")]
)
def test_any_other_decision_raises_with_the_reviewers_words(reviewer, background, form, said):
    waiting = background(Sluice().require, ROUTINE, min_risk="HIGH", wait=60)
    reviewer.decide(**form)
    assert isinstance(waiting.exception(), NotAllowed)
    assert said in str(waiting.exception())


def test_a_hold_is_withdrawn_when_the_wait_ends_or_is_interrupted(reviewer):
    def interrupt(held):
        raise KeyboardInterrupt

    with pytest.raises(NotAllowed, match="nobody decided in time"):
        Sluice().require(tool_call=DANGEROUS, wait=0.1)
    with pytest.raises(KeyboardInterrupt):
        Sluice().require(tool_call=DANGEROUS, on_hold=interrupt)
    assert reviewer.ends() == ["CANCELLED", "CANCELLED"]


def test_a_retry_after_a_lost_reply_makes_no_second_hold(reviewer, scripted, pass_on):
    def lose_the_first_reply(received):
        reply = pass_on(received)
        return reply if len(network.received) > 1 else None

    network = scripted(lose_the_first_reply)
    held = Sluice(network.url).submit(tool_call=DANGEROUS)
    assert len(network.received) == 2
    assert [result["classification_id"] for result in reviewer.results()] == [held.id]


def test_a_submission_outlasts_a_restart_under_one_key(reviewer, scripted, pass_on, monkeypatch):
    monkeypatch.setattr("sluice_client.connection.RESTART_PAUSE_SECONDS", 0.01)
    outage = [None, (502, b""), (503, b""), (504, b""), None]

    def restart(received):
        reply = pass_on(received)
        return outage.pop() if outage else reply

    network = scripted(restart)
    assert Sluice(network.url).require(tool_call=HARMLESS).is_allowed
    assert (len(network.received), len(reviewer.results())) == (6, 1)


def test_a_server_that_falters_as_it_comes_back_is_still_waited_for(scripted, pass_on, monkeypatch):
    monkeypatch.setattr("sluice_client.connection.RESTART_PAUSE_SECONDS", 0.01)
    outage = [(502, b""), (502, b""), (521, b""), (500, b""), (429, b"")]
    network = scripted(lambda received: outage.pop(0) if outage else pass_on(received))
    assert Sluice(network.url).require(tool_call=HARMLESS).is_allowed


def test_reading_answering_and_cancelling_outlast_a_restart_too(scripted, pass_on, monkeypatch):
    monkeypatch.setattr("sluice_client.connection.PAUSES_SECONDS", (0, 0))
    monkeypatch.setattr("sluice_client.connection.RESTART_PAUSE_SECONDS", 0.01)

    def lose_four_replies_in_five(received):
        reply = pass_on(received)
        return (504, b"") if len(network.received) % 5 else reply

    network = scripted(lose_four_replies_in_five)
    sluice, asked = Sluice(network.url), Sluice().submit(NO_ENVIRONMENT)
    assert sluice.get(asked.id).needs_answer
    answered = sluice.answer(asked.id, "staging")
    assert sluice.cancel(answered.id).outcome.reason == "CANCELLED"


def test_a_server_that_stays_down_is_a_no_once_the_retries_end(down):
    with pytest.raises(Unavailable, match="did not answer"):
        Sluice(down, retry=1.5).require(tool_call=HARMLESS)


@pytest.mark.anyio
@pytest.mark.parametrize(
    "call",
    [
        lambda url: AsyncSluice(url).require(tool_call=HARMLESS),
        lambda url: AsyncSluice(url).answer("id", "Yes"),
        # As the LangChain middleware does.
        lambda url: in_thread(lambda: Sluice(url).submit(tool_call=HARMLESS)),
    ],
)
async def test_cancelling_a_task_ends_its_retries(scripted, call):
    gateway = scripted(lambda _: (503, b""))
    before = set(threading.enumerate())
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(call(gateway.url), 0.1)
    for thread in set(threading.enumerate()) - before:
        await asyncio.to_thread(thread.join, 10)
    assert len(gateway.received) <= 3


def test_a_wait_outlasts_an_outage(reviewer, scripted, pass_on, background):
    network = scripted(lambda received: (503, b"") if 1 < len(network.received) < 6 else pass_on(received))
    waiting = background(Sluice(network.url).require, tool_call=DANGEROUS, wait=60)
    reviewer.approve()
    assert waiting.result().is_allowed


@pytest.mark.parametrize(
    ("reply", "kind", "tries"),
    [
        ((500, {"error": "Sluice failed."}), Unavailable, 3),
        ((429, {"error": "Slow down."}, {"Retry-After": "60"}), Unavailable, 1),
        ((302, b"", {"Location": "/elsewhere"}), SluiceError, 1),
        ((200, b"<html>Sign in</html>"), SluiceError, 1),
        ((200, []), SluiceError, 1),
        ((200, {"outcome": "CLASSIFIED"}), SluiceError, 1),
        ((200, {"state_transition": "CLASSIFIED"}), SluiceError, 1),
    ],
)
def test_a_reply_that_is_not_a_result_is_a_no(scripted, reply, kind, tries):
    other = scripted(lambda received: reply)
    with pytest.raises(SluiceError) as raised:
        Sluice(other.url).require(tool_call=HARMLESS)
    assert (raised.type, len(other.received)) == (kind, tries)


def test_a_go_ahead_is_not_taken_from_an_unknown_state_or_from_another_request(scripted):
    real = Sluice().submit(tool_call=HARMLESS).raw
    unknown_state = real | {"outcome": real["outcome"] | {"state": "PROBABLY"}}
    with pytest.raises(NotAllowed, match="PROBABLY"):
        Sluice(scripted(lambda _: (201, unknown_state)).url).require(tool_call=HARMLESS)
    with pytest.raises(SluiceError, match="was asked about"):
        Sluice(scripted(lambda _: (200, real)).url).wait("another-id")


@pytest.mark.parametrize(("min_risk", "ends"), [("MINIMAL", []), ("HIGH", ["CANCELLED"])])
def test_a_server_that_ignores_tool_calls_gives_neither_a_go_ahead_nor_a_hold(
    reviewer, scripted, pass_on, min_risk, ends
):
    def as_the_first_release(received):
        status, content = pass_on(received)
        return status, {name: value for name, value in json.loads(content).items() if name != "operations"}

    with pytest.raises(SluiceError, match="too old"):
        Sluice(scripted(as_the_first_release).url).submit(ROUTINE, tool_call=HARMLESS, min_risk=min_risk)
    assert reviewer.ends() == ends


def test_a_calls_own_context_keeps_the_default_environment(scripted, pass_on):
    network = scripted(pass_on)
    Sluice(network.url, context={"environment": "production"}).submit(tool_call=HARMLESS, context={"cwd": "/srv"})
    assert json.loads(network.received[0].body)["context"] == {"environment": "production", "cwd": "/srv"}


def test_the_saved_key_goes_only_to_the_saved_address(home, monkeypatch, server, down):
    (home / ".config/sluice").mkdir(parents=True)
    (home / ".config/sluice/client.json").write_text(json.dumps({"url": f"{server.url}/", "key": "saved"}))
    monkeypatch.delenv("SLUICE_KEY")
    assert find_settings() == (server.url, "saved")
    with pytest.raises(SluiceError, match="no key"):
        find_settings(down)


def test_settings_written_by_hand_may_have_a_byte_order_mark_and_must_have_both_fields(home, monkeypatch, server):
    path = home / ".config/sluice/client.json"
    path.parent.mkdir(parents=True)
    monkeypatch.delenv("SLUICE_KEY")
    path.write_text(json.dumps({"url": server.url, "key": "saved"}), "utf-8-sig")
    assert find_settings() == (server.url, "saved")
    path.write_text(json.dumps({"key": "saved"}))
    with pytest.raises(SluiceError, match="json must look like"):
        find_settings()


@pytest.mark.parametrize(
    ("url", "key", "said"),
    [("sluice.example.com", "key", "SLUICE_URL"), ("http://x:port", "key", "SLUICE_URL"), (None, "a\nb", "SLUICE_KEY")],
)
def test_a_bad_setting_is_named(url, key, said):
    with pytest.raises(SluiceError, match=said):
        find_settings(url, key)


@pytest.mark.anyio
async def test_many_held_calls_stop_no_other_and_are_withdrawn_when_cancelled(reviewer):
    sluice = AsyncSluice(timeout=60)
    held = [asyncio.create_task(sluice.require(tool_call=DANGEROUS)) for _ in range(12)]
    await asyncio.to_thread(reviewer.holds, 12)
    assert await sluice.require(tool_call=HARMLESS)
    for task in held:
        task.cancel()
    await asyncio.wait(held)
    assert reviewer.ends() == ["CANCELLED"] * 12


@pytest.mark.anyio
async def test_a_cancellation_that_overtakes_the_submission_still_withdraws_it(reviewer, scripted, pass_on):
    cancelled = threading.Event()
    slow = scripted(lambda received: cancelled.wait(60) and pass_on(received))
    task = asyncio.create_task(AsyncSluice(slow.url).require(tool_call=DANGEROUS))
    await asyncio.sleep(0)
    task.cancel()
    cancelled.set()
    await asyncio.wait([task])
    assert reviewer.ends() == ["CANCELLED"]


def test_a_guarded_function_runs_only_on_a_go_ahead_and_its_defaults_are_judged(reviewer, background):
    ran = []

    @Sluice().guard
    def shell(command="git push --force"):
        ran.append(command)

    shell("git status")
    for decide in (reviewer.deny, reviewer.approve):
        call = background(shell)
        decide()
        call.exception()
    assert ran == ["git status", "git push --force"]
    assert reviewer.ends() == ["DENIED", "CLASSIFIED"]


def test_arguments_that_change_during_the_hold_do_not_run(reviewer, background):
    ran, command = [], ["git", "push", "--force", "origin", "draft"]

    @Sluice().guard(min_risk="HIGH")
    def shell(command):
        ran.append(command)

    call = background(shell, command)
    (hold,) = reviewer.holds(1)
    command[-1] = "main"
    reviewer.approve(hold)
    assert "changed after they were submitted" in str(call.exception())
    assert ran == []


@pytest.mark.anyio
async def test_a_guarded_coroutine_method_is_submitted_as_plain_json(scripted, pass_on):
    network = scripted(pass_on)

    @dataclass
    class Query:
        limit: Decimal

    class Reports:
        @AsyncSluice(network.url).guard(ignore=["lock"])
        async def read_report(self, path, query, lock, **options):
            """Read a report."""
            return path

    assert await Reports().read_report(Path("a.txt"), Query(Decimal("2.50")), threading.Lock(), page=2) == Path("a.txt")
    assert json.loads(network.received[0].body)["tool_call"] == {
        "name": "read_report",
        "arguments": {"path": "a.txt", "query": {"limit": 2.5}, "page": 2},
        "description": "Read a report.",
    }
    with pytest.raises(SluiceError, match="path cannot be shown to Sluice"):
        await Reports().read_report(object(), None, None)
