"""One chat completion from any OpenAI-compatible server, metered and bounded in time."""

import json
import logging
import time
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from django.conf import settings
from pydantic import BaseModel, Field, ValidationError

from classification.engine.admission import UNSTORABLE
from classification.engine.terms import Json
from classification.models import Classification
from escalation.llm import meter
from escalation.llm.meter import LlmError
from escalation.models import LlmCall

if TYPE_CHECKING:
    import openai

logger = logging.getLogger(__name__)

MOST_REPLY_TOKENS = 800
BYTES_PER_TOKEN = 3
ATTEMPTS = 3
PAUSE_SECONDS = 0.5


class Function(BaseModel):
    name: str
    arguments: str | Json = ""


class ToolCall(BaseModel):
    id: str = "call"
    function: Function


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[ToolCall] | None = None


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class Usage(BaseModel):
    total_tokens: int | None = Field(None, ge=0, lt=2**31)


class Completion(BaseModel):
    """The SDK builds its reply objects without checking them, so the parts that Sluice reads are checked here."""

    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None


@dataclass(frozen=True)
class Reply:
    text: str
    tool_calls: list[ToolCall]
    is_cut_off: bool
    is_refusal: bool


def is_configured() -> bool:
    return bool(settings.LLM_BASE_URL)


def estimate(content: object) -> int:
    return len(json.dumps(content, ensure_ascii=False).encode(errors="replace")) // BYTES_PER_TOKEN


def complete(
    messages: list[Json],
    *,
    purpose: LlmCall.Purpose,
    deadline: float,
    about: Classification | None = None,
    **options: Any,
) -> Reply:
    """`deadline` is on the monotonic clock. Raises LlmError when there is no reply to be had by then."""
    import openai  # Slow to import, and most installations never need it.

    request = {"messages": messages, "temperature": 0, "max_tokens": MOST_REPLY_TOKENS, **options}
    failures = 0
    while True:
        call = _reserve(estimate(request) + MOST_REPLY_TOKENS, purpose, about, deadline)
        try:
            timeout = min(settings.LLM_TIMEOUT, deadline - time.monotonic())
            response = _sdk(settings.LLM_BASE_URL, settings.LLM_API_KEY).chat.completions.with_raw_response.create(
                model=settings.LLM_MODEL, timeout=timeout, **request
            )
            return _settled(call, Completion.model_validate_json(response.content))
        except openai.APITimeoutError:
            # The server may well have done the work, so the reservation stands as its cost.
            meter.settle(call, status="TIMEOUT", tokens=call.tokens, is_estimate=True)
            raise LlmError("TIMEOUT") from None
        except (openai.OpenAIError, ValidationError) as error:
            status = getattr(error, "status_code", None)
            meter.settle(call, status=f"HTTP {status}" if status else type(error).__name__, tokens=0)
            # Servers quote the prompt in their errors, so the message stays out of the log.
            logger.warning("The LLM call failed: %s %s", type(error).__name__, status or "")
            failures += 1
            if status in (400, 422) and _simplify(request, str(error)):
                continue
            pause = _pause(error)
            if pause is None or failures >= ATTEMPTS or time.monotonic() + pause >= deadline:
                raise LlmError("UNAVAILABLE") from None
            time.sleep(pause)


def _reserve(tokens: int, purpose: LlmCall.Purpose, about: Classification | None, deadline: float) -> LlmCall:
    while time.monotonic() < deadline:
        try:
            return meter.reserve(tokens, purpose=purpose, about=about)
        except LlmError as error:
            if str(error) != "BUSY":
                raise
            time.sleep(PAUSE_SECONDS)
    raise LlmError("TIMEOUT")


def _settled(call: LlmCall, completion: Completion) -> Reply:
    choice = completion.choices[0]
    message = choice.message
    text = UNSTORABLE.sub("\ufffd", message.content or message.refusal or "")
    reported = completion.usage and completion.usage.total_tokens
    tokens = reported or call.tokens - MOST_REPLY_TOKENS + estimate(message.model_dump())
    meter.settle(
        call, status="OK", tokens=tokens, is_estimate=not reported, output=text[:5000] if call.classification else ""
    )
    is_refusal = bool(message.refusal) or choice.finish_reason == "content_filter"
    return Reply(text, message.tool_calls or [], choice.finish_reason == "length", is_refusal)


def _simplify(request: Json, complaint: str) -> bool:
    """Drop or rename what this server may not know. False when nothing is left to try."""
    if "max_completion_tokens" in complaint and "max_tokens" in request:
        request["max_completion_tokens"] = request.pop("max_tokens")
        return True
    return request.pop("response_format", None) is not None


def _pause(error: Exception) -> float | None:
    """How long to wait before trying again, or None where that would not help."""
    import openai

    if isinstance(error, openai.RateLimitError):
        asked = error.response.headers.get("retry-after", "")
        return float(asked) if asked.isdecimal() else PAUSE_SECONDS
    return PAUSE_SECONDS if isinstance(error, openai.InternalServerError | openai.APIConnectionError) else None


@cache
def _sdk(base_url: str, api_key: str) -> "openai.OpenAI":
    import openai

    # The SDK's own retries would be calls that the meter never sees. With no key given it would send OPENAI_API_KEY.
    return openai.OpenAI(base_url=base_url, api_key=api_key or "none", max_retries=0)
