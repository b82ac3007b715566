"""What may enter: bytes become an admitted submission, or a Rejection that names the field and the cause (F01-F03)."""

from classification.engine.admission.bodies import (
    MAX_CHARACTERS,
    UNSTORABLE,
    AnyCaseRisk,
    Body,
    BodyT,
    FilledText,
    Name,
    Rejection,
    check_storable,
    decode,
    fields_of,
    is_blank,
    parse,
)
from classification.engine.admission.history import HISTORY_TURNS, History, turns
from classification.engine.admission.submissions import (
    Admitted,
    CallSubmission,
    PlainSubmission,
    Salvaged,
    Submission,
    admit,
    salvage,
)

__all__ = [
    "HISTORY_TURNS",
    "MAX_CHARACTERS",
    "UNSTORABLE",
    "Admitted",
    "AnyCaseRisk",
    "Body",
    "BodyT",
    "CallSubmission",
    "FilledText",
    "History",
    "Name",
    "PlainSubmission",
    "Rejection",
    "Salvaged",
    "Submission",
    "admit",
    "check_storable",
    "decode",
    "fields_of",
    "is_blank",
    "parse",
    "salvage",
    "turns",
]
