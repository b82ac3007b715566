"""Outgoing HTTP calls: which authorities to trust, which proxy to use, and a time limit on the whole call."""

import asyncio
import re
import ssl
import threading
import time
from collections.abc import Awaitable, Callable
from functools import cache
from typing import TypeVar
from urllib.parse import SplitResult
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import httpx
from django.conf import settings
from django.utils.http import parse_http_date_safe

from classification.common.addresses import is_loopback, is_within, parse_url

PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")

T = TypeVar("T")


class NetworkError(Exception):
    """A call that got no reply. The message is the kind of failure, a colon and its details."""


class TimedOut(NetworkError):
    pass


def call(url: str, exchange: Callable[[httpx.AsyncClient], Awaitable[T]], *, seconds: float) -> T:
    """Run `exchange` with the client that suits `url`, and wait for it.

    It is asynchronous so that it can be cancelled. httpx's own timeouts start anew with each byte, and leave out DNS.
    """
    try:
        limited = asyncio.wait_for(exchange(_client(proxy_for(parse_url(url)))), seconds)
        return asyncio.run_coroutine_threadsafe(limited, _loop()).result()
    except TimeoutError:
        raise TimedOut(f"Timeout: no complete reply in {seconds:g} s") from None
    except Exception as error:  # The TLS and SOCKS libraries let errors of their own through httpx.
        raise NetworkError(f"{type(error).__name__}: {error}") from error


def retry_after(response: httpx.Response) -> float:
    """The seconds that a server asks to be left alone, or 0. The header holds either seconds or an HTTP date."""
    header = response.headers.get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return float(header)
    return max((parse_http_date_safe(header) or 0) - time.time(), 0)


def warm_up() -> None:
    """Load the certificates and start the event loop, which would take longer than a first delivery may."""
    _client(None)
    _loop()


@cache
def tls_context() -> ssl.SSLContext:
    """The TLS settings. They trust the public authorities (or SSL_CERT_FILE), the system's, and SLUICE_CA_FILE."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    if settings.CA_FILE:
        context.load_verify_locations(settings.CA_FILE)
    return context


def proxy_for(url: SplitResult) -> str | None:
    """Return the environment's proxy for a URL, or None. httpx would proxy loopback, and misread NO_PROXY ranges."""
    proxies, host = getproxies_environment(), url.hostname or ""
    exempt = [entry.strip().removeprefix("*.") for entry in proxies.get("no", "").split(",")]
    if (
        not (proxy := proxies.get(url.scheme) or proxies.get("all"))
        or is_loopback(host)
        or "*" in exempt
        or any(is_within(host, entry.strip("[]")) for entry in exempt)
        or proxy_bypass_environment(url.netloc.rpartition("@")[2], {"no": ",".join(exempt)})
    ):
        return None
    try:
        return parse_url(proxy if "://" in proxy else f"http://{proxy}", PROXY_SCHEMES).geturl()
    except ValueError as error:
        raise ValueError(f"the proxy set in the environment cannot be used: {error}") from None


@cache
def _client(proxy: str | None) -> httpx.AsyncClient:
    return httpx.AsyncClient(
        proxy=proxy and httpx.Proxy(proxy, ssl_context=tls_context() if proxy.startswith("https:") else None),
        verify=tls_context(),
        trust_env=False,
        timeout=None,
        headers={"user-agent": "Sluice"},
    )


_starting = threading.Lock()
_event_loop: asyncio.AbstractEventLoop | None = None


def _loop() -> asyncio.AbstractEventLoop:
    """Return the process's one event loop, which owns the open connections. It starts on first use, after any fork."""
    global _event_loop
    with _starting:
        if _event_loop is None:
            _event_loop = asyncio.new_event_loop()
            threading.Thread(target=_event_loop.run_forever, name="network", daemon=True).start()
    return _event_loop
