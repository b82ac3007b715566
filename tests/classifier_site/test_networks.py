"""Settings for real networks. Those are read once, so most of these tests start a process."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.test import Client
from django.urls import reverse

from classification.policies import model_files
from tests.conftest import missing
from tests.support.receiver import LocalServer
from tests.support.server import PASSWORD, Server, eventually, free_port


def run_in_sluice(home, code, **env):
    return Server(home, **env).run("shell", "--no-imports", "-c", code, check=False)


@pytest.mark.parametrize("scheme", ["smtps", "smtp+tls"])
def test_mail_is_sent_over_tls_under_an_internal_authority(tmp_path, scheme):
    authority, tls, inbox = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), []
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    class Inbox:
        async def handle_DATA(self, server, session, envelope):
            inbox.append((session.auth_data.password, envelope.rcpt_tos))
            return "250 OK"

    server = Controller(
        Inbox(),
        hostname="127.0.0.1",
        port=free_port(),
        authenticator=lambda *given: AuthResult(success=True, auth_data=given[-1]),
        **({"ssl_context": tls, "auth_require_tls": False} if scheme == "smtps" else {"tls_context": tls}),
    )
    server.start()
    try:
        sent = run_in_sluice(
            tmp_path,
            "from django.core.mail import send_mail; send_mail('Held', 'A request', None, ['kim@example.com'])",
            SLUICE_EMAIL_URL=f"{scheme}://sluice:p%40ss@127.0.0.1:{server.port}",
            SLUICE_CA_FILE=str(tmp_path / "ca.pem"),
        )
    finally:
        server.stop()
    assert inbox == [(b"p@ss", ["kim@example.com"])], sent.stderr


def test_ipv6_addresses_pass_the_host_check(tmp_path):
    code = """
from django.test import Client
for host in ("[fd00::7]:8000", "[fd00::8]", "probe", "[fd00::9]"):
    print(Client().get("/", headers={"Host": host}).status_code)
"""
    done = run_in_sluice(tmp_path, code, SLUICE_URL="http://[fd00::7]:8000", SLUICE_ALLOWED_HOSTS="fd00::8, probe")
    assert done.stdout.split() == ["302", "302", "302", "400"]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("SLUICE_URL", "http://[fd00::7", "its host is neither"),
        ("SLUICE_EMAIL_URL", "smtps://sluice:hunter2@mail:99999", "its port must be"),
        ("SLUICE_CA_FILE", __file__, "PEM certificates"),
    ],
    ids=["address", "mail", "authority"],
)
def test_a_setting_that_cannot_work_stops_start_up_with_its_cause(tmp_path, name, value, cause):
    refused = Server(tmp_path, **{name: value}).run("verify_audit", check=False)
    assert refused.stderr.startswith(f"Sluice cannot start: {name}")
    assert cause in refused.stderr
    assert "hunter2" not in refused.stderr


@pytest.mark.parametrize("forwarded", ["192.0.2.7:{port}", "10.0.0.1, [2001:db8::7]:{port}", "_hidden{port}"])
def test_the_lockout_holds_whatever_port_the_proxy_reports(settings, reviewer, forwarded):
    def sign_in(password, port):
        form, headers = {"username": "reviewer", "password": password}, {"X-Forwarded-For": forwarded.format(port=port)}
        return Client().post(reverse(settings.LOGIN_URL), form, headers=headers).status_code

    settings.BEHIND_TLS_PROXY = True
    assert [sign_in("wrong", port) for port in range(50_000, 50_005)] == [200] * 4 + [429]
    assert sign_in(PASSWORD, 50_005) == 429


@pytest.fixture
def pooled(sluice, tmp_path):
    """On PostgreSQL, behind a PgBouncer that keeps nothing of a session from one transaction to the next."""
    if not (direct := urlsplit(sluice.env["DATABASE_URL"])).scheme:
        yield sluice
        return
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin") or missing("PgBouncer")
    port, login = free_port(), f"user={direct.username}" + (f" password={direct.password}" if direct.password else "")
    (tmp_path / "pgbouncer.ini").write_text(f"""
[databases]
* = host={direct.hostname} port={direct.port or 5432} {login}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_reset_query_always = 1
""")

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    as_user = ["-u", "nobody"] if os.getuid() == 0 else []
    with subprocess.Popen([program, "-q", *as_user, tmp_path / "pgbouncer.ini"]) as pgbouncer:
        try:
            eventually(listens)
            sluice.env["DATABASE_URL"] = direct._replace(netloc=f"{direct.username}@127.0.0.1:{port}").geturl()
            yield sluice
        finally:
            pgbouncer.terminate()


def test_two_first_starts_migrate_once_and_the_trail_is_read_whole_even_through_pgbouncer(pooled):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda client: pooled.run("create_api_key", client, timeout=200), ["one", "two"]))
    pooled.run("verify_audit")
    assert pooled.run("export_audit").stdout.count('"KEY_CHANGED"') == 2


def test_a_user_with_no_name_and_no_home_folder_needs_only_a_data_folder(tmp_path):
    nameless = "import pwd; pwd.getpwuid = {}.__getitem__; from classifier_site.cli import main; main()"
    sluice = Server(tmp_path, program=[sys.executable, "-c", nameless])
    for name in ("HOME", "USER", "LOGNAME", "LNAME", "USERNAME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "SLUICE_CACHE"):
        sluice.env.pop(name, None)
    assert json.loads(sluice.run("export_audit").stdout)["actor"] == f"command:{os.getuid()}"
    del sluice.env["SLUICE_HOME"]
    assert "Set SLUICE_HOME" in sluice.run("export_audit", check=False).stderr


def test_an_absent_hub_is_asked_only_once(settings, tmp_path, monkeypatch, caplog):
    class Hub(LocalServer):
        connections = 0

        def verify_request(self, *request):
            self.connections += 1
            return False

    settings.ENCODER, settings.CACHE_FOLDER = "", tmp_path
    with Hub() as hub:
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", hub.url + "/{filename}")
        model_files.download_encoder()
    assert hub.connections == 1
    assert "Could not download" in caplog.text
