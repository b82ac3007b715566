"""Sluice as an operator gets it: from a wheel, behind TLS, and with data that an earlier release stored."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile

import httpx
import pytest

from classification.policies import model_files
from tests.support.requests import CRITICAL, FOREIGN, RISKY, ROUTINE, TWO_JOBS, VAGUE
from tests.support.server import ROOT, Server, new_database

RELEASES = sorted(path.parent for path in ROOT.glob("tests/releases/*/dump.sql"))


def test_the_wheel_serves_the_console_from_any_folder(sluice, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("tests")]
    subprocess.run([*pip, "install", "--no-deps", "--target", tmp_path / "site", wheel], check=True)
    sluice.program = [tmp_path / "site/bin/sluice"]
    sluice.env["PYTHONPATH"] = str(tmp_path / "site")
    sluice.start()
    assert "Sign in" in httpx.get(f"{sluice.url}/review/", follow_redirects=True).text
    assert httpx.get(f"{sluice.url}/static/review/console.css").status_code == 200
    assert sluice.api().post("classifications/", json={"text": RISKY}).json()["risk_level"] == "HIGH"


def test_separate_processes_give_the_same_verdicts(tmp_path):
    """Each has its own order of sets, and the second fits its models anew."""
    rows = [{"text": text} for text in (ROUTINE, TWO_JOBS, CRITICAL, VAGUE, FOREIGN, RISKY)]
    rows.append({"tool_call": {"name": "Bash", "arguments": {"command": "rm -rf data build && git push -f"}}})
    (tmp_path / "requests.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def verdicts(seed, **env):
        server = Server(tmp_path / seed, PYTHONHASHSEED=seed, **env)
        printed = server.run("classify", "--json", "--file", tmp_path / "requests.jsonl").stdout
        return re.sub(r'"(\w*ms|\w+_id|\w+_timestamp|\w+_at)": [^,}]+', "", printed).splitlines()

    first = verdicts("1")
    assert len(first) == len(rows)
    assert first == verdicts(
        "2", SLUICE_CACHE=str(tmp_path / "cache"), SLUICE_ENCODER=str(model_files.encoder_folder())
    )


def test_no_request_is_charged_for_loading_the_sql_parser(tmp_path):
    code = "import sys; from classification.policies.active_policies import *; engine_for(); print(sorted(sys.modules))"
    server = Server(tmp_path)
    server.run("migrate")
    assert "'sqlglot'" in server.run("shell", "--command", code).stdout


def test_the_deployment_check_is_clean_behind_tls(tmp_path):
    server = Server(tmp_path, SLUICE_URL="https://sluice.example.com")
    assert "no issues" in server.run("check", "--deploy", "--fail-level", "WARNING").stdout


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_what_a_release_stored_opens_whole_and_its_trail_verifies(release, tmp_path):
    expected = json.loads((release / "expected.json").read_text())
    with sqlite3.connect(tmp_path / "sluice.sqlite3") as database:
        database.executescript((release / "dump.sql").read_text())
    # Retention must not depend on how old the dump is.
    forever = {"SLUICE_TEXT_RETENTION_DAYS": "36500", "SLUICE_AUDIT_RETENTION_DAYS": "36500"}
    with Server(tmp_path, SLUICE_AUDIT_KEYS=expected["audit_keys"], **forever) as server:
        server.start("--only", "web", health="/healthz?skip=workers")
        server.run("verify_audit", "--head", expected["head"])
        api = httpx.Client(base_url=f"{server.url}/api/v1/", headers={"Authorization": f"Bearer {expected['api_key']}"})
        for stored in expected["results"]:
            # A later release may add fields.
            assert stored.items() <= api.get(f"classifications/{stored['classification_id']}/").json().items()
        assert len(api.post("queues/decomposition/pull/").json()["messages"]) == expected["undelivered"]
        routed = api.post("classifications/", json={"text": "Where is my parcel?", "policy": "shop"}).json()
        assert routed["primary_category"] == "delivery"


def test_checking_an_installation_file_migrates_no_database_of_an_earlier_release(tmp_path):
    release = ROOT / "tests/releases/1.1.0"
    database = sqlite3.connect(tmp_path / "sluice.sqlite3")
    database.executescript((release / "dump.sql").read_text())
    before = list(database.iterdump())
    (file := tmp_path / "sluice.yaml").write_text("teams: {platform: {}}")
    server = Server(tmp_path, SLUICE_AUDIT_KEYS=json.loads((release / "expected.json").read_text())["audit_keys"])
    refused = server.run("apply", file, "--check", check=False)
    assert (refused.returncode, "earlier release" in refused.stderr) == (2, True)
    assert list(database.iterdump()) == before
    assert Server(tmp_path / "new").run("apply", file, "--check", check=False).returncode == 1


def test_a_backup_taken_while_serving_restores_with_its_trail(sluice, tmp_path):
    api = sluice.start().api()
    held = api.post("classifications/", json={"text": RISKY}).json()
    head = sluice.run("verify_audit").stdout.split()[-1]
    with new_database() as url, Server(tmp_path, url) as restored:
        if url:
            dump = tmp_path / "sluice.dump"
            subprocess.run(["pg_dump", "--format", "custom", "--file", dump, sluice.env["DATABASE_URL"]], check=True)
            subprocess.run(["pg_restore", "--no-owner", "--dbname", url, dump], check=True)
        else:
            sqlite3.connect(sluice.home / "sluice.sqlite3").backup(sqlite3.connect(tmp_path / "sluice.sqlite3"))
        sluice.stop()
        shutil.copy(sluice.home / "audit.keys", tmp_path)
        restored.run("verify_audit", "--head", head)
        address = f"{restored.start().url}/api/v1/classifications/{held['classification_id']}/"
        assert api.get(address).json() == held
