"""One HTTP attempt, as a Standard Webhook. Touches no database, so it may run on any thread."""

import json
import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

import httpx
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from standardwebhooks import Webhook

from classification.handoff.payloads import payload
from classification.models import Destination, Message
from classification.outcomes import timestamp

TIMEOUT_SECONDS = 10
LONGEST_RETRY_AFTER = timedelta(hours=1)
LONGEST_REPLY_READ = 4096


@dataclass(frozen=True)
class Reply:
    started_at: datetime
    ms: float
    succeeded: bool
    detail: str
    retry_after: timedelta = timedelta()


def send(message: Message, destination: Destination) -> Reply:
    started_at, clock = timezone.now(), time.perf_counter()
    body = json.dumps({"type": message.type, "timestamp": timestamp(message.created_at), "data": payload(message)})
    headers = {
        "content-type": "application/json",
        "webhook-id": str(message.id),
        "webhook-timestamp": str(int(started_at.timestamp())),
        "webhook-signature": Webhook(destination.secret).sign(str(message.id), started_at, body),
    }
    try:
        with http_client().stream("POST", destination.url, content=body, headers=headers) as response:
            # Only the status matters. Reading a short body keeps the connection open for the next message.
            if int(response.headers.get("content-length", LONGEST_REPLY_READ)) < LONGEST_REPLY_READ:
                response.read()
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        return Reply(started_at, _ms_since(clock), False, f"{type(error).__name__}: {error}"[:300])
    return Reply(
        started_at,
        _ms_since(clock),
        response.is_success,
        f"HTTP {response.status_code}",
        _retry_after(response.headers.get("retry-after", "")),
    )


@cache
def http_client() -> httpx.Client:
    return httpx.Client(timeout=TIMEOUT_SECONDS, follow_redirects=False, headers={"user-agent": "Sluice"})


def _ms_since(clock: float) -> float:
    return round((time.perf_counter() - clock) * 1000, 2)


def _retry_after(header: str) -> timedelta:
    """The header holds either seconds or an HTTP date."""
    seconds = float(header) if header.isdecimal() else (parse_http_date_safe(header) or 0) - time.time()
    return timedelta(seconds=min(max(seconds, 0), LONGEST_RETRY_AFTER.total_seconds()))
