"""Putting a held request into a reviewer's words."""

from django.contrib.auth.models import User
from django.db.models.functions import Left

from classification.engine.reading.similarity import likeness, wording_of
from classification.engine.terms import Json, Reason
from classification.models import Classification
from classification.rounds.pairs import pairs_of
from review.accounts import teams
from review.display import calls, dangers
from review.models import Decision

WHY_HELD = {
    Reason.CRITICAL_RISK_LEVEL: "Doing this could cause serious harm that cannot be undone.",
    Reason.HIGH_RISK_LEVEL: "Doing this could cause harm that is hard to undo.",
    Reason.EARLIER_HOLD: "An earlier round of this conversation was held for risk or denied.",
    Reason.HOUSE_RULE: "A house rule asks for a person.",
    Reason.TIMEOUT_FALLBACK: "There was no time to read all of it, so its risk is unknown.",
    Reason.CATEGORY_MATCH_FAILURE: "It fits no category. It may be off-topic, or in a language Sluice cannot read.",
    Reason.LOW_CONFIDENCE: "Sluice is not sure what kind of work this is.",
    Reason.CLARIFICATION_LIMIT: "The requester has been asked already, and it is still unclear.",
    Reason.REQUESTED: "The caller or a downstream system asked for a person.",
}
SHORT_REASONS = {
    Reason.CRITICAL_RISK_LEVEL: "Critical risk",
    Reason.HIGH_RISK_LEVEL: "High risk",
    Reason.EARLIER_HOLD: "Held before",
    Reason.HOUSE_RULE: "House rule",
    Reason.TIMEOUT_FALLBACK: "Not read in time",
    Reason.CATEGORY_MATCH_FAILURE: "No category",
    Reason.LOW_CONFIDENCE: "Low confidence",
    Reason.CLARIFICATION_LIMIT: "Still unclear",
    Reason.REQUESTED: "Review requested",
}
REQUEST = "the request"
DECISIONS_SEARCHED = 500
SIMILAR_FROM = 0.25


def everything_said(classification: Classification) -> Json:
    """Each text of the exchange with its dangers marked, and a list of those that would take looking for."""
    explanation, context = classification.verdict["explanation"] or {}, classification.context
    marker = dangers.Marker(dangers.quotes_in(explanation.get("risk")))
    before = [(turn["role"], turn["content"]) for turn in context.get("history", ())]
    if classification.original_text != classification.text and not classification.is_call:
        before.append(("original", classification.original_text))
    before += [("earlier", text) for text in context.get("earlier_texts", ())]
    before += [("also asked", question) for question in context.get("also_offered", ())]
    said: Json = {
        "request": marker.runs(classification.text, REQUEST, explanation.get("matches", [])),
        "pairs": [
            (marker.runs(pair["question"], "a question"), marker.runs(pair["answer"], "an answer"))
            for pair in pairs_of(classification)
        ],
        "before": [(label, marker.runs(text, "what came before")) for label, text in before],
    }
    said["operations"] = calls.operations(classification)
    if call := calls.shown(classification):
        return said | {"call": call, "passages": call["passages"]}
    is_short = len(classification.text) <= dangers.READ_AT_A_GLANCE and classification.text.count("\n") < 5
    return said | {"passages": [passage for passage in marker.passages if passage.place != REQUEST or not is_short]}


def similar_decisions(classification: Classification, user: User) -> list[Json]:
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
