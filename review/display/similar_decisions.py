"""Recent decisions on requests that are worded like the one under review."""

from django.contrib.auth.models import User
from django.db.models.functions import Left

from classification.engine.reading.similarity import likeness, wording_of
from classification.engine.terms import Json
from classification.models import Classification
from review.accounts import teams
from review.models import Decision

DECISIONS_SEARCHED = 500
SIMILAR_FROM = 0.25


def find(classification: Classification, user: User) -> list[Json]:
    """The latest decision on each of the three most similar requests that this person may read."""
    recent = teams.readable(Decision.objects.exclude(classification=classification), user).order_by("-created_at")
    rows = recent.values(
        "classification_id", "action", "category_after", "reviewer_name", "note", text=Left("classification__text", 400)
    )
    own = wording_of(classification.text[:400])
    latest: dict[object, Json] = {
        row["classification_id"]: dict(row) for row in reversed(list(rows[:DECISIONS_SEARCHED]))
    }
    scored = [(likeness(own, wording_of(row["text"])), row) for row in reversed(latest.values())]
    return [row for score, row in sorted(scored, key=lambda pair: -pair[0])[:3] if score >= SIMILAR_FROM]
