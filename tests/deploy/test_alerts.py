"""The Prometheus rules: that they fire when they should, and name only what Sluice serves."""

import re
import shutil
import subprocess

import yaml
from prometheus_client.parser import text_string_to_metric_families

from classification.engine.terms import Reason
from escalation.holds import DUE_AFTER
from tests.conftest import missing
from tests.support.requests import ROUTINE
from tests.support.server import ROOT

ALERTS, CASES = ROOT / "deploy/alerts.yaml", ROOT / "deploy/alerts.test.yaml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
ADDED_BY_PROMETHEUS = {"job", "instance"}


def test_promtool_accepts_the_rules_and_their_cases_pass():
    if not shutil.which("promtool"):
        missing("promtool")
    subprocess.run(["promtool", "check", "rules", ALERTS], check=True)
    subprocess.run(["promtool", "test", "rules", CASES], check=True)


def test_every_alert_fires_in_some_case():
    checks = [check for case in yaml.safe_load(CASES.read_text())["tests"] for check in case["alert_rule_test"]]
    fired = {check["alertname"] for check in checks if "exp_alerts" in check}
    assert fired == {rule["alert"] for rule in RULES if "alert" in rule}


def test_every_metric_and_label_in_a_rule_is_served(api, consumer):
    api.submit(ROUTINE)
    families = text_string_to_metric_families(consumer.http.get("/metrics").text)
    samples = [sample for family in families for sample in family.samples]
    named = [
        (metric, selector, rule["expr"])
        for rule in RULES
        for metric, selector in re.findall(r"(?<!:)(sluice_\w+)({.*?})?", rule["expr"])
    ]
    assert named
    for metric, selector, expression in named:
        served = {pair for sample in samples if sample.name == metric for pair in sample.labels.items()}
        assert metric in {sample.name for sample in samples}
        grouped_by = {label for labels in re.findall(r"by \((.*?)\)", expression) for label in labels.split(", ")}
        assert grouped_by <= dict(served).keys() | ADDED_BY_PROMETHEUS, metric
        for label, values in re.findall(r'(\w+)=~?"(.*?)"', selector):
            # A reason is served only once a request has had it.
            possible = set(Reason) if label == "reason" else {value for name, value in served if name == label}
            assert set(values.split("|")) <= possible, metric


def test_a_hold_is_an_alert_when_the_console_calls_it_overdue():
    limits = re.findall(r'review_oldest_seconds{priority="(\w+)"}\) > (\d+)', ALERTS.read_text())
    assert {priority: int(seconds) for priority, seconds in limits} == {
        priority: due.total_seconds() for priority, due in DUE_AFTER.items()
    }
