"""Settings for real networks. Those are read once, so most of these tests start a process."""

import ssl

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.test import Client
from django.urls import reverse

from tests.support.server import PASSWORD, Server, free_port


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
