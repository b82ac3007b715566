"""The template filters of the console's pages."""

import json
import re
from collections.abc import Iterable
from datetime import datetime

from django import template
from django.contrib.messages.storage.base import Message
from django.template.defaultfilters import stringfilter
from django.utils import timezone
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator

from classification.engine import terms
from classification.engine.terms import Json, Reason
from classification.rounds.events import kind_of
from review.display import dangers, hidden_text, marked_calls, timeline
from review.display.hold_reasons import SHORT_REASONS

register = template.Library()

PREVIEWED = 130

register.filter(stringfilter(hidden_text.revealed))
register.filter(marked_calls.visible)
register.filter(marked_calls.file_change)


@register.filter
def spoken(name: object) -> str:
    """A constant's name in words: CODE_REVIEW gives "Code review"."""
    if isinstance(name, str) and name in SHORT_REASONS:
        return SHORT_REASONS[Reason(name)]
    return "LLM" if name == "llm" else terms.spoken(str(name or "none")).capitalize()


@register.filter
def in_words(outcome: Json | None) -> str:
    """A round's outcome, such as "Denied" or "Withdrawn by the client"."""
    if outcome is None:
        return "Held"
    return timeline.ending(kind_of(outcome), outcome)


@register.filter
def preview(text: str) -> str:
    return Truncator(hidden_text.revealed(text[: 3 * PREVIEWED])).chars(PREVIEWED)


@register.filter
def danger_beyond(risk: Json | None, shown: str) -> str | None:
    """The gravest dangerous passage that is not in the text shown."""
    return next((quote for quote in dangers.quotes_in(risk) if not dangers.is_in(shown, quote)), None)


@register.filter
def as_written(value: object) -> str:
    """A string as it is, and any other value as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@register.filter
def with_code(sentence: str) -> SafeString:
    """Escape a sentence, and set what it has between backticks as code."""
    return mark_safe(re.sub("`([^`]+)`", r"<code>\1</code>", conditional_escape(sentence)))


@register.filter
def once_each(messages: Iterable[Message]) -> list[Message]:
    """The messages without repeats, which a form that was sent twice would leave."""
    return list({str(message): message for message in messages}.values())


@register.filter
def percent(share: object) -> str:
    return f"{share:.0%}" if isinstance(share, int | float) else "-"


@register.filter
def duration(seconds: float | None) -> str:
    """A number of seconds in words, without its sign: 5400 gives "90 min"."""
    if seconds is None:
        return "-"
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if abs(seconds) >= 2 * size or (unit == "min" and abs(seconds) >= size):
            return f"{abs(seconds) / size:.0f} {unit}"
    return f"{abs(seconds):.0f} s"


@register.filter
def distance(moment: datetime) -> str:
    """How far a moment is from now, in either direction."""
    return duration((moment - timezone.now()).total_seconds())
