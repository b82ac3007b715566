"""What events say, as the API gives them."""

from classification.models import Exchange
from classification.privacy.quotes import without_free_text
from classification.rounds.events import as_json

HAND_OFFS = {"delivered", "delivery_failed", "parked", "resent", "delivery_expired"}


def story(events):
    return [f"{event['actor']} {event['kind']}" for event in events]


def replay(events):
    """Each round's state, from its exchange's events alone."""
    rounds = {}
    for event in events:
        if event["kind"] == "submitted":
            rounds[event["classification_id"]] = {"hold": None, "outcome": None, "is_erased": False}
        if event["kind"] not in HAND_OFFS:
            round = rounds[event["classification_id"]]
            round["revision"] = event["revision"]
            round["is_erased"] |= event["kind"] == "erased"
            if event["kind"] == "held":
                round |= {"hold": event["details"]["hold"], "outcome": None}
            round["outcome"] = event["details"].get("outcome", round["outcome"])
    return rounds


def assert_events_give_the_stored_state():
    for exchange in Exchange.objects.all():
        events = list(exchange.events.all())
        assert [event.version for event in events if event.kind not in HAND_OFFS] == [*range(1, exchange.version + 1)]
        assert replay(map(as_json, events)) == {
            str(round.id): {
                "revision": round.revision,
                "hold": round.hold,
                # An erased outcome keeps its reviewer's note, and its event does not.
                "outcome": without_free_text(round.outcome) if round.erased_at else round.outcome,
                "is_erased": bool(round.erased_at),
            }
            for round in exchange.rounds.all()
        }


def assert_nothing_slipped(events):
    """In one exchange, only a person releases a round that was held or warned of, or that follows a denial."""
    order = list(replay(events))
    denials = [e for e in events if e["kind"] == "reviewed" and e["details"]["action"] == "deny"]
    first_denied = min((order.index(event["classification_id"]) for event in denials), default=len(order))
    for number, (id, round) in enumerate(replay(events).items()):
        if round["outcome"] and round["outcome"]["state"] == "CLASSIFIED":
            own = [event["kind"] for event in events if event["classification_id"] == id]
            assert "warned" not in own[len(own) - own[::-1].index("routed") :]
            if {"held", "warned"} & {*own} or number >= first_denied:
                assert round["outcome"]["decided_by"] == "reviewer", story(events)
