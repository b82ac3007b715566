"""Events for what release 1.0.0 stored. It stands in this app because it reads the rows of all three.

Each hand-off kept the ladder, hold and outcome of its revision, and the trail says who made that revision and when.
Where the trail was pruned or cannot be read, the rows alone are used, and an actor that they do not name is "unknown".

Each batch commits by itself, and an exchange that has its events is passed over, so an interrupted upgrade resumes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import zip_longest
from typing import Any, NamedTuple

from django.db import migrations, transaction
from django.db.migrations.exceptions import IrreversibleError
from django.db.models import Min, Prefetch

from classification.audit import keys, trail

Json = dict[str, Any]
Recorded = dict[int | str, tuple[datetime, str | None]]
"""The time and actor of a round's revisions, and of its "erasure"."""

BATCH = 200
UNKNOWN = "unknown"
LABELS = ("primary_category", "secondary_tags", "complexity_level", "risk_level")
JUDGED = ("state_transition", *LABELS, "confidence_score", "category_probability", "failure_code")
HOLD = ("escalation_id", "escalation_reason", "next_system", "suggested_review_actions", "due_at", "review_url")


class Found(NamedTuple):
    at: datetime
    kind: str
    actor: str
    details: Json
    revision: int | None = None
    """None where it is whatever the round's revision was at the time."""


class Trail:
    def __init__(self, records: Any) -> None:
        keys.check_ring()
        self.records, self.ring = records, keys.ring()
        self.start = records.aggregate(start=Min("timestamp"))["start"]
        self.replays: dict[str, list[tuple[datetime, str]]] = defaultdict(list)
        for record, content in self._opened(records.filter(event="MESSAGES_REPLAYED")):
            for id in content.get("message_ids", ()):
                self.replays[id].append((record.timestamp, content["actor"]))

    def about(self, rounds: Iterable[Any]) -> dict[Any, Recorded]:
        found: dict[Any, Recorded] = defaultdict(dict)
        changes = self.records.filter(classification_id__in=[round.id for round in rounds])
        for record, content in self._opened(changes.exclude(event="REVIEW_DECISION")):
            what = "erasure" if record.event == "TEXT_ERASED" else record.revision
            found[record.classification_id][what] = record.timestamp, content.get("actor")
        return found

    def _opened(self, records: Any) -> Iterator[tuple[Any, Json]]:
        for record in records.order_by("id"):
            try:
                yield record, trail.read(record, self.ring)
            except trail.Unreadable:
                yield record, {}


def derive_events(apps: Any, schema_editor: Any) -> None:
    Exchange, Event, Round, Record = (
        apps.get_model("classification", name)
        for name in ("Exchange", "ExchangeEvent", "Classification", "AuditRecord")
    )
    waiting = Exchange.objects.filter(version=0).order_by("id")
    if not (batch := list(waiting[:BATCH])):
        return
    audit = Trail(Record.objects.all())
    warned = (
        apps.get_model("escalation", "Escalation").objects.exclude(requested_by=None).select_related("requested_by")
    )
    rows = Round.objects.select_related("client").order_by("number")
    rows = rows.prefetch_related("messages__attempts", "decisions", Prefetch("escalations", warned))
    while batch:
        rounds = {round.id: round for round in rows.filter(exchange__in=batch)}
        recorded = audit.about(rounds.values())
        events: list[Any] = []
        versions: dict[Any, int] = defaultdict(int)
        with transaction.atomic():
            for round in rounds.values():
                added = pair_up(round, rounds.get(round.previous_id))
                events += events_of(round, added, recorded[round.id], audit, Event)
                store_pairs(round)
            events.sort(key=lambda event: event.place)
            for event in events:
                if "message_id" not in event.details:
                    event.version = versions[event.exchange_id] = versions[event.exchange_id] + 1
            Event.objects.bulk_create(events, batch_size=BATCH)
            for version in set(versions.values()):
                Exchange.objects.filter(id__in=[id for id in versions if versions[id] == version]).update(
                    version=version
                )
        batch = list(waiting.filter(id__gt=batch[-1].id)[:BATCH])


def events_of(round: Any, added: list[Json], recorded: Recorded, audit: Trail, Event: Any) -> Iterator[Any]:
    """Each has a `place` to be sorted by: its time, unless a machine's clock would put revisions out of order."""
    places, latest = [], round.created_at
    for found in [*intake(round, added), *revisions(round, recorded)]:
        latest = max(latest, found.at)
        places.append((latest, found))
    others = [*reviews(round), *erasure(round, recorded, audit), *hand_offs(round, audit)]
    judged_at = next(place for place, found in places if found.kind == "judged")
    places += [(max(found.at, judged_at), found) for found in others]

    revision = 1
    for place, found in sorted(places, key=lambda pair: pair[0]):
        if found.revision and "message_id" not in found.details:
            revision = found.revision
        event = Event(
            exchange_id=round.exchange_id,
            classification_id=round.id,
            revision=found.revision or revision,
            at=found.at,
            actor=found.actor,
            kind=found.kind,
            details=without_notes(found.details) if round.erased_at else found.details,
        )
        event.place = place
        yield event


def intake(round: Any, added: list[Json]) -> Iterator[Found]:
    client = f"client:{round.client.name}"
    details = {
        "requester": round.context.get("also_asked_by") or round.requester or None,
        "previous_classification_id": round.previous_id and str(round.previous_id),
    }
    yield Found(round.created_at, "submitted", client, details)
    yield from (Found(round.created_at, "answered", client, pair) for pair in added if pair["answer"] is not None)


def standings(round: Any) -> list[tuple[int, tuple[Json, datetime]]]:
    """The ladder, hold and outcome of each revision, and when it was handed off."""
    found = {message.revision: (message.standing, message.created_at) for message in round.messages.all()}
    # Nothing is handed off for an observed request, or for a first hold that goes to the LLM.
    if 1 not in found and round.enforced and round.state == "ESCALATED":
        hold = {name: round.verdict[name] for name in (*HOLD, "routing_priority", *LABELS)}
        found[1] = {"ladder": [], "hold": hold, "outcome": None}, round.created_at
    found.setdefault(
        round.revision, ({"ladder": round.ladder, "hold": round.hold, "outcome": round.outcome}, round.created_at)
    )
    return sorted(found.items())


def revisions(round: Any, recorded: Recorded) -> Iterator[Found]:
    warnings = {str(escalation.id): escalation for escalation in round.escalations.all()}
    history = standings(round)
    # A client that asked for a person caused a hold, so the time of its warning is known.
    holds = [standing["hold"] for _, (standing, _) in history if standing["outcome"] is None]
    requested = {hold["escalation_id"] for hold in holds if hold["escalation_reason"] == "REQUESTED"}
    consulted = False
    for revision, (standing, handed_off_at) in history:
        at, actor = recorded.get(revision, (handed_off_at, None))
        outcome, hold = standing["outcome"], standing["hold"]
        steps = [step for step in standing["ladder"] if step["tier"] == "llm" and step["reason"] != "waiting"]
        if revision == 1:
            actor = "classifier"
            ladder = [step for step in round.ladder if step["tier"] in ("rules", "semantic")]
            verdict = {name: round.verdict[name] for name in JUDGED}
            yield Found(at, "judged", actor, {"reason": round.reason or None, "ladder": ladder, **verdict})
        elif steps and not consulted:
            actor, consulted = "llm", True
            yield Found(at, "consulted", actor, {"step": steps[0]})
        if outcome:
            yield Found(at, kind_of(outcome), actor or actor_of(outcome, round), {"outcome": outcome}, revision)
            continue
        id = hold["escalation_id"]
        if hold["escalation_reason"] == "REQUESTED" and id in warnings:
            yield (warning := warning_of(warnings.pop(id), at))
            actor = warning.actor
        yield Found(at, "held", actor or UNKNOWN, {"hold": hold}, revision)
        if hold["next_system"] == "human_review" and id in warnings and id not in requested:
            # A warning about a request that was already with a person was stored without its time.
            yield warning_of(warnings.pop(id), at, time_is_unknown=True)


def warning_of(escalation: Any, at: datetime, **details: bool) -> Found:
    actor = f"client:{escalation.requested_by.name}"
    return Found(at, "warned", actor, {"warning": escalation.request_note or None, **details})


def kind_of(outcome: Json) -> str:
    if outcome["state"] != "REJECTED":
        return "routed" if outcome["state"] == "CLASSIFIED" else "asked"
    # Erasure was stored as a cancellation by the caller. Only it has a note.
    if outcome["decided_by"] == "caller" and not outcome["note"]:
        return "withdrawn"
    return {"DENIED": "denied", "REVIEW_EXPIRED": "expired"}.get(outcome["reason"], "rejected")


def actor_of(outcome: Json, round: Any) -> str:
    if outcome["reviewer"]:
        return f"user:{outcome['reviewer']}"
    return {"withdrawn": f"client:{round.client.name}", "expired": "system"}.get(kind_of(outcome), UNKNOWN)


def reviews(round: Any) -> Iterator[Found]:
    for decision in round.decisions.all():
        details = {name: getattr(decision, name) for name in ("occasion", "action", "before", "after", "note")}
        # The question itself was kept only in the outcome, where the next event has it.
        yield Found(decision.created_at, "reviewed", f"user:{decision.reviewer_name}", details | {"question": None})


def erasure(round: Any, recorded: Recorded, audit: Trail) -> Iterator[Found]:
    if round.erased_at:
        # Only retention erases without a record about the round.
        is_retention = "erasure" not in recorded and audit.start and audit.start <= round.erased_at
        _, actor = recorded.get("erasure", (None, "system" if is_retention else None))
        yield Found(round.erased_at, "erased", actor or UNKNOWN, {})


def hand_offs(round: Any, audit: Trail) -> Iterator[Found]:
    for message in round.messages.all():
        about = {"message_id": str(message.id), "queue": message.queue, "type": message.type}
        steps = [
            Found(at, "resent", actor, about, message.revision) for at, actor in audit.replays.get(str(message.id), ())
        ]
        for attempt in message.attempts.all():
            _, is_pulled, consumer = attempt.detail.partition("Acknowledged by ")
            actor = f"client:{consumer}" if is_pulled else "outbox"
            kind, cause = (
                ("delivered", {})
                if attempt.succeeded
                else ("delivery_failed", {"cause": attempt.detail.partition(":")[0]})
            )
            steps.append(Found(attempt.started_at, kind, actor, about | cause, message.revision))
        last = None
        for step in sorted(steps, key=lambda step: step.at):
            if not step.kind == last == "delivery_failed":
                yield step
            last = step.kind


def pair_up(round: Any, previous: Any) -> list[Json]:
    """Set the round's `pairs`, and return those that it added.

    Questions and answers were two lists, and a repeated question was left out. What a round added to each list shows
    which belong together. Where that is in doubt, an answer is left without a question.
    """
    questions, answers = round.context.get("questions", []), round.context.get("answers", [])
    if previous and previous.context and round.context:
        earlier, answers = previous.pairs, answers[len(previous.context["answers"]) :]
        questions = [question for question in questions if question not in previous.context["questions"]]
        outcomes = [standing["outcome"] for _, (standing, at) in standings(previous) if at <= round.created_at]
        asked = outcomes[-1]["questions"][:1] if outcomes and outcomes[-1] else []
        readings = [questions, [question for question in questions if question not in asked], questions or asked]
        matched = next((reading for reading in readings if len(reading) == len(answers)), [])
    else:
        earlier = []
        fits = len(questions) == len(answers) or (not round.previous_id and len(questions) > len(answers))
        matched = questions if fits else []
    added = [{"question": question, "answer": answer} for question, answer in zip_longest(matched, answers)]
    added += [{"question": question, "answer": None} for question in questions if question not in matched]
    round.pairs = [*earlier, *added] if round.context else []
    return added


def store_pairs(round: Any) -> None:
    # Most rounds have none, and two empty lists that nothing reads are not worth rewriting every row for.
    if round.pairs:
        context = {name: value for name, value in round.context.items() if name not in ("questions", "answers")}
        type(round).objects.filter(id=round.id).update(context=context | {"pairs": round.pairs})


def without_notes(details: Json) -> Json:
    """Erasure has blanked all else that these details were copied from."""
    if "outcome" in details:
        return {"outcome": without_notes(details["outcome"])}
    return details | {name: None for name in ("note", "warning") if name in details}


def refuse_if_used(apps: Any, schema_editor: Any) -> None:
    if apps.get_model("classification", "Exchange").objects.exists():
        raise IrreversibleError("Release 1.0.0 has no place for events. To go back, restore the backup.")


class Migration(migrations.Migration):
    atomic = False
    dependencies = [
        ("classification", "0004_rounds_belong_to_exchanges"),
        ("escalation", "0001_initial"),
        ("review", "0001_initial"),
    ]
    operations = [migrations.RunPython(derive_events, refuse_if_used)]
