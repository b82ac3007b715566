"""All that was said in a request's exchange, with its dangers marked, for the request's page."""

from classification.engine.terms import Json
from classification.models import Classification
from classification.rounds.pairs import pairs_of
from review.display import dangers, marked_calls

REQUEST = "the request"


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
    said["operations"] = marked_calls.operations(classification)
    if call := marked_calls.shown(classification):
        return said | {"call": call, "passages": call["passages"]}
    is_short = len(classification.text) <= dangers.READ_AT_A_GLANCE and classification.text.count("\n") < 5
    return said | {"passages": [passage for passage in marker.passages if passage.place != REQUEST or not is_short]}
