"""URLs and IP addresses as operators and proxies write them."""

import contextlib
from ipaddress import ip_address, ip_network
from urllib.parse import SplitResult, urlsplit

LOOPBACK = ("127.0.0.0/8", "::1")


def parse_url(text: str, schemes: tuple[str, ...] = ("http", "https")) -> SplitResult:
    """Parse a URL, or raise ValueError with the cause. The error never quotes the URL, which may hold a password."""
    if " " in text or not text.isprintable():
        raise ValueError("it holds a space or a control character")
    try:
        url = urlsplit(text)
        host = (url.hostname or "").encode("idna")
    except ValueError:
        raise ValueError("its host is neither a name nor an address") from None
    if url.scheme not in schemes:
        raise ValueError(f"it must start with {' or '.join(f'{scheme}://' for scheme in schemes)}")
    if not host:
        raise ValueError("it names no host")
    with contextlib.suppress(ValueError):
        if url.port != 0:
            return url
    raise ValueError("its port must be a number from 1 to 65535")


def is_within(host: str, network: str) -> bool:
    """Tell whether an IP address is in a network such as 10.0.0.0/8. It is False if either is a name."""
    try:
        return ip_address(host) in ip_network(network, strict=False)
    except ValueError:
        return False


def is_loopback(host: str) -> bool:
    return host.rstrip(".").rpartition(".")[2] == "localhost" or any(is_within(host, block) for block in LOOPBACK)


def bracketed(host: str) -> str:
    """Put brackets round an IPv6 address, as a URL needs."""
    return f"[{host}]" if ":" in host else host


def ip_in(text: str) -> str | None:
    """The IP address alone, from any of `a.b.c.d`, `a.b.c.d:port`, `v6`, `[v6]` and `[v6]:port`."""
    for candidate in (text, text.rpartition(":")[0]):
        with contextlib.suppress(ValueError):
            return str(ip_address(candidate.strip().strip("[]").partition("%")[0]))
    return None
