"""The ids by which a caller finds its request in logs and hand-offs: `X-Request-ID` and W3C's `traceparent`."""

import logging
import re
import uuid
from contextvars import ContextVar
from typing import NamedTuple

# Visible ASCII is safe in a header and in a line of a log.
REQUEST_ID = re.compile(r"[!-~]{1,200}")
# https://www.w3.org/TR/trace-context/#traceparent-header. Only a version after 00 may have further fields.
TRACEPARENT = re.compile(
    r"(?:00|(?P<later_version>(?!00|ff)[0-9a-f]{2}))"
    r"-(?P<ids>(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16})-(?P<flags>[0-9a-f]{2})"
    r"(?(later_version)(?:-.*)?)"
)
SAMPLED = 0x01


class Ids(NamedTuple):
    request_id: str = ""
    traceparent: str | None = None
    is_generated: bool = False
    """Whether Sluice made the request id up, because the caller sent no usable one."""

    def sent(self) -> dict[str, str]:
        """Return the ids that came from the caller, by name."""
        ids = {"request_id": None if self.is_generated else self.request_id, "traceparent": self.traceparent}
        return {name: id for name, id in ids.items() if id}


current: ContextVar[Ids] = ContextVar("ids", default=Ids())  # noqa: B039 (it is immutable)
"""The ids of the HTTP request that is being handled."""


def from_headers(request_id: str = "", traceparent: str = "") -> Ids:
    """Read the two headers. An unusable request id is replaced, and an invalid `traceparent` is ignored."""
    is_usable = REQUEST_ID.fullmatch(request_id)
    return Ids(request_id if is_usable else str(uuid.uuid4()), _as_version_00(traceparent), is_generated=not is_usable)


def _as_version_00(traceparent: str) -> str | None:
    if not (found := TRACEPARENT.fullmatch(traceparent)):
        return None
    return f"00-{found['ids']}-{int(found['flags'], 16) & SAMPLED:02x}" if found["later_version"] else traceparent


class PlainFormatter(logging.Formatter):
    """Ends a record's message with the ids of the HTTP request that caused it, if one did."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        ids = " ".join(filter(None, (current.get().request_id, current.get().traceparent)))
        return super().formatMessage(record) + (f" [{ids}]" if ids else "")
