"""Record what this release stores, for every later one to open: `python -m tests.releases.record VERSION`."""

import json
import re
import sqlite3
import sys
import tempfile
from pathlib import Path

from tests.support.policies import SHOP
from tests.support.requests import CRITICAL, NO_ENVIRONMENT, RISKY, ROUTINE, bash
from tests.support.server import Server


def in_console(server, api, person, result, route="requests/{}/", **fields):
    page = "/review/" + route.format(result["classification_id"])
    server.signed_in(person).post(page, data=fields)
    outcome = api.get(f"classifications/{result['classification_id']}/").json()["outcome"]
    assert outcome, f"{page} decided nothing"


def use_sessions(server, api):
    """What an agent leaves behind: facts, totals, a masked secret, a standing approval, a confirmation and a stop."""
    rules = [
        {"name": "small refunds", "when": 'operation.effect == "pay" && totals.day.amount <= 200', "then": "allow"},
        {"name": "own branches", "when": 'operation.subcommand == "push"', "then": "confirm"},
    ]
    (server.home / "agents.json").write_text(json.dumps({"extends": "agent", "house_rules": rules}))
    (server.home / "installation.yaml").write_text(
        "{policies: {agents: {config: agents.json}}, clients: {upstream: {policies: [default, agents, shop, money]}}}"
    )
    server.run("apply", server.home / "installation.yaml")
    server.run("create_user", "developer", "--role", "reviewer")
    own_api = server.api("upstream", "--for", "developer")

    def call(tool_call, session="first", api=api):
        body = {"tool_call": tool_call, "policy": "agents", "context": {"cwd": "/srv/shop", "session": session}}
        return api.post("classifications/", json=body, headers={"X-Request-ID": "recorded"}).json()

    call({"name": "Write", "arguments": {"file_path": "/srv/shop/tidy.sh", "content": "rm -rf /srv/shop/uploads"}})
    in_console(
        server, api, "reviewer", call(bash("sh tidy.sh")), action="deny", revision=1, note="Those are customers'"
    )
    call({"name": "refund", "arguments": {"amount": 49, "currency": "USD"}})
    call(bash("DB_PASSWORD=k3Vq8zTm1xLw psql -c 'DROP TABLE orders'"))
    approval = {"action": "approve", "revision": 1, "note": "A copy", "confirmed": True, "standing_minutes": 60}
    in_console(server, api, "reviewer", call(bash("rm -rf reports")), **approval)
    assert call(bash("rm -rf reports"))["outcome"]["state"] == "CLASSIFIED"
    own = call(bash("git push --force origin topic"), api=own_api)
    in_console(server, api, "developer", own, "mine/{}/", answer="confirm")
    in_console(
        server, api, "reviewer", call(bash("rm -rf media"), "second"), "requests/{}/stop-session/", stop_note="Astray"
    )


def use(server):
    examples = server.home / "shop.jsonl"
    examples.write_text("\n".join(json.dumps({"text": e.text, "category": e.label}) for e in SHOP))
    server.run("load_policy", "shop", "--examples", examples)
    server.run("create_user", "reviewer", "--role", "reviewer", "--identity", "reviewer-in-chat")
    rule = {"name": "refunds", "when": 'tool.name == "refund"', "then": "hold", "team": "finance", "approvals": 2}
    (server.home / "money.json").write_text(json.dumps({"extends": "agent", "house_rules": [rule]}))
    server.run("create_user", "treasurer", "--role", "reviewer", "--team", "finance")
    server.run("load_policy", "money", "--config", server.home / "money.json")
    token = server.run("create_token", "treasurer").stdout.strip()
    api = server.start().api("upstream", "--scope", "submit", "--scope", "consume")

    def submit(text=None, **fields):
        return api.post("classifications/", json=({"text": text} if text else {}) | fields).json()

    submit(ROUTINE, metadata={"ticket": 7})
    submit(CRITICAL)
    submit(" ")
    submit("I was charged twice", policy="shop")
    server.run("rotate_audit_key")
    api.post(f"classifications/{submit(RISKY)['classification_id']}/cancel/")
    api.post(f"classifications/{submit(NO_ENVIRONMENT)['classification_id']}/answer/", json={"text": "To staging"})
    labels = {"primary_category": "CODE_REVIEW", "complexity_level": "SIMPLE", "risk_level": "LOW"}
    unsure = submit(ROUTINE, policy=server.cautious_policy())
    in_console(server, api, "reviewer", unsure, action="override", revision=1, note="An opinion", **labels)
    submit(tool_call={"name": "Bash", "arguments": {"command": "git status"}}, context={"cwd": "/srv/shop"})
    refund = submit(tool_call={"name": "refund", "arguments": {"amount": 2400}}, policy="money")
    route, approval = f"reviews/{refund['classification_id']}/decision/", {"action": "approve", "revision": 1}
    fields = approval | {"note": "The order was returned", "confirm": True}
    api.post(route, json=fields, headers={"Authorization": f"Bearer {token}"}).raise_for_status()
    api.post("ambiguity/", json={"message": "Sort them by date"})
    api.post("uncompletable-tasks/", json={"task_id": "t-1", "failure_reason": "The job timed out"})
    use_sessions(server, api)
    return api


def record(folder):
    with tempfile.TemporaryDirectory() as home, Server(home) as server:
        api = use(server)
        results = api.get("classifications/").json()["results"]
        server.stop()
        expected = {
            "audit_keys": ",".join((server.home / "audit.keys").read_text().split()),
            "head": server.run("verify_audit").stdout.split()[-1],
            "api_key": api.headers["Authorization"].removeprefix("Bearer "),
            "undelivered": sum(d["queue"] == "decomposition" for result in results for d in result["delivery"]),
            "results": results,
        }
        dump = "\n".join(sqlite3.connect(server.home / "sluice.sqlite3").iterdump())
    folder.mkdir()
    (folder / "dump.sql").write_text(re.sub(r'(?m)^INSERT INTO "django_q_ormq".*\n', "", dump) + "\n")
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    record(Path(__file__).with_name(sys.argv[1]))
