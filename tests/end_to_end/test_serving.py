"""What only a real server shows: HTTP as clients send it, several processes, and their supervision."""

import os
import re
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.policies import SHOP
from tests.support.requests import RISKY, ROUTINE
from tests.support.server import eventually, processes


@pytest.fixture(scope="module")
def upstream(running):
    return running.api()


def test_the_first_run_prints_a_line_that_produces_a_hold_and_keeps_its_secrets_private(running):
    line = re.search(r"curl .*", running.output)[0]
    assert b'"state_transition":"ESCALATED"' in subprocess.run(line, shell=True, capture_output=True, check=True).stdout
    assert {(running.home / name).stat().st_mode & 0o777 for name in ("secret.key", "audit.keys")} == {0o600}


def test_a_chunked_body_is_read_and_held_to_the_limit(upstream):
    assert upstream.post("classifications", content=iter([b'{"text": "', ROUTINE.encode(), b'"}'])).status_code == 201
    response = upstream.post("classifications/", content=iter([b" " * 100_000] * 11))
    assert (response.status_code, response.json()["error_type"]) == (413, "BODY_TOO_LARGE")


def test_even_broken_http_is_answered_in_json(running):
    with socket.create_connection(("127.0.0.1", running.port)) as connection:
        connection.sendall(b"GET /api/v1/classifications/ HTTP/1.1\r\nno colon\r\n\r\n")
        assert b'"error_type": "BAD_HTTP"' in connection.recv(4096)


def test_waiting_callers_do_not_starve_submissions(running, upstream):
    held = f"classifications/{upstream.post('classifications/', json={'text': RISKY}).json()['classification_id']}/"
    callers = httpx.Client(
        base_url=upstream.base_url, headers=upstream.headers, timeout=60, limits=httpx.Limits(max_connections=None)
    )
    with ThreadPoolExecutor(40) as pool:
        waiting = [pool.submit(callers.get, held, params={"wait": 30}) for _ in range(40)]
        assert next(as_completed(waiting)).result().json()["outcome"] is None
        assert upstream.post("classifications/", json={"text": ROUTINE}).status_code == 201
        upstream.post(f"{held}cancel/")
    assert any(call.result().json()["outcome"] for call in waiting)


def test_metrics_need_a_key_and_add_up_across_processes(running, upstream):
    scraper = running.api("prometheus", "--scope", "metrics")

    def verdicts():
        families = text_string_to_metric_families(scraper.get(f"{running.url}/metrics").text)
        return sum(s.value for family in families for s in family.samples if s.name == "sluice_verdicts_total")

    def submit_on_a_new_connection(_):
        httpx.post(upstream.base_url.join("classifications/"), headers=upstream.headers, json={"text": ROUTINE})

    before = verdicts()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(submit_on_a_new_connection, range(20)))
    assert verdicts() == before + 20
    assert httpx.get(f"{running.url}/metrics").status_code == 401


def test_running_workers_pick_up_a_new_policy(running, upstream, tmp_path):
    def category():
        return upstream.post("classifications/", json={"text": "Where is my parcel?", "policy": "shop"}).json()

    for prefix in ("", "new_"):
        (tmp_path / "shop.tsv").write_text("text\tcategory\n" + "".join(f"{e.text}\t{prefix}{e.label}\n" for e in SHOP))
        running.run("load_policy", "shop", "--examples", tmp_path / "shop.tsv")
        assert {category()["primary_category"] for _ in range(6)} == {f"{prefix}delivery"}


def test_the_workers_expire_a_hold(upstream):
    body = {"text": RISKY, "expires_at": "2001-01-01T00:00:00Z"}
    assert upstream.post("classifications/?wait=30", json=body).json()["outcome"]["reason"] == "REVIEW_EXPIRED"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_serve(sluice, ending):
    family = sluice.start().family()
    assert len(family) > 5
    with httpx.Client() as idle:
        idle.get(f"{sluice.url}/healthz")
        os.kill(sluice.process.pid, ending)
        assert sluice.process.wait(30) == (0 if ending == signal.SIGINT else -ending)
    assert "Forcing close" not in sluice.output
    eventually(lambda: family.isdisjoint(pid for pid, *_ in processes()), what="the end of every child")
    assert "Traceback" not in sluice.output


def test_health_reports_absent_workers_and_an_absent_encoder(sluice):
    sluice.env["SLUICE_ENCODER"] = "off"
    sluice.start("--only", "web", health="/healthz?skip=workers")
    response = httpx.get(f"{sluice.url}/healthz")
    assert (response.status_code, response.json()["workers"], response.json()["encoder"]) == (
        503,
        "down",
        "unavailable",
    )
    assert "SLUICE_ENCODER is off" in sluice.output


def test_a_web_machine_deletes_its_own_old_logs_and_unused_models(sluice, tmp_path):
    sluice.env |= {"SLUICE_ENCODER": "off", "SLUICE_CACHE": str(tmp_path / "cache")}
    old = [sluice.home / "logs/info-2020-01-01.jsonl", tmp_path / "cache/models/model-of-erased-text.npz"]
    for path in old:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        os.utime(path, (0, 0))
    sluice.start("--only", "web", health="/healthz?skip=workers")
    eventually(lambda: not any(path.exists() for path in old))
    assert list(tmp_path.glob("cache/models/*.npz"))


def test_the_demo_has_a_data_folder_of_its_own(sluice):
    sluice.start("--demo")
    assert int(re.search(r"Submitted (\d+) demo requests", sluice.output)[1]) > 24
    assert [path.parent.name for path in sluice.home.rglob("*.sqlite3")] == ["demo"]


def test_a_missing_or_wrong_audit_key_stops_start_up(sluice):
    sluice.run("create_api_key", "upstream")
    (sluice.home / "audit.keys").unlink()
    missing = sluice.run("serve", "--port", "0", check=False, timeout=60)
    assert not (sluice.home / "audit.keys").exists()
    sluice.env["SLUICE_AUDIT_KEYS"] = "a" * 64
    wrong = sluice.run("serve", "--port", "0", check=False, timeout=60)
    for refused in (missing, wrong):
        assert (refused.returncode, "Traceback" in refused.stderr) == (1, False)
        assert "audit" in refused.stderr


def test_classify_prints_to_a_terminal_that_knows_only_ascii(sluice):
    sluice.env["PYTHONIOENCODING"] = "ascii"
    assert "caf\\xe9" in sluice.run("classify", "Rename the café folder to drinks").stdout


@pytest.mark.parametrize(
    "sent",
    [
        "",
        "GET /healthz HTTP/1.1\r\nHo",
        "POST /api/v1/ambiguity/ HTTP/1.1\r\nHost: localhost\r\nAuthorization: {key}\r\nContent-Length: 9\r\n\r\n[",
    ],
    ids=["nothing", "half a head", "half a body"],
)
def test_half_open_connections_keep_nobody_waiting(running, upstream, sent):
    with ExitStack() as stalled:
        for _ in range(200):
            connection = stalled.enter_context(socket.create_connection(("127.0.0.1", running.port)))
            connection.sendall(sent.format(key=upstream.headers["Authorization"]).encode())
        assert upstream.post("classifications/", json={"text": ROUTINE}, timeout=20).status_code == 201


def test_a_body_over_the_limit_is_refused_whether_or_not_it_is_all_sent(running, upstream):
    assert upstream.post("classifications/", content=b" " * 20_000_000).status_code == 413
    head = f"Host: localhost\r\nAuthorization: {upstream.headers['Authorization']}\r\nContent-Length: 9999999999"
    with socket.create_connection(("127.0.0.1", running.port), timeout=20) as connection:
        connection.sendall(f"POST /api/v1/classifications/ HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert connection.recv(4096).startswith(b"HTTP/1.1 413")
