"""The fields that every log entry and audit record shares."""

import hashlib
import uuid

from django.utils import timezone

from classification.engine.terms import Json
from classification.models import Classification

VERDICT_FIELDS = (
    "primary_category",
    "secondary_tags",
    "complexity_level",
    "risk_level",
    "confidence_score",
    "state_transition",
    "processing_time_ms",
)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def entry(level: str, event: str, about: Classification | None) -> Json:
    return {
        "log_id": uuid.uuid4(),
        "timestamp": timezone.now(),
        "log_level": level,
        "event": event,
        "classification_id": about and about.id,
        "clarification_id": about and about.clarification_id,
        "input_hash": about and about.input_hash,
        **{name: about and about.verdict[name] for name in VERDICT_FIELDS},
    }
