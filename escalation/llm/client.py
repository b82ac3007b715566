"""One chat completion from any OpenAI-compatible server, metered and bounded in time."""

import json
import logging
import random
import re
import time
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from pydantic import ValidationError

from classification.common import network
from classification.engine.terms import Json
from classification.models import Classification
from escalation.llm import meter
from escalation.llm.meter import LlmError
from escalation.llm.replies import Bill, ChatReply, Completion
from escalation.models import LlmCall

logger = logging.getLogger(__name__)

MOST_REPLY_TOKENS = 800
BYTES_PER_TOKEN = 3
PAUSE_SECONDS = 0.5
ATTEMPTS = {"UNAVAILABLE": 3, "SERVER_ERROR": 3, "RATE_LIMITED": 5}
"""How many attempts each temporary failure gets. Any other failure gets one."""

# How Azure, OpenAI and OpenRouter say that a filter refused the prompt. A prompt quoted in an error has its quotation
# marks escaped, and so does not match.
_FILTERED = re.compile(r'"code":\s*"(content_filter|content_policy_violation|invalid_prompt)"|"flagged_input":')


@dataclass(frozen=True)
class Dialect:
    """The options that a model accepts. They are learned from its errors, since gateways rename models."""

    cap_name: str = "max_tokens"
    takes_temperature: bool = True
    reasons: bool = False

    @property
    def cap(self) -> int:
        return MOST_REPLY_TOKENS + settings.LLM_REASONING_TOKENS * self.reasons

    def options(self) -> Json:
        temperature = {"temperature": 0} if self.takes_temperature else {}
        effort = {"reasoning_effort": settings.LLM_REASONING_EFFORT} if settings.LLM_REASONING_EFFORT else {}
        return {self.cap_name: self.cap, **temperature, **effort}

    def after(self, complaint: str) -> "Dialect":
        """Return the dialect to try next, given the text of a 400 or 422 reply."""
        return replace(
            self,
            cap_name="max_completion_tokens" if "max_completion_tokens" in complaint else self.cap_name,
            takes_temperature=self.takes_temperature and "temperature" not in complaint,
        )


class _Failure(LlmError):
    def __init__(self, code: str, response: httpx.Response | None = None) -> None:
        super().__init__(code)
        self.complaint = (
            response.text if response and code == "BAD_REQUEST" and response.status_code in (400, 422) else None
        )
        self.retry_after = network.retry_after(response) if response else 0


_dialects: dict[tuple[str, str], Dialect] = {}


def is_configured() -> bool:
    return bool(settings.LLM_BASE_URL)


def estimate(content: object) -> int:
    """Estimate the number of tokens in something that can be written as JSON."""
    return len(_encoded(content)) // BYTES_PER_TOKEN


def complete(
    messages: list[Json],
    *,
    purpose: LlmCall.Purpose,
    deadline: float,
    about: Classification | None = None,
    **options: Any,
) -> ChatReply:
    """Get one chat completion, with retries. Raises LlmError if there is none by `deadline` (monotonic clock)."""
    model = settings.LLM_BASE_URL, settings.LLM_MODEL
    dialect, failures = _dialects.get(model, Dialect()), 0
    while True:
        request = {"model": settings.LLM_MODEL, "messages": messages, **dialect.options(), **options}
        call = _reserve(estimate(request) + dialect.cap, purpose, about, deadline)
        try:
            reply = _attempt(call, request, seconds=min(settings.LLM_TIMEOUT, deadline - time.monotonic()))
        except _Failure as failure:
            if failure.complaint is None:
                failures += 1
                _back_off(failure, failures, deadline)
            elif dialect.after(failure.complaint) != dialect:
                dialect = dialect.after(failure.complaint)
            # Servers that lack structured output have no common way of saying so.
            elif not options.pop("response_format", None):
                raise
            continue
        if dialect.reasons or not _was_spent_on_reasoning(reply):
            _dialects[model] = dialect
            return reply
        dialect = replace(dialect, reasons=True)


def _was_spent_on_reasoning(reply: ChatReply) -> bool:
    """Tell whether hidden reasoning used up the reply's tokens: it hit the cap with little to show."""
    seen = [reply.text, *(call.function.arguments for call in reply.tool_calls)]
    return reply.is_cut_off and estimate(seen) < MOST_REPLY_TOKENS


def _reserve(tokens: int, purpose: LlmCall.Purpose, about: Classification | None, deadline: float) -> LlmCall:
    """Reserve tokens, waiting until the deadline while the meter is busy or paused."""
    while time.monotonic() < deadline:
        try:
            return meter.reserve(tokens, purpose=purpose, about=about)
        except LlmError as error:
            if str(error) != "BUSY":
                raise
        if (paused := meter.seconds_paused()) and time.monotonic() + paused >= deadline:
            raise LlmError("RATE_LIMITED")
        time.sleep(paused or PAUSE_SECONDS)
    raise LlmError("TIMEOUT")


def _back_off(failure: _Failure, failures: int, deadline: float) -> None:
    """Wait for the next attempt, or raise where there is to be none."""
    code = str(failure)
    pause = max(failure.retry_after, PAUSE_SECONDS * 2**failures * random.uniform(0.75, 1))
    if code == "RATE_LIMITED":
        # The limit is the account's, so every worker waits.
        meter.pause(pause)
    if failures >= ATTEMPTS.get(code, 1) or time.monotonic() + pause >= deadline:
        raise failure
    if code != "RATE_LIMITED":
        time.sleep(pause)


def _attempt(call: LlmCall, request: Json, *, seconds: float) -> ChatReply:
    """Send the request once, and settle the call whatever comes of it."""
    try:
        response = _post(request, seconds)
    except network.TimedOut:
        # The server may well have done the work, so the reservation stands as its cost.
        meter.settle(call, status="TIMEOUT", tokens=call.tokens, is_estimate=True)
        raise _Failure("TIMEOUT") from None
    except network.NetworkError as error:
        meter.settle(call, status=str(error).partition(":")[0], tokens=0)
        logger.warning("The LLM could not be reached: %s", error)
        raise _Failure("UNAVAILABLE") from None
    if not response.is_success:
        meter.settle(call, status=f"HTTP {response.status_code}", tokens=0)
        # Servers quote the prompt in their errors, so the message stays out of the log.
        logger.warning("The LLM answered HTTP %s: %s", response.status_code, code := _code_of(response))
        raise _Failure(code, response)

    try:
        reported = Bill.model_validate_json(response.content).usage.tokens
    except ValidationError:
        reported = 0
    tokens = reported or estimate(request) + len(response.content) // BYTES_PER_TOKEN
    try:
        reply = Completion.model_validate_json(response.content).choices[0]
    except ValidationError:
        meter.settle(call, status="UNREADABLE", tokens=tokens, is_estimate=not reported)
        raise _Failure("UNREADABLE") from None
    output = reply.text[:5000] if call.classification else ""
    meter.settle(call, status="OK", tokens=tokens, is_estimate=not reported, output=output)
    return reply


def _post(request: Json, seconds: float) -> httpx.Response:
    base = urlsplit(settings.LLM_BASE_URL)
    # Azure's portal shows the whole address, with its query, and that is what people paste.
    url = base._replace(path=base.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions").geturl()
    is_azure, key = "api-version=" in base.query, settings.LLM_API_KEY or "none"
    headers = {"api-key": key} if is_azure else {"authorization": f"Bearer {key}"}
    headers["content-type"] = "application/json"
    # On a redirect to another host, httpx drops only the standard header.
    return network.call(
        url,
        lambda client: client.post(url, content=_encoded(request), headers=headers, follow_redirects=not is_azure),
        seconds=seconds,
    )


def _code_of(response: httpx.Response) -> str:
    if response.status_code in (400, 403, 422) and _FILTERED.search(response.text):
        return "REFUSED"
    match response.status_code:
        case 401 | 403:
            return "KEY_REFUSED"
        case 404:
            return "NO_SUCH_MODEL"
        case status if status == 402 or (status == 429 and "insufficient_quota" in response.text):
            return "OUT_OF_CREDIT"
        case 429:
            return "RATE_LIMITED"
        case status if status == 408 or status >= 500:
            return "SERVER_ERROR"
    return "BAD_REQUEST"


def _encoded(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False).encode(errors="replace")
