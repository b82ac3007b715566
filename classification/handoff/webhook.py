"""Sending a message once, as a Standard Webhook. It touches no database, so it may run on any thread."""

import json
import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus

import httpx
from django.utils import timezone
from standardwebhooks import Webhook

from classification.common import network
from classification.handoff.payloads import payload
from classification.models import Destination, Message
from classification.rounds.outcomes import timestamp

# Standard Webhooks advises 15 to 30. The lease follows from it, and `serve` must wait longer than this to stop.
TIMEOUT_SECONDS = 15
LONGEST_RETRY_AFTER_SECONDS = 3600
LONGEST_REPLY_READ = 4096


@dataclass(frozen=True)
class Reply:
    started_at: datetime
    ms: float
    succeeded: bool
    detail: str
    retry_after: timedelta = timedelta()
    is_gone: bool = False


def send(message: Message, destination: Destination) -> Reply:
    """Sign the message and post it to the destination. A failure comes back as a Reply, and is not raised."""
    started_at, clock = timezone.now(), time.perf_counter()
    if destination.gone_at:
        return Reply(started_at, 0, False, "HTTP 410: not sent, since the receiver asked for no more", is_gone=True)
    body = json.dumps({"type": message.type, "timestamp": timestamp(message.created_at), "data": payload(message)})
    signatures = [Webhook(secret).sign(str(message.id), started_at, body) for secret in destination.signing_secrets()]
    ids = message.classification.trace_ids
    headers = {
        "content-type": "application/json",
        "webhook-id": str(message.id),
        "webhook-timestamp": str(int(started_at.timestamp())),
        "webhook-signature": " ".join(signatures),
        "x-request-id": ids.request_id,
        **({"traceparent": ids.traceparent} if ids.traceparent else {}),
    }

    async def post(client: httpx.AsyncClient) -> httpx.Response:
        async with client.stream("POST", destination.url, content=body, headers=headers) as response:
            # Only the status matters. Reading a short body keeps the connection open for the next message.
            if int(response.headers.get("content-length", LONGEST_REPLY_READ)) < LONGEST_REPLY_READ:
                await response.aread()
        return response

    try:
        response = network.call(destination.url, post, seconds=TIMEOUT_SECONDS)
    except network.NetworkError as error:
        return Reply(started_at, _ms_since(clock), False, str(error)[:300])
    return Reply(
        started_at,
        _ms_since(clock),
        response.is_success,
        f"HTTP {response.status_code}",
        retry_after=timedelta(seconds=min(network.retry_after(response), LONGEST_RETRY_AFTER_SECONDS)),
        is_gone=response.status_code == HTTPStatus.GONE,
    )


def _ms_since(clock: float) -> float:
    return round((time.perf_counter() - clock) * 1000, 2)
