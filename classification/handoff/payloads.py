"""What a consumer receives. Built when sent, so that request text is stored once and erasing it reaches everywhere."""

from classification.engine.terms import Json
from classification.models import Classification, Message, Queue
from classification.privacy.originals import as_sent
from classification.rounds.pairs import in_step, pairs_of
from classification.rounds.result_json import result


def payload(message: Message) -> Json:
    """Build a message's data. Secrets stay masked, except in `metadata` and in the text of a worded go-ahead."""
    sent = as_sent(message.classification)
    is_go_ahead = (message.queue, message.type) == (Queue.DECOMPOSITION, Message.Type.CLASSIFIED)
    classification = sent if is_go_ahead else message.classification
    full = result(classification, message.snapshot) | {"metadata": sent.metadata}
    pairs = pairs_of(classification)
    return {
        "classification_id": full["classification_id"],
        "revision": message.revision,
        "client": classification.client.name,
        "metadata": sent.metadata,
        "request_id": classification.trace_ids.request_id,
        "traceparent": classification.trace_ids.traceparent,
        "result": full,
        "earlier_inputs": classification.context.get("earlier_texts", []),
        "questions_and_answers": pairs,
        "clarification_questions_asked": in_step(pairs, "question"),
        "clarification_responses": in_step(pairs, "answer"),
        **_for_queue(message, classification, full),
        **(_call(classification) if classification.is_call and message.type != Message.Type.WITHDRAWN else {}),
    }


def _call(classification: Classification) -> Json:
    return {"tool_call": classification.tool_call, "context": classification.call_context}


def _for_queue(message: Message, classification: Classification, full: Json) -> Json:
    """The fields that are particular to the message's queue. `full` is the request's result."""
    hold, outcome = message.snapshot["hold"], message.snapshot["outcome"]
    labels = outcome or hold
    match Queue(message.queue):
        case Queue.DECOMPOSITION | Queue.TOOL_CALLS if message.type == Message.Type.WITHDRAWN:
            # No text and no labels, so that a consumer which ignores `type` has nothing to act on.
            return {"withdrawal_reason": outcome["reason"] if outcome else hold["escalation_reason"]}
        case Queue.DECOMPOSITION:
            return {
                "primary_category": labels["primary_category"],
                "secondary_tags": labels["secondary_tags"],
                "complexity_level": labels["complexity_level"],
                "risk_level": labels["risk_level"],
                "confidence_score": full["confidence_score"],
                "clarified_input": classification.text,
                "routing_priority": (hold or full)["routing_priority"],
            }
        case Queue.TOOL_CALLS:
            return {"risk_level": labels["risk_level"], "routing_priority": hold["routing_priority"]}
        case Queue.CLARIFICATION:
            return {
                "clarification_trigger": outcome["reason"],
                "candidate_categories": full["candidate_categories"],
                "missing_elements": full.get("missing_elements", []),
                "suggested_questions": outcome["questions"],
                "previous_clarification_id": full["clarification_id"],
            }
        case Queue.HUMAN_REVIEW:
            return {
                "escalation_reason": hold["escalation_reason"],
                "confidence_score": full["confidence_score"],
                "risk_level": labels["risk_level"],
                "candidate_categories": full["candidate_categories"],
                "clarified_input": classification.text,
                "classification_attempt": {
                    name: labels[name] for name in ("primary_category", "secondary_tags", "complexity_level")
                },
                "routing_priority": hold["routing_priority"],
                "review_url": hold["review_url"],
            }
        case Queue.ERRORS:
            return {
                "rejection_reason": outcome["reason"],
                "original_input": classification.original_text,
                "error_details": full.get("error_details") or {"field": None, "cause": full["user_message"]},
            }
