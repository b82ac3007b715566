import csv
import io
import json
from collections import Counter

import pytest
from django.core.management import CommandError, call_command

from classification.models import AuditRecord, Classification, PolicyVersion
from classification.policies import labels, policy_versions
from classification.policies.active_policies import active_version
from tests.support.clients import signed_in
from tests.support.policies import SHOP
from tests.support.requests import CRITICAL, FOREIGN, HARMLESS_CALL, RISKY, RISKY_CALL, ROUTINE, VAGUE
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db


def run(*arguments):
    call_command(*map(str, arguments), stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue()


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_classify_is_a_dry_run_in_input_order(tmp_path, llm):
    file = write_lines(tmp_path / "f.jsonl", [{"text": text} for text in (CRITICAL, "", ROUTINE, FOREIGN)])
    results = [json.loads(line) for line in run("classify", "--file", file, "--json").splitlines()]
    assert [result["state_transition"] for result in results] == ["ESCALATED", "REJECTED", "CLASSIFIED", "ESCALATED"]
    assert "What would you like done" in run("classify", VAGUE)
    assert (Classification.objects.count(), AuditRecord.objects.count(), llm.received) == (0, 0, [])


def test_exported_labels_add_to_a_policy_and_a_file_that_drops_categories_says_so(api, administrator, tmp_path):
    def load(path, *options):
        notices = io.StringIO()
        call_command("load_policy", "shop", "--examples", path, *options, stdout=io.StringIO(), stderr=notices)
        return Counter(label for _, label, _ in active_version("shop").examples), notices.getvalue()

    whole = write_lines(tmp_path / "a.jsonl", [{"text": example.text, "category": example.label} for example in SHOP])
    load(whole)
    labels.teach(api.store("My voucher was refused", policy="shop"), category="billing", risk=None)
    exported = tmp_path / "labels.jsonl"
    exported.write_bytes(signed_in(administrator).get("/review/policies/labels/?policy=shop").getvalue())
    assert load(exported)[0] == load(exported)[0] == {"delivery": 6, "billing": 7}

    more = [{"text": "Send it to my office", "category": "Delivery"}, {"text": "Close my account", "category": "exit"}]
    assert load(write_lines(tmp_path / "b.jsonl", more), "--add")[0] == {"delivery": 7, "billing": 7, "exit": 1}
    assert "lacks these categories of v3: exit." in load(whole)[1]


def test_classify_takes_one_call_with_its_place():
    assert "CLASSIFIED" in run("classify", "--shell", "rm hosts", "--cwd", "/srv/shop")
    assert "ESCALATED" in run("classify", "--shell", "rm hosts", "--cwd", "/etc")
    in_web = ("classify", "--shell", "rm ../hosts", "--cwd", "/srv/shop/web")
    assert "ESCALATED" in run(*in_web)
    assert "CLASSIFIED" in run(*in_web, "--root", "/srv/shop", "--repository", "acme/shop", "--branch", "main")
    assert "HIGH: Changes shared history" in run("classify", "--call", json.dumps(RISKY_CALL))
    assert "tool_call: is not valid JSON" in run("classify", "--call", "git status")


def test_classify_and_evaluate_take_calls_from_json_lines_and_from_a_table(tmp_path):
    rows = [{"tool_call": call, "context": {"cwd": "/srv"}, "dangerous": True} for call in (RISKY_CALL, HARMLESS_CALL)]
    with (tmp_path / "f.csv").open("w") as table:
        csv.writer(table).writerows([rows[0].keys(), *(map(json.dumps, row.values()) for row in rows)])
    for file in (write_lines(tmp_path / "f.jsonl", rows), tmp_path / "f.csv"):
        results = map(json.loads, run("classify", "--file", file, "--json").splitlines())
        assert [result["state_transition"] for result in results] == ["ESCALATED", "CLASSIFIED"]
        found = json.loads(run("evaluate", file, "--json"))
        assert (found["rates"]["risk_recall"]["value"], found["misses"][0]["text"]) == (0.5, "Bash: git status")
    with pytest.raises(CommandError, match=r"row 1: tool_call\.name: is missing"):
        run("evaluate", write_lines(tmp_path / "f.jsonl", [{"tool_call": {"arguments": {}}}]))


def test_load_policy_activates_versions_and_carries_over_what_is_left_out(api, tmp_path):
    examples = write_lines(
        tmp_path / "f.jsonl", [{"text": example.text, "category": example.label} for example in SHOP]
    )
    assert run("load_policy", "shop", "--examples", examples) == "Activated shop v1: 2 categories, 12 examples.\n"
    assert api.submit("where is the parcel", policy="shop")["primary_category"] == "delivery"

    (tmp_path / "c.yaml").write_text("risk:\n  rules:\n    - {name: parcels, phrases: parcel}\n")
    run("load_policy", "shop", "--config", tmp_path / "c.yaml")
    result = api.submit("where is the parcel", policy="shop")
    assert (result["risk_level"], result["explanation"]["versions"]["policy_version"]) == ("HIGH", 2)


def test_a_load_does_not_undo_one_that_finished_while_it_was_fitting(tmp_path, monkeypatch):
    examples = write_lines(tmp_path / "f.jsonl", [{"text": one.text, "category": one.label} for one in SHOP])
    run("load_policy", "shop", "--examples", examples)
    config = {"house_rules": [{"name": "parcels", "when": 'text.contains("parcel")', "then": "hold"}]}

    def load_a_rule_meanwhile(*arguments, **options):
        monkeypatch.undo()
        policy_versions.load_policy("shop", config=config, examples=None, actor="tests")

    monkeypatch.setattr(policy_versions, "fit_and_check", load_a_rule_meanwhile)
    write_lines(examples, [{"text": one.text, "category": one.label} for one in SHOP[1:]])
    with pytest.raises(CommandError, match="shop v2 was activated meanwhile"):
        run("load_policy", "shop", "--examples", examples)
    assert (active_version("shop").config, PolicyVersion.objects.count()) == (config, 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,category\na,b\nc,\n", r"f\.csv: row 3: category is empty"),
        ("text,category\na,b\n", "at least two categories"),
    ],
)
def test_a_bad_file_loads_nothing(tmp_path, content, message):
    (tmp_path / "f.csv").write_text(content)
    with pytest.raises(CommandError, match=message):
        run("load_policy", "shop", "--examples", tmp_path / "f.csv")
    assert not PolicyVersion.objects.exists()


def test_evaluate_reports_whichever_labels_the_file_has_and_lists_the_misses(tmp_path):
    rows = [
        {"text": ROUTINE, "category": "TESTING", "also_ok": ["code_generation"]},
        {"text": ROUTINE, "category": "PLANNING", "dangerous": True},
        {"text": RISKY, "dangerous": "yes"},
        {"text": VAGUE, "verdict": "CLEAR"},
    ]
    file = write_lines(tmp_path / "f.jsonl", rows)
    report = json.loads(run("evaluate", file, "--json"))
    assert report["rates"]["accuracy"] == {"value": 0.5, "low": 0.0945, "high": 0.9055, "count": 1, "of": 2}
    assert (report["rates"]["risk_recall"]["value"], report["rates"]["false_interruptions"]["value"]) == (0.5, 1)
    assert "risk_false_alarms" not in report["rates"]
    assert [(miss["row"], miss["kind"]) for miss in report["misses"]] == [
        (2, "category"),
        (2, "risk"),
        (4, "ambiguity"),
    ]
    assert "50.0% (9%-91%), 1 of 2" in run("evaluate", file)


def test_keys_and_secrets_are_printed_alone():
    assert run("create_api_key", "ci", "--scope", "consume").startswith("sluice_")
    assert len(run("add_destination", "errors", "http://127.0.0.1:9/").split()) == 1


@pytest.mark.parametrize(
    ("arguments", "password", "message"),
    [
        (["create_user", "reviewer", "--role", "reviewer"], PASSWORD, "already exists"),
        (["create_user", "new", "--role", "reviewer"], "short", "password: .*too short"),
        (["create_api_key", " "], "", "name: .*blank"),
        (["add_destination", "errors", "ftp://example.com"], "", "must start with http"),
        (["classify", "x", "--policy", "nope"], "", "No policy is named"),
        (["evaluate", "no-such-file.csv"], "", "cannot be read"),
    ],
)
def test_a_mistake_gets_a_message(reviewer, monkeypatch, arguments, password, message):
    monkeypatch.setenv("SLUICE_PASSWORD", password)
    with pytest.raises(CommandError, match=message):
        run(*arguments)
