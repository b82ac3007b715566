import ssl
import threading

import pytest
import trustme

from classification.common import network
from classification.common.addresses import ip_in, parse_url
from tests.support.receiver import LocalServer, Receiver


@pytest.fixture(autouse=True)
def plain_network(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    yield
    forget_authorities()


def forget_authorities():
    network.tls_context.cache_clear()
    network._client.cache_clear()


def post(url, seconds=30):
    return network.call(url, lambda client: client.post(url, content=b"{}"), seconds=seconds)


def test_an_internal_authority_is_trusted_beside_the_public_ones_once_it_is_named(settings, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with Receiver(tls) as receiver:
        with pytest.raises(network.NetworkError, match="CERTIFICATE_VERIFY_FAILED"):
            post(receiver.url)
        public = len(network.tls_context().get_ca_certs())
        settings.CA_FILE = tmp_path / "ca.pem"
        authority.cert_pem.write_to_path(settings.CA_FILE)
        forget_authorities()
        assert post(receiver.url).status_code == 200
        assert len(network.tls_context().get_ca_certs()) == public + 1
        with pytest.raises(network.NetworkError, match="not valid for 'localhost'"):
            post(receiver.url.replace("127.0.0.1", "localhost"))


def test_a_reply_that_trickles_in_is_cut_off_and_its_connection_closed():
    hung_up = threading.Event()

    class Trickling(LocalServer):
        def respond(self, handler, received):
            try:
                handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                while not hung_up.wait(0.02):
                    handler.wfile.write(b"a")
            finally:
                hung_up.set()

    with Trickling() as server, pytest.raises(network.TimedOut):
        post(server.url, seconds=2)
    assert hung_up.wait(30)


def test_other_hosts_go_through_the_proxy_and_loopback_does_not(monkeypatch, receiver):
    with Receiver() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removeprefix("http://"))
        monkeypatch.setenv("NO_PROXY", "fd00::/8,[::1]")
        post("http://hooks.test/in")
        post(receiver.url)
        post(receiver.url.replace("127.0.0.1", "localhost"))
    assert ([received.path for received in proxy.received], len(receiver.received)) == (["http://hooks.test/in"], 2)


@pytest.mark.parametrize(
    ("no_proxy", "host", "is_direct"),
    [
        ("10.0.0.0/8", "10.1.2.3:8080", True),
        ("10.0.0.0/8", "192.0.2.1", False),
        ("a.test, fd00::/8", "[fd00::7]", True),
        ("[fd00::7]", "[fd00::7]:80", True),
        ("*.corp.test", "user:password@hooks.corp.test", True),
        (".corp.test", "hooks.corp.test:81", True),
        ("corp.test", "notcorp.test", False),
        ("hooks:81", "hooks:82", False),
        ("a.test,*", "hooks", True),
        ("a.test,", "hooks", False),
        ("", "[::1]:9", True),
    ],
)
def test_no_proxy_takes_domains_addresses_and_ranges(monkeypatch, no_proxy, host, is_direct):
    monkeypatch.setenv("ALL_PROXY", "socks5://proxy.test:1080")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert network.proxy_for(parse_url(f"https://{host}/")) == (None if is_direct else "socks5://proxy.test:1080")


def test_a_proxy_that_cannot_be_used_fails_only_the_calls_that_need_it(monkeypatch, receiver):
    monkeypatch.setenv("ALL_PROXY", "socks4://user:hunter2@127.0.0.1:1080")
    network.warm_up()
    assert post(receiver.url).status_code == 200
    with pytest.raises(network.NetworkError, match="the proxy set in the environment") as failure:
        post("http://hooks.test/")
    assert "hunter2" not in str(failure.value)


@pytest.mark.parametrize(
    ("text", "address"),
    [
        (" 192.0.2.7:51234", "192.0.2.7"),
        ("2001:DB8::7", "2001:db8::7"),
        (" [2001:db8::7]:443", "2001:db8::7"),
        ("[2001:db8::7]", "2001:db8::7"),
        ("fe80::1%eth0", "fe80::1"),
        ("unknown", None),
        ("", None),
    ],
)
def test_an_address_is_read_as_proxies_write_it(text, address):
    assert ip_in(text) == address
