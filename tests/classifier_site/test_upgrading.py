"""Rows that earlier releases wrote, migrated on whichever database the tests run on."""

import json
import sqlite3
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from classification.audit.keys import AuditKeyError
from classification.audit.verify import verify
from classification.models import Classification, Exchange, ExchangeEvent, Label, PolicyVersion
from classification.policies import labels
from classification.rounds.events import as_json
from classification.rounds.pairs import pairs_of
from classification.sessions.keys import minute_of, tool_key
from classifier_site.submitting import submit
from review.accounts.people import create_user
from review.deciding.decisions import Action, ProposedDecision, decide
from review.display import timeline
from tests.support.events import assert_events_give_the_stored_state, story
from tests.support.server import PASSWORD, ROOT

pytestmark = pytest.mark.django_db(transaction=True)

RELEASES = ROOT / "tests/releases"
APPS = ("classification", "escalation", "review")
deriving = import_module("review.migrations.0002_derive_events")

IN = ["client:upstream submitted", "classifier judged"]
ANSWER = ["client:upstream submitted", "client:upstream answered", "classifier judged"]
HELD, ROUTED, ASKED = [*IN, "classifier held"], [*IN, "classifier routed"], ["user:kim reviewed", "user:kim asked"]
STORIES = {
    "retention": [*ROUTED, "client:downstream delivered", "system erased"],
    "resent": [*ROUTED, "outbox delivery_failed", "user:ops resent", "outbox delivered"],
    "questions": [*HELD, *[*ASKED, *ANSWER, "classifier held"] * 3],
    "warned when held": [*HELD, "client:downstream warned"],
    "warned when routed": [*ROUTED, "client:downstream warned", "client:downstream held"],
    "erased": [*HELD, "client:downstream warned", "user:ops rejected", "user:ops erased"],
    "expired": [*HELD, "system expired"],
    "denied late": [*ROUTED, *ROUTED, "user:kim reviewed", "user:kim denied", "system held"],
    "observed": ["client:trial submitted", "classifier judged", "classifier routed"],
    "raised by the llm": [*HELD, "llm consulted", "llm held"],
    "llm corrected": [*HELD, "llm consulted", "llm routed", "user:kim reviewed", "user:kim denied"],
}


def upgrade():
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())


def value_of(field, stored):
    """SQLite's text for a value, as its field takes it."""
    match stored is not None and field.get_internal_type():
        case "JSONField":
            return field.from_db_value(stored, None, connection)
        case "DateTimeField":
            return datetime.fromisoformat(stored).replace(tzinfo=UTC)
    return field.to_python(stored)


@pytest.fixture
def load(settings, monkeypatch):
    """Takes the database back to a dump's release, fills it from the dump, and returns the rows by model."""
    for name in ("0003_an_exchange_for_each_chain", "0009_update_earlier_rows"):
        monkeypatch.setattr(import_module(f"classification.migrations.{name}"), "BATCH", 3)
    monkeypatch.setattr(deriving, "BATCH", 3)

    def load(dump="1.0.0-eventful.sql", keys="5e" * 32, edit=""):
        settings.AUDIT_KEYS = keys.split(",")
        source = sqlite3.connect(":memory:")
        source.row_factory = sqlite3.Row
        source.executescript((RELEASES / dump).read_text() + edit)
        released = [(app, "0001_initial") for app in APPS]
        if not dump.startswith("1.0.0"):
            last = "SELECT max(name) FROM django_migrations WHERE app = ?"
            released = [(app, source.execute(last, [app]).fetchone()[0]) for app in APPS]
        executor = MigrationExecutor(connection)
        executor.migrate(released)
        then = executor.loader.project_state(released).apps
        models = [m for app in APPS for m in then.get_app_config(app).get_models(include_auto_created=True)]
        stored = {
            model: [
                {field.attname: value_of(field, row[field.column]) for field in model._meta.fields}
                for row in source.execute(f"SELECT * FROM {model._meta.db_table}")
            ]
            for model in (then.get_model("auth.User"), *models)
        }
        with transaction.atomic():
            for model, rows in stored.items():
                model.objects.bulk_create(model(**row) for row in rows)
            for statement in connection.ops.sequence_reset_sql(no_style(), stored):
                connection.cursor().execute(statement)
        return stored

    yield load
    monkeypatch.undo()
    upgrade()


def events_of(round):
    return [as_json(event) for event in round.exchange.events.all()]


def stories():
    return {r.metadata["story"]: story(events_of(r)) for r in Classification.objects.filter(number=1)}


def rounds_of(name):
    return list(Classification.objects.filter(metadata__story=name).order_by("number"))


@pytest.mark.parametrize("release", sorted(path.parent.name for path in RELEASES.glob("*/dump.sql")))
def test_every_value_that_a_release_stored_is_still_there(load, release):
    stored = load(f"{release}/dump.sql", json.loads((RELEASES / release / "expected.json").read_text())["audit_keys"])
    upgrade()
    renamed, changed = {"standing": "snapshot", "chain_id": "exchange_id"}, set()
    for old_model, rows in stored.items():
        model, key = apps.get_model(old_model._meta.label), old_model._meta.pk.attname
        now = {row[key]: row for row in model.objects.values()}
        for row in rows:
            if "verdict" in row:
                row["verdict"] = {"operations": [], "warnings": []} | row["verdict"]
            changed |= {name for name in row if now[row[key]].get(renamed.get(name, name), "gone") != row[name]}
    # Release 1.1.0 turned these into events and pairs, which the next tests read.
    assert changed == ({"context", "request_note", "requested_by_id"} if release == "1.0.0" else set())
    verify()


def test_the_calls_of_release_1_1_get_their_session_and_count_towards_totals(load):
    edit = """UPDATE classification_classification SET context = '{"call_context": {"session": "s-1"}}' WHERE is_call"""
    load("1.1.0/dump.sql", json.loads((RELEASES / "1.1.0/expected.json").read_text())["audit_keys"], edit)
    upgrade()
    passed, held = Classification.objects.filter(is_call=True).order_by("created_at")
    assert (passed.session, passed.tool_key) == ("s-1", tool_key(passed.client_id, "Bash"))
    assert passed.went_ahead_minute == minute_of(datetime.fromisoformat(passed.outcome["decided_at"]))
    assert (held.amount, held.went_ahead_minute) == (2400, None)


def test_the_released_dump_gives_exactly_these_events(load):
    load("1.0.0/dump.sql", json.loads((RELEASES / "1.0.0/expected.json").read_text())["audit_keys"])
    upgrade()
    firsts = list(Classification.objects.filter(number=1).order_by("created_at"))
    assert [story(events_of(first)) for first in firsts] == [
        ROUTED,
        HELD,
        [*IN, "classifier rejected"],
        ROUTED,
        [*HELD, "client:upstream withdrawn"],
        [*IN, "classifier asked", *ANSWER, "classifier routed"],
        [*HELD, "user:reviewer reviewed", "user:reviewer routed"],
    ]
    assert events_of(firsts[5])[4]["details"] == {
        "question": "Which environment should “Deploy the notifications worker” go to?",
        "answer": "To staging",
    }
    overridden = events_of(firsts[6])
    assert [(event["at"], event["revision"]) for event in overridden] == [
        ("2026-12-25T15:42:12.088Z", 1),
        ("2026-12-25T15:42:12.101Z", 1),
        ("2026-12-25T15:42:12.101Z", 1),
        ("2026-12-25T15:42:12.592Z", 1),
        ("2026-12-25T15:42:12.596Z", 2),
    ]
    kept = {"secondary_tags": [], "complexity_level": "TRIVIAL", "risk_level": "MINIMAL"}
    chosen = {"secondary_tags": [], "complexity_level": "SIMPLE", "risk_level": "LOW"}
    assert overridden[3]["details"] == {
        "occasion": "hold",
        "action": "override",
        "before": {"state": "ESCALATED", "primary_category": "DEBUGGING", **kept},
        "after": {"state": "CLASSIFIED", "primary_category": "CODE_REVIEW", **chosen},
        "note": "An opinion",
        "question": None,
    }
    assert_events_give_the_stored_state()
    verify()


def test_warnings_erasures_the_llm_and_deliveries_are_told_as_they_happened_and_work_goes_on(load):
    load()
    upgrade()
    assert stories() == STORIES
    assert_events_give_the_stored_state()
    assert "zebra" not in str(list(ExchangeEvent.objects.values()))
    assert [event["details"] for event in events_of(rounds_of("warned when held")[0])][-1] == {
        "warning": "The sender was phished",
        "time_is_unknown": True,
    }
    assert [e.what for e in timeline.entries_of(rounds_of("erased")[0])][-2] == "Stopped, as its text was erased"
    assert all(timeline.entries_of(round) for round in Classification.objects.all())

    last = rounds_of("questions")[-1]
    assert [(pair["question"], pair["answer"]) for pair in pairs_of(last)] == [
        ("Is there a backup?", "Not sure"),
        ("Is there a backup?", "Yes"),
        ("Has the owner agreed?", "No"),
    ]
    # The dump's holds ended 72 hours after it was recorded.
    last.escalations.open().update(expires_at=datetime.now(UTC) + timedelta(hours=1))
    lee = create_user("lee", password=PASSWORD, roles=["reviewer"], actor="tests")
    decide(
        last, ProposedDecision(Action.DENY, note="No owner"), revision=1, version=last.exchange.version, reviewer=lee
    )
    assert_events_give_the_stored_state()


def test_without_the_trail_no_actor_is_guessed(load):
    load(edit="DELETE FROM classification_auditrecord;")
    upgrade()
    assert stories() == STORIES | {
        "retention": [*STORIES["retention"][:-1], "unknown erased"],
        "resent": [*ROUTED, "outbox delivery_failed", "outbox delivered"],
        "erased": [*STORIES["erased"][:-2], "unknown rejected", "unknown erased"],
        "denied late": [*STORIES["denied late"][:-1], "unknown held"],
    }
    assert_events_give_the_stored_state()


def test_an_upgrade_that_stops_for_a_wrong_key_or_half_way_is_finished_by_the_next(load, settings, monkeypatch):
    load(keys="00" * 32)
    with pytest.raises(AuditKeyError, match="Restore that key"):
        upgrade()
    settings.AUDIT_KEYS = ["5e" * 32]

    def fail_in_the_second_batch(round, store=deriving.store_pairs):
        store(round)
        if ExchangeEvent.objects.exists():
            raise InterruptedError

    with monkeypatch.context() as patch:
        patch.setattr(deriving, "store_pairs", fail_in_the_second_batch)
        with pytest.raises(InterruptedError):
            upgrade()
    assert Exchange.objects.exclude(version=0).count() == 3
    upgrade()
    assert stories() == STORIES


def test_a_released_label_still_teaches_and_a_released_submission_is_still_a_repeat(load):
    load("1.0.0/dump.sql", json.loads((RELEASES / "1.0.0/expected.json").read_text())["audit_keys"])
    upgrade()
    taught = Label.objects.get().classification
    assert submit({"text": taught.text}, client=taught.client).classification.category == "CODE_REVIEW"
    assert labels.precedent_for(taught).risk == "LOW"
    again = {"text": taught.text, "clarification_id": str(taught.clarification_id)}
    repeat = submit(again, client=taught.client)
    assert (repeat.classification, repeat.is_new) == (taught, False)


def test_old_policies_lose_their_retired_keys_and_old_verdicts_only_gain_fields(load):
    expected = json.loads((RELEASES / "1.0.0/expected.json").read_text())
    config = json.dumps({"complexity": {}, "categories": {"complexity": {"asides": "by the way", "priority": 3}}})
    load("1.0.0/dump.sql", expected["audit_keys"], f"UPDATE classification_policyversion SET config = '{config}';")
    before = dict(Classification.objects.values_list("id", "verdict"))
    upgrade()
    assert PolicyVersion.objects.get().config == {"categories": {"complexity": {"priority": 3}}}
    assert dict(Classification.objects.values_list("id", "verdict")) == {
        id: verdict | {"operations": [], "warnings": []} for id, verdict in before.items()
    }
    verify()
