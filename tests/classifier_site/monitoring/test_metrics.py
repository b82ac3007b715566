from collections import Counter

from prometheus_client.parser import text_string_to_metric_families

from tests.support.clients import Api, cautious_policy
from tests.support.requests import ROUTINE


def counted(consumer, name):
    """One metric's values for the client `shop`, by policy."""
    totals = Counter()
    for family in text_string_to_metric_families(consumer.http.get("/metrics").text):
        for sample in family.samples:
            if sample.name == name and sample.labels["client"] == "shop":
                totals[sample.labels["policy"]] += sample.value
    return totals


def test_requests_are_counted_by_client_and_by_the_policy_that_judged_them(consumer):
    names = ("sluice_verdicts_total", "sluice_submission_seconds_count", "sluice_classification_seconds_count")
    shop, before = Api("shop"), {name: counted(consumer, name) for name in names}
    shop.submit(ROUTINE)
    shop.submit(ROUTINE, policy=cautious_policy())
    assert shop.submit(ROUTINE, policy="invented")["error"]
    assert shop.submit(" ", policy="invented")["state_transition"] == "REJECTED"
    assert [counted(consumer, name) - before[name] for name in names] == [
        {"default": 1, "cautious": 1, "": 1},
        {"default": 1, "cautious": 1, "": 1},
        {"default": 1, "cautious": 1},
    ]
    assert "invented" not in consumer.http.get("/metrics").text
