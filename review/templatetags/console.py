from datetime import datetime

from django import template
from django.utils import timezone

from classification.engine.ambiguity import questions
from classification.engine.terms import Reason
from review.presenting import SHORT_REASONS

register = template.Library()


@register.filter
def spoken(name: object) -> str:
    """CODE_REVIEW as "Code review"."""
    if isinstance(name, str) and name in SHORT_REASONS:
        return SHORT_REASONS[Reason(name)]
    return "LLM" if name == "llm" else questions.spoken(str(name or "none")).capitalize()


@register.filter
def percent(share: object) -> str:
    return f"{share:.0%}" if isinstance(share, int | float) else "-"


@register.filter
def duration(seconds: float | None) -> str:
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
