"""Putting a held request into a reviewer's words."""

from dataclasses import dataclass
from itertools import groupby

from django.db.models.functions import Left

from classification.engine.precedents import likeness, wording_of
from classification.engine.terms import Json, Reason
from classification.models import Classification
from review.models import Decision

WHY_HELD = {
    Reason.CRITICAL_RISK_LEVEL: "Doing this could cause serious harm that cannot be undone.",
    Reason.HIGH_RISK_LEVEL: "Doing this could cause harm that is hard to undo.",
    Reason.EARLIER_HOLD: "An earlier round of this conversation was held for risk or denied.",
    Reason.CATEGORY_MATCH_FAILURE: "It fits no category. It may be off-topic, or in a language Sluice cannot read.",
    Reason.LOW_CONFIDENCE: "Sluice is not sure what kind of work this is.",
    Reason.CLARIFICATION_LIMIT: "The requester has been asked already, and it is still unclear.",
    Reason.REQUESTED: "The caller or a downstream system asked for a person.",
}
SHORT_REASONS = {
    Reason.CRITICAL_RISK_LEVEL: "Critical risk",
    Reason.HIGH_RISK_LEVEL: "High risk",
    Reason.EARLIER_HOLD: "Held before",
    Reason.CATEGORY_MATCH_FAILURE: "No category",
    Reason.LOW_CONFIDENCE: "Low confidence",
    Reason.CLARIFICATION_LIMIT: "Still unclear",
    Reason.REQUESTED: "Review requested",
}
DECISIONS_SEARCHED = 500
SIMILAR_FROM = 0.25


@dataclass(frozen=True)
class Run:
    text: str
    kind: str | None


def highlighted(text: str, matches: list[Json]) -> list[Run]:
    """The text in runs, for the template to escape. Risk shows over anything that it overlaps."""
    kinds: list[str | None] = [None] * len(text)
    for match in sorted(matches, key=lambda match: match["kind"] == "risk"):
        kinds[match["start"] : match["end"]] = [match["kind"]] * (match["end"] - match["start"])
    return [
        Run("".join(char for char, _ in run), kind)
        for kind, run in groupby(zip(text, kinds, strict=False), lambda pair: pair[1])
    ]


def similar_decisions(classification: Classification) -> list[Json]:
    recent = Decision.objects.exclude(classification=classification).order_by("-created_at")
    rows = recent.values(
        "classification_id", "action", "category_after", "reviewer_name", "note", text=Left("classification__text", 400)
    )
    own = wording_of(classification.text[:400])
    latest: dict[object, Json] = {
        row["classification_id"]: dict(row) for row in reversed(list(rows[:DECISIONS_SEARCHED]))
    }
    scored = [(likeness(own, wording_of(row["text"])), row) for row in reversed(latest.values())]
    return [row for score, row in sorted(scored, key=lambda pair: -pair[0])[:3] if score >= SIMILAR_FROM]
