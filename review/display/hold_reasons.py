"""Each reason for a hold in a reviewer's words: as a sentence, and as a short label."""

from classification.engine.terms import Reason

WHY_HELD = {
    Reason.CRITICAL_RISK_LEVEL: "Doing this could cause serious harm that cannot be undone.",
    Reason.HIGH_RISK_LEVEL: "Doing this could cause harm that is hard to undo.",
    Reason.EARLIER_HOLD: "An earlier round of this conversation was held for risk or denied.",
    Reason.HOUSE_RULE: "A house rule asks for a person.",
    Reason.TIMEOUT_FALLBACK: "There was no time to read all of it, so its risk is unknown.",
    Reason.CATEGORY_MATCH_FAILURE: "It fits no category. It may be off-topic, or in a language Sluice cannot read.",
    Reason.LOW_CONFIDENCE: "Sluice is not sure what kind of work this is.",
    Reason.CLARIFICATION_LIMIT: "The requester has been asked already, and it is still unclear.",
    Reason.REQUESTED: "The client or a downstream system asked for a person.",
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
