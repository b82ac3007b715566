"""What the engine is asked, and what it answers."""

from dataclasses import asdict, dataclass, field

from classification.engine.memory.facts import Change, Facts
from classification.engine.operations.calls import CallContext, ToolCall
from classification.engine.operations.totals import Payment, Totals, nothing_yet
from classification.engine.terms import STOPS, Clarity, Complexity, Failure, Json, Priority, Reason, Risk, State, Tier

WAITING = "waiting"
"""The reason on the step of a tier that has the request and has not yet reported."""
NOT_SPEAKERS = ("system", "developer", "tool", "function")


@dataclass(frozen=True)
class Turn:
    role: str
    content: str

    @property
    def is_requester(self) -> bool:
        return self.role.lower() in ("user", "human")

    @property
    def is_spoken(self) -> bool:
        return self.role.lower() not in NOT_SPEAKERS


@dataclass(frozen=True)
class Precedent:
    """What a reviewer decided about the same request, or a nearly identical one."""

    category: str | None
    risk: Risk | None
    """Only ever a risk that the reviewer raised."""
    is_exact: bool
    has_same_history: bool = False
    """The reviewer who gave the category saw the very same history."""


@dataclass(frozen=True)
class Request:
    """Everything that the engine judges one round on."""

    text: str
    original: str = ""
    history: tuple[Turn, ...] = ()
    earlier_texts: tuple[str, ...] = ()
    """What earlier rounds of the same exchange submitted, oldest first."""
    questions: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    returns: int = 0
    """How many times the exchange has already been sent back with a question."""
    min_risk: Risk | None = None
    earlier_hold: Priority | None = None
    precedent: Precedent | None = None
    tool_call: ToolCall | None = None
    """With one, the text and the history only say what the agent was asked to do."""
    call_context: CallContext = field(default_factory=CallContext)
    """On the caller's word, so its `environment` can only raise the risk."""
    facts: Facts | None = None
    """What the earlier calls of its session have set up. None for a call that is in no session."""
    client: str = ""
    client_environment: str = ""
    """The one that the operator has bound the client to."""
    requester: str = ""
    metadata: Json = field(default_factory=dict)
    totals: Totals | None = field(default_factory=nothing_yet)
    """None if they have not been looked up. A rule that needs them then holds."""

    @property
    def least_risk(self) -> Risk | None:
        """The level below which the risk may not be rated: the caller's `min_risk`, or a reviewer's earlier raise."""
        return Risk.highest([self.min_risk, self.precedent.risk if self.precedent else None])


@dataclass(frozen=True)
class Step:
    """One tier's report on the way up the ladder."""

    tier: Tier
    category: str | None
    confidence: float | None
    reason: str
    ms: float


@dataclass(frozen=True)
class Contradiction:
    element_a: str
    element_b: str
    description: str


@dataclass(frozen=True)
class Reference:
    reference: str
    candidates: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class AmbiguityReport:
    classification: Clarity
    is_ambiguous: bool
    ambiguity_reason: str | None = None
    confidence: float
    risk_level: Risk | None = None
    out_of_scope: bool = False
    routing_target: str | None = None
    detected_intents: tuple[str, ...] = ()
    missing_parameters: tuple[str, ...] = ()
    contradictions: tuple[Contradiction, ...] = ()
    ambiguous_references: tuple[Reference, ...] = ()
    clarification_question: str | None = None


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The engine's decision on one round, with its labels and its reasons."""

    state: State
    reason: Reason | None = None
    priority: Priority = Priority.NORMAL
    category: str | None = None
    tags: tuple[str, ...] = ()
    complexity: Complexity | None = None
    risk: Risk | None = None
    confidence: float | None = None
    probability: float | None = None
    candidates: tuple[str, ...] = ()
    failure: Failure | None = None
    ambiguity: AmbiguityReport | None = None
    ladder: tuple[Step, ...] = ()
    missing: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    review_actions: tuple[str, ...] = ()
    is_confirmable: bool = False
    """It is held only for operations that a `confirm` rule covers."""
    operations: tuple[Json, ...] = ()
    explanation: Json | None = None
    agreed_to: tuple[str, ...] = ()
    """The parts of the history that the request says yes to. House rules read them; they are not in the result."""
    warnings: tuple[str, ...] = ()
    """About fields of the submission that were ignored."""
    details: Json = field(default_factory=dict)
    """Fields that only some verdicts add to the result."""
    change: Change | None = None
    """What the call adds to its session's facts, if the request had any. It is not in the result."""
    payment: Payment = field(default_factory=Payment)
    """What the request adds to its tool's totals if it goes ahead."""
    program: str = ""
    """The program and subcommand of the gravest operation, such as `git push`. Never masked, and not in the result."""
    ms: float = 0.0

    @property
    def stopping_rule(self) -> str:
        """The name of the house rule that stops the request, or else of the gravest risk rule that it sets off."""
        explained = self.explanation or {}
        rules = [rule for then in STOPS for rule in explained.get("house_rules", ()) if rule["then"] == then]
        rules += [rule for rule in explained.get("risk", {}).get("rules", ()) if Risk(rule["floor"]).hold_priority]
        return str(rules[0]["name"]) if rules else ""

    @property
    def team(self) -> str | None:
        """The team that reviews the request: the first that is named by a house rule which stopped it."""
        rules = (self.explanation or {}).get("house_rules", ())
        return next((rule["team"] for rule in rules if rule["team"] and rule["then"] in STOPS), None)

    @property
    def labels(self) -> Json:
        """The four fields that a reviewer can override, under their public names."""
        return {
            "primary_category": self.category,
            "secondary_tags": list(self.tags),
            "complexity_level": self.complexity,
            "risk_level": self.risk,
        }

    def as_result(self) -> Json:
        """The part of a result that the text alone determines, under its public names."""
        asks_back = self.state is State.NEEDS_CLARIFICATION
        return {
            "state_transition": self.state,
            **self.labels,
            "confidence_score": self.confidence,
            "requires_clarification": asks_back or self.failure is Failure.UNCLARIFIED_INPUT,
            "clarification_trigger": self.reason if asks_back else None,
            "candidate_categories": list(self.candidates),
            "category_probability": self.probability,
            "routing_priority": self.priority,
            "failure_code": self.failure,
            "ambiguity": asdict(self.ambiguity) if self.ambiguity else None,
            "ladder": [asdict(step) for step in self.ladder],
            "operations": list(self.operations),
            "warnings": list(self.warnings),
            "explanation": self.explanation,
            "processing_time_ms": self.ms,
            **self._fields_of_state(),
            **self.details,
        }

    def _fields_of_state(self) -> Json:
        match self.state:
            case State.NEEDS_CLARIFICATION:
                return {"missing_elements": list(self.missing), "suggested_questions": list(self.questions)}
            case State.ESCALATED:
                return {"escalation_reason": self.reason, "suggested_review_actions": list(self.review_actions)}
            case State.REJECTED:
                return {"rejection_reason": self.reason}
            case State.CLASSIFIED:
                return {}
