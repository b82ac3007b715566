import base64
import io
import json
import logging
from typing import NamedTuple

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone
from standardwebhooks import Webhook

from classification.audit import trail
from classification.handoff.push import drain
from classification.models import AuditRecord, Client, Destination, PolicyVersion, Team
from classification.policies import labels, policy_versions
from classification.policies.active_policies import active_version
from classification.policies.differences import as_yaml
from review.learning import refits
from review.models import Channel
from tests.support.clients import Api, at_once
from tests.support.policies import SHOP
from tests.support.requests import HARMLESS_CALL, RISKY_CALL, ROUTINE
from tests.support.server import ROOT
from tests.support.teams import Token, person

pytestmark = pytest.mark.django_db

SMALLEST = """
teams: {platform: {}}
policies: {dev: {config: dev.yaml}}
clients: {laptops: {team: platform, policies: [dev], observing: true}}
"""
SECRET, OTHER_SECRET = ("whsec_" + base64.b64encode(letter * 32).decode() for letter in (b"a", b"b"))
PAGER = "ntfys://pager.example.com/unguessable-topic"
NO_WIRES = {"name": "no wires", "when": 'tool.name == "wire"', "then": "deny"}
NO_MAIL = {"name": "no mail", "when": 'tool.name == "mail"', "then": "hold"}


class Run(NamedTuple):
    status: int
    lines: list[str]
    errors: str


class Folder:
    """An installation's file, with the config of the policy `dev` beside it."""

    def __init__(self, path):
        self.path = path
        self.write_rules()

    def write_rules(self, *rules):
        (self.path / "dev.yaml").write_text(as_yaml({"extends": "agent", "house_rules": list(rules)}))

    def apply(self, text=SMALLEST, *options):
        (self.path / "sluice.yaml").write_text(text)
        return run(self.path / "sluice.yaml", *options)

    def check(self, text=SMALLEST):
        return self.apply(text, "--check")


def run(*arguments):
    status, out, errors = 0, io.StringIO(), io.StringIO()
    try:
        call_command("apply", *map(str, arguments), stdout=out, stderr=errors)
    except SystemExit as exit:
        status = exit.code
    except CommandError as error:
        status = error.returncode
        errors.write(str(error))
    return Run(status, out.getvalue().splitlines(), errors.getvalue())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    monkeypatch.setenv("PAGER", PAGER)
    return Folder(tmp_path)


def everything():
    tables = (Team, Team.members.through, Channel, PolicyVersion, Client, Destination, AuditRecord)
    return [list(table.objects.order_by("pk").values_list()) for table in tables]


def records():
    return list(trail.opened(AuditRecord.objects.order_by("id")))


def add_in_console(rule, policy="dev"):
    version = policy_versions.with_rule(active_version(policy), rule, actor="user:kim")
    policy_versions.store(version)
    policy_versions.activate(version, actor="user:kim")


def rule_names(policy="dev"):
    return [rule["name"] for rule in active_version(policy).config["house_rules"]]


def test_a_first_run_sets_up_and_audits_and_a_second_changes_nothing(folder):
    checked = folder.check()
    assert (checked.status, any(everything())) == (1, False)

    assert folder.apply() == (0, [*checked.lines, "Applied."], "")
    assert [line.partition(":")[0] for line in checked.lines] == [
        "+ teams.platform",
        "+ clients.laptops",
        "+ policies.dev",
    ]
    client = Client.objects.get()
    assert (client.team.name, client.policies, client.observing) == ("platform", ["dev"], True)
    assert [(record["event"], record["change"], record["actor"].partition(":")[0]) for record in records()] == [
        ("TEAM_CHANGED", "created", "command"),
        ("POLICY_CHANGED", "stored", "command"),
        ("POLICY_CHANGED", "activated", "command"),
        ("CLIENT_CHANGED", "created", "command"),
    ]

    before = everything()
    assert folder.apply() == folder.check() == (0, ["Nothing to change."], "")
    assert everything() == before


def test_the_example_applies(monkeypatch):
    monkeypatch.setenv("TOOL_CALLS_SECRET", SECRET)
    assert run(ROOT / "examples/installation.yaml").status == 0
    assert run(ROOT / "examples/installation.yaml", "--check").status == 0


def test_the_next_request_is_judged_by_what_was_applied(folder):
    folder.apply()
    api = Api("laptops")
    assert api.call(RISKY_CALL)["outcome"]["decided_by"] == "observe"
    folder.write_rules({"name": "freeze", "when": "true", "then": "deny"})
    assert folder.apply(SMALLEST.replace("true", "false")).lines == [
        "~ clients.laptops.observing: true → false",
        "+ policies.dev.house_rules.“freeze”: deny when true",
        "Applied.",
    ]
    assert api.call(HARMLESS_CALL)["outcome"]["state"] == "REJECTED"


def test_what_the_file_leaves_out_stays(folder):
    person("kim", "platform")
    folder.apply(SMALLEST + "destinations: {errors: {url: 'http://hooks/', secret_env: HOOK_SECRET}}")
    folder.apply("teams: {platform: {fallback: other, channels: [{slack: C1}]}, other: {provider_group: staff}}")
    before = everything()
    assert folder.apply("teams:\n  platform:\n  other: {}\npolicies:\n") == (0, ["Nothing to change."], "")
    unsaid = folder.apply("clients: {laptops: {}}")
    assert "laptops stays observing" in unsaid.errors
    assert everything() == before


def test_a_value_is_cleared_by_writing_an_empty_one(folder):
    folder.apply("teams: {a: {}}\nclients: {c: {team: a, policies: [agent], environment: sandbox}}")
    assert folder.apply("clients: {c: {team: null, policies: [], environment: ''}}").lines == [
        "- clients.c.policies: agent",
        '~ clients.c.environment: sandbox → ""',
        "~ clients.c.team: a → null",
        "Applied.",
    ]


def test_names_that_yaml_would_read_as_something_else_stay_as_written(folder):
    names = ["on", "no", "123", "007", "1.10", "2027-01-01"]
    teams = "".join(f"  {name}: {{}}\n" for name in names)
    folder.apply(f"teams:\n{teams}clients:\n  off: {{team: 007, observing: yes}}")
    assert {team.name for team in Team.objects.all()} == {*names}
    assert list(Client.objects.values_list("name", "team__name", "observing")) == [("off", "007", True)]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "must be a YAML mapping"),
        ("team: {}", "team: no such key"),
        ("teams: [a]", "teams: must be a mapping of names"),
        ("teams: {a: {}, a: {}}", "has the key 'a' twice"),
        ("teams: {' a': {}}", "no space at either end"),
        (f"teams: {{{'a' * 101}: {{}}}}", "at most 100 characters"),
        ("teams: {a: {fallback: a}}", "teams.a: A team cannot be its own fallback"),
        ("teams: {a: {fallback: b}}", "teams.a: No team is named 'b'"),
        ("teams: {a: {members: [kim]}}", "teams.a: Nobody is named 'kim'"),
        ("teams: {a: {members: [], provider_group: g}}", "cannot list them"),
        ("teams: {a: {channels: [{slack: finance}]}}", "teams.a.channels.0: Give the channel's ID"),
        ("teams: {a: {channels: [{slack: C1}, {slack: C1, shows_text: true}]}}", "the same address"),
        ("policies: {dev: {}}", "policies.dev: give config, examples or both"),
        ("policies: {dev: {config: gone.yaml}}", "gone.yaml: cannot be read"),
        ("policies: {dev: {config: sluice.yaml}}", "policies.dev: policies: a policy has no such key"),
        ("clients: {c: {observeing: true}}", "clients.c.observeing: no such key"),
        ("clients: {c: {observing: }}", "clients.c.observing: must be true or false"),
        ("clients: {c: {policies: dev}}", "clients.c.policies: must be a list"),
        ("clients: {c: {team: b}}", "clients.c: No team is named 'b'"),
        (SMALLEST.replace("[dev]", "[dve]"), "clients.laptops: No policy is named 'dve'"),
        ("destinations: {error: {url: 'http://h', secret_env: HOOK_SECRET}}", "'human_review', 'errors'"),
        ("destinations: {errors: {url: 'http://h'}}", "secret_env: is required"),
        ("destinations: {errors: {url: h, secret_env: HOOK_SECRET}}", "must start with http"),
        ("destinations: {errors: {url: 'http://h', secret_env: NOT_THERE}}", "variable NOT_THERE is not set"),
        ("destinations: {errors: {url: 'http://h', secret_env: PAGER}}", "must hold a secret such as"),
        (f"destinations: {{errors: {{url: 'http://h', secret_env: '{SECRET}'}}}}", "name of an environment variable"),
        (f"destinations: {{errors: {{url: 'http://h', secret: '{SECRET}'}}}}", "errors.secret: no such key"),
        ("destinations: {errors: {url: 'http://u:p@h', secret_env: HOOK_SECRET}}", "name that in url_env"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(folder, text, complaint):
    failed = folder.apply(text)
    assert (failed.status, failed.lines, any(everything())) == (2, [], False)
    assert complaint in failed.errors
    assert SECRET not in failed.errors
    assert PAGER not in failed.errors


@pytest.mark.parametrize("address", ["pager.example.com/unguessable", "https://pager.example.com/?t=unguessable"])
def test_a_mistyped_pager_address_is_refused_without_being_logged(folder, monkeypatch, address):
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(logged := io.StringIO())])
    monkeypatch.setenv("PAGER", address)
    failed = folder.check("teams: {a: {channels: [{pager_env: PAGER}]}}")
    assert "Give one Apprise URL" in failed.errors
    assert "unguessable" not in failed.errors + logged.getvalue()


def test_a_rule_may_not_name_a_team_that_does_not_exist(folder):
    folder.write_rules(NO_MAIL | {"team": "platfrom"})
    assert "policies.dev: No team is named 'platfrom'" in folder.check().errors


def test_a_rule_made_in_the_console_is_kept_and_shown_until_the_config_takes_it_over(folder):
    folder.apply()
    add_in_console(NO_WIRES)
    shown = '! policies.dev.house_rules.“no wires”: deny when tool.name == "wire"'
    before = everything()
    assert (folder.check().status, folder.check().lines[0]) == (1, shown)
    assert (folder.apply().status, everything()) == (0, before)

    folder.write_rules(NO_MAIL)
    assert shown in folder.apply().lines
    assert (rule_names(), folder.check().status) == (["no mail", "no wires"], 1)

    folder.write_rules(NO_MAIL, NO_WIRES)
    assert folder.check() == folder.apply() == (0, ["Nothing to change."], "")
    folder.write_rules()
    folder.apply()
    assert rule_names() == []


def test_a_rule_made_in_the_console_under_default_shows_although_the_file_leaves_default_out(folder):
    folder.apply()
    add_in_console(NO_MAIL, "default")
    checked = folder.check()
    assert (checked.status, checked.lines[0].partition(":")[0]) == (1, "! policies.default.house_rules.“no mail”")


def test_a_refit_is_no_difference_and_what_it_learned_outlasts_a_change(folder, api):
    text = "policies: {shop: {config: shop.yaml, examples: [shop.jsonl, more.csv]}}"
    (folder.path / "shop.yaml").write_text("{}")
    (folder.path / "shop.jsonl").write_text("\n".join(json.dumps({"text": e.text, "category": e.label}) for e in SHOP))
    (folder.path / "more.csv").write_text("text,category\nSend it to my office,delivery\n")
    folder.apply(text)
    assert len(active_version("shop").examples) == len(SHOP) + 1
    labels.teach(api.store("My voucher was refused", policy="shop"), category="billing", risk=None)
    add_in_console(NO_WIRES, "shop")
    policy_versions.activate(refit := refits.refit("shop"), actor="tests")

    before = everything()
    assert (folder.apply(text).lines[-1], everything()) == ("Nothing to change.", before)
    (folder.path / "shop.yaml").write_text("on_uncertain: ask")
    assert folder.apply(text).lines[0] == "~ policies.shop.on_uncertain: review → ask"
    assert active_version("shop").label_ids == refit.label_ids != []
    assert rule_names("shop") == ["no wires"]


def test_a_client_that_a_policy_would_refuse_is_named_unless_the_file_binds_it(folder):
    folder.apply("policies: {dev: {config: dev.yaml}}")
    for name in ("laptops", "forgotten"):
        Api(name).call(HARMLESS_CALL, policy="dev")
    folder.write_rules(NO_WIRES | {"then": "allow"})
    assert folder.check().errors == "Notice: forgotten has been using dev, and is refused it until it is bound.\n"


def test_members_and_channels_match_their_lists(folder):
    person("kim"), person("lee")
    folder.apply("teams: {a: {members: [kim], channels: [{slack: C1}, {pager_env: PAGER}]}}")
    slack, pager = Channel.objects.order_by("id")
    assert pager.address == PAGER

    changed = folder.apply("teams: {a: {members: [lee], channels: [{slack: C1, shows_text: true}]}}")
    assert changed.lines[:2] == ["- teams.a.members: kim", "+ teams.a.members: lee"]
    assert list(Channel.objects.values_list("id", "shows_text")) == [(slack.id, True)]
    assert (records()[-1]["before"]["members"], records()[-1]["after"]["members"]) == (["kim"], ["lee"])
    assert "unguessable" not in str([changed, records()])


def test_a_first_approval_lapses_when_its_giver_is_taken_off_the_team(folder):
    kim, _ = person("kim"), person("lee")
    folder.write_rules({"name": "two", "when": "true", "then": "hold", "team": "a", "approvals": 2})
    folder.apply("teams: {a: {members: [kim, lee]}}\npolicies: {dev: {config: dev.yaml}}")
    held = (api := Api()).store(ROUTINE, policy="dev")
    Token(kim).decide(held, "approve")
    folder.apply("teams: {a: {members: [lee]}}")
    assert api.events(held)[-1]["kind"] == "approval_lapsed"


def test_a_destination_signs_with_the_secret_from_the_environment_which_is_never_shown(folder, receiver, monkeypatch):
    text = "destinations: {decomposition: {url_env: HOOK_URL, secret_env: HOOK_SECRET}}"
    monkeypatch.setenv("HOOK_URL", f"{receiver.url}/private-path")
    Api().submit(ROUTINE)
    first = folder.apply(text)
    Destination.objects.update(gone_at=(gone_at := timezone.now()))
    assert (folder.apply(text).lines, Destination.objects.get().gone_at) == (["Nothing to change."], gone_at)

    monkeypatch.setenv("HOOK_SECRET", f"{OTHER_SECRET}\n")
    rotated = folder.apply(text)
    assert rotated.lines[0].startswith("~ destinations.decomposition.secret: <")
    drain("decomposition")
    (received,) = receiver.received
    for secret in (SECRET, OTHER_SECRET):
        assert Webhook(secret).verify(received.body, received.headers)["type"] == "request.classified"
    shown = str([first, rotated, records()])
    assert not any(secret in shown for secret in (SECRET[6:], OTHER_SECRET[6:], "private-path"))


@pytest.mark.django_db(transaction=True)
def test_fitting_holds_no_lock_and_a_rule_that_is_made_meanwhile_is_kept(folder, monkeypatch):
    folder.apply()
    fit_and_check, in_transaction = policy_versions.fit_and_check, []

    def fit_while_a_rule_is_made(version, **options):
        in_transaction.append(connection.in_atomic_block)
        if not rule_names():
            add_in_console(NO_WIRES)
        fit_and_check(version, **options)

    monkeypatch.setattr(policy_versions, "fit_and_check", fit_while_a_rule_is_made)
    folder.write_rules(NO_MAIL)
    assert folder.apply().status == 0
    assert (rule_names(), in_transaction) == (["no mail", "no wires"], [False, False])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("text", "audited"), [(SMALLEST, 4), ("teams: {a: {}}\nclients: {c: {team: a}}", 2)])
def test_two_runs_at_once_make_each_change_once(folder, text, audited):
    (file := folder.path / "sluice.yaml").write_text(text)
    runs = at_once(lambda: run(file), lambda: run(file))
    assert sorted(each.lines[-1] for each in runs) == ["Applied.", "Nothing to change."]
    assert AuditRecord.objects.count() == audited
