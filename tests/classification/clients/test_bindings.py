"""A caller cannot leave the operator's rules by naming a policy or an environment."""

from importlib import import_module
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from classification.audit import trail
from classification.clients.bindings import configure_client
from classification.common.errors import Refusal
from classification.models import AuditRecord, Classification, Client
from classification.policies.policy_versions import load_policy
from escalation.llm import tier
from review.learning.previews import preview
from tests.support.clients import Api, decide_now, signed_in
from tests.support.llm import opinion, says
from tests.support.policies import CAUTIOUS, SHOP
from tests.support.requests import HARMLESS_CALL, RISKY_CALL, ROUTINE, bash

pytestmark = pytest.mark.django_db

DROP = {"name": "query", "arguments": {"sql": "DROP TABLE orders"}}
LOOSE = {"extends": "agent", "house_rules": [{"name": "any shell", "when": 'tool.name == "Bash"', "then": "allow"}]}
NO_SHELL = {"house_rules": [{"name": "no shell", "when": 'tool.name == "Bash"', "then": "deny"}]}


def load(name, config, examples=None, **options):
    return load_policy(name, config=config, examples=examples, actor="tests", **options)


def bind(api, **settings):
    configure_client(api.client.name, actor="tests", **settings)


def run(*arguments):
    out, err = StringIO(), StringIO()
    call_command(*arguments, stdout=out, stderr=err)
    return out.getvalue() + err.getvalue()


def statuses(api, policy):
    """Of a submission, an item of a batch and an ambiguity check that name the policy."""
    body = {"tool_call": HARMLESS_CALL, "policy": policy}
    return {
        api.post("classifications/", body).status_code,
        api.post("classifications/batch/", items=[body]).json()["results"][0]["status"],
        {200: 201}.get(status := api.post("ambiguity/", message=ROUTINE, policy=policy).status_code, status),
    }


def test_a_change_to_default_reaches_a_policy_that_is_already_loaded(api):
    assert api.call(HARMLESS_CALL, policy="agent")["state_transition"] == "CLASSIFIED"
    load("default", NO_SHELL)
    assert api.call(HARMLESS_CALL, policy="agent")["rejection_reason"] == "HOUSE_RULE"
    load("default", {})
    assert api.call(HARMLESS_CALL, policy="agent")["state_transition"] == "CLASSIFIED"


def test_the_approvals_of_default_are_needed_under_another_policy(api, reviewer, colleague):
    load("default", {"approvals": {"HIGH": 2}})
    held = api.call(RISKY_CALL, policy="agent")
    decide_now(held, "approve", reviewer)
    assert api.result(held)["outcome"] is None
    decide_now(held, "approve", colleague)
    assert api.result(held)["outcome"]["state"] == "CLASSIFIED"


def test_the_rules_of_default_meet_a_reviewers_labels_under_other_categories(api, reviewer):
    when = 'category == "CONVERSION" && risk == "MODERATE"'
    load("default", {"house_rules": [{"name": "careful", "when": when, "then": "deny"}]})
    load("shop", {}, SHOP)
    result = api.submit("Convert the slides to PDF", policy="shop")
    api.act("escalate", result, reason="Look at this")
    changes = {"primary_category": "billing", "risk_level": "MODERATE"}
    with pytest.raises(Refusal, match="“careful” denies it"):
        decide_now(result, "override", reviewer, changes=changes, note="It is an invoice")


def test_the_rules_of_default_meet_the_llms_labels_under_another_policy(api, llm):
    load("default", {"house_rules": [{"name": "no plans", "when": 'category == "PLANNING"', "then": "deny"}]})
    load("unsure", CAUTIOUS)
    held = api.submit(ROUTINE, policy="unsure")
    llm.script = [says(opinion(routing_target="PLANNING"))]
    tier.run_next()
    assert api.result(held)["outcome"] is None
    assert Classification.objects.get().hold["escalation_reason"] == "HOUSE_RULE"


def test_a_risk_that_a_reviewer_raised_under_default_holds_under_another_policy(api, reviewer):
    decide_now(api.submit(ROUTINE), "override", reviewer, changes={"risk_level": "HIGH"}, note="It is not routine")
    assert api.submit(ROUTINE, policy="agent")["escalation_reason"] == "HIGH_RISK_LEVEL"


def test_previews_take_in_what_default_stops_under_other_policies(api):
    api.call(HARMLESS_CALL, policy="agent")
    (change,) = preview(load("default", NO_SHELL, activate_now=False)).changes
    assert (change.active.verdict.state, change.previewed.verdict.state) == ("CLASSIFIED", "REJECTED")
    load("default", NO_SHELL)
    replay = preview(load("agent", LOOSE, activate_now=False))
    assert (replay.tried, replay.changes) == (1, [])


def test_a_policy_that_loosens_serves_only_clients_that_are_bound_to_it(api):
    load("loose", LOOSE)
    assert statuses(api, "loose") == {403}
    assert not Classification.objects.exists()
    assert statuses(api, "agent") == {201}
    bind(api, policies=["loose"])
    assert statuses(api, "loose") == {201}
    assert api.call(RISKY_CALL)["state_transition"] == "CLASSIFIED"


def test_a_bound_client_gets_its_first_policy_and_may_name_no_other(db):
    run("create_api_key", "bot", "--policy", "agent", "--environment", "production")
    api = Api("bot")
    assert api.store(ROUTINE).policy == "agent"
    assert statuses(api, "default") == statuses(api, "unheard-of") == {403}
    assert api.call(DROP, context={"environment": "sandbox"})["operations"][0]["environment"] == "production"


def test_a_later_round_is_refused_a_policy_that_the_client_may_no_longer_use(api, reviewer):
    load("loose", LOOSE)
    bind(api, policies=["loose", "agent"])
    once = {"text": ROUTINE, "min_risk": "HIGH"}, {"Idempotency-Key": "once"}
    first = api.post("classifications/", once[0], headers=once[1]).json()
    decide_now(first, "ask", reviewer, question="Which one?")
    again = {"text": ROUTINE, "previous_classification_id": first["classification_id"]}
    assert api.post("classifications/", again | {"policy": "default"}).status_code == 403
    bind(api, policies=[])
    assert api.post("classifications/", again | {"policy": "agent"}).status_code == 403
    assert api.act("answer", first, text="The first").status_code == 403
    assert api.post("classifications/", once[0], headers=once[1]).status_code == 200


def test_a_sandbox_is_on_the_operators_word_in_a_dry_run_too(api):
    dry_run = ["classify", "--shell", "rm -rf photos", "--environment", "sandbox", "--client", api.client.name]
    assert api.call(DROP, context={"environment": "sandbox"})["state_transition"] == "ESCALATED"
    assert "ESCALATED" in run(*dry_run)
    bind(api, environment="sandbox")
    assert api.call(DROP)["state_transition"] == "CLASSIFIED"
    assert "CLASSIFIED" in run(*dry_run)


def test_a_standing_approval_does_not_follow_a_client_into_another_environment(api, reviewer):
    call = bash("git push --force origin release")
    decide_now(api.call(call), "approve", reviewer, standing_minutes=60)
    assert api.call(call)["outcome"]
    bind(api, environment="eu")
    assert api.call(call)["outcome"] is None


def test_a_binding_is_audited_when_it_changes_and_a_wrong_one_stores_nothing(db):
    with pytest.raises(CommandError, match="No policy is named 'agnet'"):
        run("create_api_key", "bot", "--policy", "agnet")
    with pytest.raises(CommandError, match="lasts from 1"):
        run("create_api_key", "bot", "--policy", "agent", "--days", "0")
    assert not Client.objects.exists()
    for environment in ("staging", "staging", "production"):
        configure_client("bot", environment=environment, actor="user:kim")
    created, edited = trail.opened(AuditRecord.objects.order_by("id"))
    assert (created["change"], edited["actor"]) == ("created", "user:kim")
    assert (edited["before"], edited["after"]) == ({"environment": "staging"}, {"environment": "production"})


def test_an_admin_binds_a_client(api, administrator):
    admin, page = signed_in(administrator), f"/admin/classification/client/{api.client.pk}/change/"
    assert "No policy is named" in admin.post(page, {"policies": "agnet"}).text
    admin.post(page, {"policies": "agent\r\n default ", "environment": "production"})
    assert Client.objects.values_list("policies", "environment").get() == (["agent", "default"], "production")
    assert "agent\ndefault</textarea>" in admin.get(page).text
    admin.post(page, {"policies": ""})
    assert Client.objects.values_list("policies", "environment").get() == ([], "")


def test_loading_a_policy_that_loosens_says_whom_it_serves(tmp_path):
    (config := tmp_path / "loose.yaml").write_text("extends: agent\nthresholds: {learned_risk: 0.5}")
    assert "loosens thresholds.learned_risk" in run("load_policy", "loose", "--config", str(config))


def test_the_upgrade_keeps_a_client_on_the_policies_that_it_used_and_shuts_it_out_of_no_other(api):
    checker, stranger = Api("checker"), Api("stranger")
    load("loose", {"extends": "agent"})
    api.call(HARMLESS_CALL, policy="loose")
    checker.post("ambiguity/", message=ROUTINE, policy="loose")
    load("loose", LOOSE)
    import_module("classification.migrations.0009_update_earlier_rows").keep_used_policies(apps, None)
    assert statuses(api, "loose") == statuses(checker, "loose") == statuses(api, "agent") == {201}
    assert statuses(stranger, "loose") == {403}
    assert api.store(ROUTINE).policy == "default"


def test_a_clients_production_cannot_be_talked_down_at_the_ambiguity_gate(api):
    configure_client(api.client.name, environment="production", actor="tests")
    assert api.post("ambiguity/", message="Drop the orders table in the sandbox").json()["risk_level"] == "HIGH"
