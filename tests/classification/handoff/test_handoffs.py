from datetime import timedelta

import pytest
from django.utils import timezone
from standardwebhooks import Webhook, WebhookVerificationError

from classification.handoff import outbox, push, webhook
from classification.handoff.destinations import remove_destination, set_destination
from classification.models import Attempt, Destination, FailureLog, Message
from classifier_site.background import duties, retention
from classifier_site.serving import supervisor
from review.accounts.people import create_user
from tests.support.clients import Api, at_once, decide_now, signed_in
from tests.support.events import story
from tests.support.receiver import Receiver
from tests.support.requests import CRITICAL, RISKY, ROUTINE, TWO_JOBS, VAGUE
from tests.support.server import PASSWORD, eventually

COMMON = {
    "classification_id",
    "revision",
    "client",
    "metadata",
    "result",
    "clarification_questions_asked",
    "clarification_responses",
}


def pull(consumer, queue="decomposition", **options):
    return consumer.post(f"queues/{queue}/pull/", **options).json()["messages"]


def let_time_pass(seconds):
    for message in Message.objects.all():
        earlier = {
            name: at - timedelta(seconds=seconds)
            for name in ("due_at", "attempted_at")
            if (at := getattr(message, name))
        }
        Message.objects.filter(pk=message.pk).update(**earlier)


def attempt_all(times=1):
    for _ in range(times):
        let_time_pass(30)
        push.drain("decomposition")


@pytest.mark.parametrize(
    ("text", "queue", "type", "fields"),
    [
        (
            ROUTINE,
            "decomposition",
            "request.classified",
            "primary_category secondary_tags complexity_level risk_level confidence_score "
            "clarified_input routing_priority",
        ),
        (
            VAGUE,
            "clarification",
            "request.needs_clarification",
            "clarification_trigger candidate_categories missing_elements suggested_questions previous_clarification_id",
        ),
        (
            CRITICAL,
            "human_review",
            "request.escalated",
            "escalation_reason confidence_score risk_level candidate_categories clarified_input "
            "classification_attempt routing_priority review_url",
        ),
        (" ", "errors", "request.rejected", "rejection_reason original_input error_details"),
    ],
)
def test_each_state_goes_on_its_queue(api, consumer, text, queue, type, fields):
    result = api.submit(text, metadata={"ticket": 7})
    (message,) = pull(consumer, queue)
    assert message["type"] == type
    assert message["data"].keys() >= COMMON | set(fields.split())
    assert message["data"]["result"] == {name: value for name, value in result.items() if name != "delivery"}
    assert (message["data"]["client"], message["data"]["metadata"]) == ("upstream", {"ticket": 7})
    assert Message.objects.count() == 1


def test_f03_also_goes_to_the_clarification_queue(api, consumer):
    api.submit(ROUTINE, clarification_status="pending")
    assert len(pull(consumer, "errors")) == len(pull(consumer, "clarification")) == 1


def test_a_pulled_message_returns_with_the_same_id_until_acknowledged(api, consumer):
    result = api.submit(ROUTINE)
    (first,) = pull(consumer)
    assert pull(consumer) == []
    let_time_pass(61)
    assert [message["id"] for message in pull(consumer)] == [first["id"]]
    assert consumer.post("queues/errors/ack/", ids=[first["id"]]).json() == {"acknowledged": 0}
    assert consumer.post("queues/decomposition/ack/", ids=[first["id"]]).json() == {"acknowledged": 1}
    let_time_pass(61)
    assert pull(consumer) == []
    assert api.result(result)["delivery"][0]["state"] == "delivered"


def test_pulling_goes_by_priority_then_age(api, consumer):
    ids = [api.submit(ROUTINE, min_risk=level)["classification_id"] for level in ("HIGH", "CRITICAL", "HIGH")]
    assert [m["data"]["classification_id"] for m in pull(consumer, "human_review")] == [ids[1], ids[0], ids[2]]


@pytest.mark.django_db(transaction=True)
def test_consumers_pulling_together_never_share_a_message():
    api, consumer = Api(), Api("downstream", ["consume"])
    api.post("classifications/batch/", items=[{"text": ROUTINE}] * 12)
    ids = [message["id"] for batch in at_once(*[lambda: pull(consumer, limit=3)] * 4) for message in batch]
    assert len(ids) == len(set(ids)) == 12


def test_withdrawing_drops_the_unsent_go_ahead(api, consumer):
    result = api.submit(ROUTINE)
    api.act("cancel", result)
    (message,) = pull(consumer)
    assert (message["type"], message["data"]["revision"]) == ("request.withdrawn", 2)
    assert "clarified_input" not in message["data"]
    assert [d["state"] for d in api.result(result)["delivery"]] == ["dropped", "pending", "pending"]


@pytest.mark.django_db(transaction=True)
def test_a_message_is_pushed_straight_after_commit_as_a_standard_webhook(receiver):
    secret = set_destination("decomposition", receiver.url, actor="tests").secret
    result = Api().submit(TWO_JOBS)
    eventually(Message.objects.filter(state="delivered").exists)
    (received,) = receiver.received
    body = Webhook(secret).verify(received.body, received.headers)
    assert body.keys() == {"type", "timestamp", "data"}
    assert body["data"]["classification_id"] == result["classification_id"]
    assert received.headers["webhook-id"] == result["delivery"][0]["id"]
    with pytest.raises(WebhookVerificationError):
        Webhook(secret).verify(received.body.replace(b"MODERATE", b"MINIMAL"), received.headers)


@pytest.mark.django_db(transaction=True)
def test_a_hanging_destination_holds_up_neither_the_api_nor_another_queue(receiver):
    api = Api()
    with Receiver() as healthy:
        receiver.gate.clear()
        set_destination("decomposition", receiver.url, actor="tests")
        set_destination("clarification", healthy.url, actor="tests")
        api.post("classifications/batch/", items=[{"text": ROUTINE}] * 20 + [{"text": VAGUE}])
        eventually(Message.objects.filter(queue="clarification", state="delivered").exists)
        assert not Attempt.objects.filter(message__queue="decomposition").exists()
        receiver.gate.set()
        push.drain("decomposition")
        eventually(lambda: Message.objects.filter(state="delivered").count() == 21)


@pytest.mark.django_db(transaction=True)
def test_each_correction_reaches_the_receiver_signed_and_under_a_higher_revision(receiver):
    secret = set_destination("decomposition", receiver.url, actor="tests").secret
    held, reviewer = Api().store(RISKY), create_user("kim", password=PASSWORD, roles=["reviewer"], actor="tests")
    for count, (action, changes) in enumerate(
        [("override", {"primary_category": "TESTING"}), ("override", {"primary_category": "PLANNING"}), ("deny", {})], 1
    ):
        decide_now(held, action, reviewer, changes=changes, note="On reflection")
        eventually(lambda count=count: Message.objects.filter(state="delivered").count() == count)
    bodies = [Webhook(secret).verify(received.body, received.headers) for received in receiver.received]
    assert [(body["type"], body["data"]["revision"], body["data"].get("primary_category")) for body in bodies] == [
        ("request.classified", 2, "TESTING"),
        ("request.classified", 3, "PLANNING"),
        ("request.withdrawn", 4, None),
    ]


@pytest.fixture
def failing(api, receiver):
    """A result whose destination answers 500."""
    receiver.status = 500
    set_destination("decomposition", receiver.url, actor="tests")
    return api.submit(ROUTINE)


def test_a_failure_is_f08_and_is_retried_three_times_then_parked(api, receiver, failing):
    attempt_all()
    result = api.result(failing)
    assert (result["state_transition"], result["failure_code"]) == ("CLASSIFIED", "F08")
    assert (result["queued"], result["retry_after"], result["max_retries"]) == (True, 5000, 3)
    assert timedelta(seconds=4) < Message.objects.get().due_at - Attempt.objects.get().started_at
    push.drain("decomposition")
    assert len(receiver.received) == 1

    attempt_all(times=6)
    assert len(receiver.received) == 4
    assert Message.objects.get().state == "parked"
    assert FailureLog.objects.get(failure_code="F08").recovery_successful is False


@pytest.mark.parametrize("how", ["new traffic", "a probe", "a replay", "a new destination"])
def test_parked_messages_go_out_again(api, receiver, failing, how):
    api.submit(ROUTINE)
    attempt_all(times=4)
    assert Message.objects.filter(state="parked").count() == 2
    receiver.status = 200
    {
        "new traffic": lambda: api.submit(ROUTINE),
        "a probe": push.probe,
        "a replay": lambda: push.replay(Message.objects.all(), actor="tests"),
        "a new destination": lambda: set_destination("decomposition", receiver.url, actor="tests"),
    }[how]()
    attempt_all(times=2)
    assert not Message.objects.exclude(state="delivered").exists()
    assert api.result(failing)["failure_code"] is None
    assert not FailureLog.objects.filter(recovery_successful=False).exists()


def test_an_outage_adds_the_same_rows_however_long_it_lasts_and_sending_again_is_an_event(
    api, consumer, receiver, failing
):
    attempt_all(times=4)
    for _ in range(5):
        push.probe()
        attempt_all()
    assert list(Attempt.objects.order_by("id").values_list("times", flat=True)) == [1, 1, 1, 6]
    assert 'sluice_delivery_failures_total{queue="decomposition"} 9.0' in consumer.http.get("/metrics").text
    receiver.status = 200
    push.replay(Message.objects.all(), actor="user:ops")
    attempt_all()
    events = api.events(failing)[3:]
    assert story(events) == ["outbox delivery_failed", "outbox parked", "user:ops resent", "outbox delivered"]
    assert events[0]["details"] == {
        "message_id": failing["delivery"][0]["id"],
        "queue": "decomposition",
        "type": "request.classified",
        "cause": "HTTP 500",
    }


def test_removing_the_destination_lets_parked_messages_be_pulled(consumer, failing):
    attempt_all(times=4)
    assert consumer.post("queues/decomposition/pull/").status_code == 409
    remove_destination(Destination.objects.get(), actor="tests")
    assert len(pull(consumer)) == 1


def test_a_redirect_is_a_failure_and_is_not_followed(receiver, failing):
    receiver.status, receiver.headers = 307, {"Location": f"{receiver.url}/elsewhere"}
    attempt_all()
    assert (len(receiver.received), Attempt.objects.get().detail) == (1, "HTTP 307")


def test_retry_after_is_honoured(receiver, failing):
    receiver.status, receiver.headers = 429, {"Retry-After": "120"}
    attempt_all(times=3)
    assert len(receiver.received) == 1
    assert Message.objects.get().due_at > timezone.now()


def test_a_refused_connection_is_recorded_with_its_cause(api):
    with Receiver() as gone:
        set_destination("decomposition", gone.url, actor="tests")
    api.submit(ROUTINE)
    attempt_all()
    assert Attempt.objects.get().detail.startswith("ConnectError")


def test_replay_never_resends_a_go_ahead_that_was_withdrawn(api, receiver):
    set_destination("decomposition", receiver.url, actor="tests")
    result = api.submit(ROUTINE)
    attempt_all()
    api.act("cancel", result)
    assert push.replay(Message.objects.filter(type="request.classified"), actor="tests") == 0


@pytest.mark.parametrize(
    ("action", "resent"),
    [
        (None, {("request.withdrawn", 2), ("request.escalated", 2)}),
        ("deny", {("request.withdrawn", 2), ("request.rejected", 4)}),
        ("approve", {("request.classified", 4)}),
    ],
)
def test_replay_sends_only_what_still_stands(api, reviewer, action, resent):
    routed = api.store(ROUTINE)
    Message.objects.update(state="delivered")
    for reason in ("Look again", "And at this"):
        api.act("escalate", routed, reason=reason)
    if action:
        decide_now(routed, action, reviewer, note="Looked")
    Message.objects.update(state="delivered")
    assert push.replay(Message.objects.all(), actor="tests") == len(resent)
    assert set(Message.objects.filter(state="pending").values_list("type", "revision")) == resent


def test_a_consumer_cannot_acknowledge_what_a_destination_has_yet_to_get(consumer, failing):
    ids = [str(id) for id in Message.objects.values_list("id", flat=True)]
    assert consumer.post("queues/decomposition/ack/", ids=ids).json()["error_type"] == "QUEUE_IS_PUSHED"
    assert not Message.objects.filter(state="delivered").exists()


def verifies(secret, received):
    try:
        return bool(Webhook(secret).verify(received.body, received.headers))
    except WebhookVerificationError:
        return False


def test_old_secrets_sign_for_a_day_unless_the_url_changes(api, receiver):
    def deliver():
        api.submit(ROUTINE)
        attempt_all()
        return [verifies(secret, receiver.received[-1]) for secret in secrets]

    secrets = [set_destination("decomposition", receiver.url, actor="tests").secret for _ in range(3)]
    assert deliver() == [True, True, True]
    a_day_older = {secret: until - 24 * 3600 for secret, until in Destination.objects.get().old_secrets.items()}
    Destination.objects.update(old_secrets=a_day_older)
    assert deliver() == [False, False, True]
    secrets.append(set_destination("decomposition", f"{receiver.url}/other", actor="tests").secret)
    assert deliver() == [False, False, False, True]


def test_an_admin_can_rotate_a_secret(administrator, receiver):
    old = set_destination("errors", receiver.url, actor="tests")
    form = {"action": "rotate", "_selected_action": old.pk}
    page = signed_in(administrator).post("/admin/classification/destination/", form, follow=True).text
    new, kept = Destination.objects.get().signing_secrets()
    assert (new in page, kept) == (True, old.secret)


@pytest.mark.parametrize("how", ["a replay", "a new destination"])
def test_a_410_stops_all_sending_until_an_admin_resumes_it(api, receiver, failing, how):
    receiver.status = 410
    attempt_all()
    later = api.submit(ROUTINE)
    push.probe()
    attempt_all(times=2)
    assert len(receiver.received) == 1
    assert list(Message.objects.values_list("state", flat=True)) == ["parked", "parked"]
    assert api.events(later)[-1]["details"]["cause"] == "HTTP 410"
    receiver.status = 200
    if how == "a replay":
        push.replay(Message.objects.filter(classification=later["classification_id"]), actor="tests")
    else:
        set_destination("decomposition", receiver.url, actor="tests")
    attempt_all(times=2)
    assert not Message.objects.exclude(state="delivered").exists()


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://[bad/hook", "its host is neither a name nor an address"),
        ("http://a..b/hook", "its host is neither a name nor an address"),
        ("http://hooks:99999/", "its port must be a number from 1 to 65535"),
        ("http://hooks:0/", "its port must be a number from 1 to 65535"),
        ("http://hooks:eighty/", "its port must be a number from 1 to 65535"),
        ("http://user@/hook", "it names no host"),
        ("hooks/sluice", "it must start with http:// or https://"),
        ("http://hooks/a b", "it holds a space"),
    ],
)
def test_a_destination_that_cannot_be_called_is_refused_with_the_cause(administrator, url, cause):
    form = {"queue": "errors", "url": url}
    assert cause in signed_in(administrator).post("/admin/classification/destination/add/", form).text
    assert not Destination.objects.exists()


@pytest.mark.parametrize(
    "url", ["http://hooks:8080", "https://[fd00::7]/in?token=a", "http://my_service/", "http://bücher.test"]
)
def test_names_and_addresses_inside_a_cluster_are_destinations(db, url):
    assert set_destination("errors", url, actor="tests").url == url


def test_a_bad_url_that_an_earlier_release_stored_fails_with_its_cause(failing):
    Destination.objects.update(url="http://127.0.0.1:99999/")
    attempt_all()
    assert "its port must be" in Attempt.objects.get().detail


def test_old_messages_are_pruned_unless_they_failed_or_were_delivered_lately(api, consumer, receiver, failing):
    attempt_all()
    receiver.status = 200
    old = api.submit(ROUTINE)
    attempt_all()
    unsent = api.submit(VAGUE)
    long_ago = timezone.now() - timedelta(days=91)
    Message.objects.filter(state="delivered").update(delivered_at=long_ago)
    late = api.submit(ROUTINE)
    attempt_all()
    Message.objects.update(created_at=long_ago)
    retention.enforce()
    assert [len(api.result(result)["delivery"]) for result in (old, failing, unsent, late)] == [0, 1, 0, 1]
    assert api.events(old)[-1]["kind"] == "delivered"
    assert 'sluice_delivery_failures_total{queue="decomposition"} 1.0' in consumer.http.get("/metrics").text


def test_a_calls_go_ahead_is_withdrawn_even_after_it_was_pruned(api, consumer, reviewer):
    call = {"name": "Bash", "arguments": {"command": "ls"}}
    held = api.post("classifications/", tool_call=call, min_risk="HIGH").json()
    decide_now(held, "approve", reviewer)
    consumer.post("queues/tool_calls/ack/", ids=[message["id"] for message in pull(consumer, "tool_calls")])
    outbox.prune(before=timezone.now())
    assert not Message.objects.filter(queue="tool_calls").exists()
    api.act("cancel", held)
    assert [message["type"] for message in pull(consumer, "tool_calls")] == ["request.withdrawn"]


def test_a_receiver_gets_15_seconds_and_every_limit_round_an_attempt_outlasts_it():
    longest_drain = push.DRAIN_SECONDS + webhook.TIMEOUT_SECONDS
    limits = [push.LEASE, duties.DUTIES["deliver:decomposition"].lease]
    assert webhook.TIMEOUT_SECONDS >= 15
    assert longest_drain < min(supervisor.STOP_WITHIN_SECONDS, *(limit.total_seconds() for limit in limits))
