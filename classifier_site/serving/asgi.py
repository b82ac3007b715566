"""Django behind an event loop. A request gets a thread only once all of it has arrived, so a stalled one takes none."""

import asyncio
import contextlib
import json
from typing import Any

from django.conf import settings

from classification.common import tracing
from classification.common.errors import Refusal
from classifier_site.serving import threads

BODY_SECONDS = 60
REFUSAL_SECONDS = 2


async def application(scope: Any, receive: Any, send: Any) -> None:
    declared = int(dict(scope["headers"]).get(b"content-length", 0))
    if (body := await _whole_body(receive, declared)) is None:
        refusal = Refusal("REQUEST_TIMEOUT", f"The body did not arrive within {BODY_SECONDS} s.")
        id = tracing.from_headers(dict(scope["headers"]).get(b"x-request-id", b"").decode("latin-1")).request_id
        headers = [(b"content-type", b"application/json"), (b"connection", b"close"), (b"x-request-id", id.encode())]
        await send({"type": "http.response.start", "status": 408, "headers": headers})
        await send({"type": "http.response.body", "body": json.dumps(refusal.as_json()).encode()})
        return

    # WSGI spells `-` as `_`, so a caller's own `X_Forwarded_For` would pass for the proxy's header.
    headers = [(name, value) for name, value in scope["headers"] if b"_" not in name and name != b"content-length"]
    # Django reads only Content-Length bytes, and a chunked body comes without that header.
    headers.append((b"content-length", str(max(declared, len(body))).encode()))
    await threads.respond(scope | {"headers": headers}, body, send)


async def _whole_body(receive: Any, declared: int) -> bytes | None:
    """Read the body, or give None if it stalls. Of one over the limit, keep just enough for Django to refuse it."""
    body, limit = bytearray(), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    # Most clients send everything before they read, and would miss a refusal if the connection closed at once.
    refuse_at = asyncio.get_running_loop().time() + REFUSAL_SECONDS
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(REFUSAL_SECONDS if declared > limit else BODY_SECONDS) as timeout:
            while (event := await receive())["type"] == "http.request":
                body += event.get("body", b"")[: limit + 1 - len(body)]
                if not event.get("more_body"):
                    return bytes(body)
                if len(body) > limit:
                    timeout.reschedule(refuse_at)
    return bytes(body) if max(declared, len(body)) > limit else None
