"""The bodies of the smaller requests, and every reply as the OpenAPI document describes it."""

from dataclasses import fields
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from drf_spectacular.utils import OpenApiResponse
from pydantic import BaseModel, Field, RootModel, create_model

from classification.engine.admission import Body, CallSubmission, FilledText, PlainSubmission, Submission
from classification.engine.operations.operation import Asset, Effect, Environment, Reach
from classification.engine.terms import Complexity, Failure, Json, Priority, Reason, Risk, State
from classification.engine.verdict import AmbiguityReport, Step
from classification.models import DecidedBy, ExchangeEvent, Message, Queue

MOST_IN_BATCH = 100


class AnySubmission(RootModel[PlainSubmission | Submission | CallSubmission]):
    pass


class Batch(Body):
    items: Annotated[list[PlainSubmission | Submission | CallSubmission], Field(max_length=MOST_IN_BATCH)]


class Answer(Body):
    text: FilledText


class ReviewRequest(Body):
    reason: Annotated[FilledText, Field(max_length=2000)]


class RunReport(Body):
    ran: bool


class Pull(Body):
    limit: Annotated[int, Field(ge=1, le=100)] = 10
    lease_seconds: Annotated[int, Field(ge=1, le=3600)] = 60


class Ack(Body):
    ids: Annotated[list[UUID], Field(max_length=1000)]


class Error(BaseModel):
    error: str
    error_type: str
    error_details: Json


class Outcome(BaseModel):
    state: Literal["CLASSIFIED", "NEEDS_CLARIFICATION", "REJECTED"]
    decided_by: DecidedBy
    reviewer: str | None
    decided_at: datetime
    reason: Reason | None
    note: str | None
    questions: list[str]
    primary_category: str | None
    secondary_tags: list[str]
    complexity_level: Complexity | None
    risk_level: Risk | None


class Hold(BaseModel):
    escalation_id: UUID
    escalation_reason: Reason
    next_system: Literal["expert", "llm", "requester", "human_review"]
    suggested_review_actions: list[str]
    due_at: datetime
    review_url: str


class Delivery(BaseModel):
    id: UUID
    queue: Queue
    type: Message.Type
    revision: int
    state: Literal["pending", "parked", "delivered", "dropped"]
    failures: int
    delivered_at: datetime | None


class ScriptLine(BaseModel):
    path: str
    line: int | None = Field(description="Null once an edit has made it uncertain.")
    text: str = Field(description="Empty if the script could not be read.")


class Operation(BaseModel):
    """One thing that doing it would do."""

    effect: Effect
    target: str
    reversible: bool
    risk_level: Risk
    evidence: str
    amount: float | None = Field(None, description="Where money moves, as is the next.")
    currency: str | None = None
    asset: Asset
    reach: Reach
    environment: Environment
    description: str
    field: str = Field(description="Where the evidence stands: `text`, `name`, or a path such as `arguments.command`.")
    span: list[int] | None = Field(description="Its first and past-the-last character there.")
    script: ScriptLine | None = Field(None, description="The line that does it, in a script that the session wrote.")
    earlier_denial: UUID | None = Field(None, description="A denied call of the session that would have done the same.")


class Result(BaseModel):
    classification_id: UUID
    clarification_id: UUID | None
    previous_classification_id: UUID | None
    classification_timestamp: datetime
    outcome: Outcome | None = Field(description="Where the request stands now. Null while it is held.")
    revision: int
    hold: Hold | None = Field(description="The open escalation.")
    user_message: str
    state_transition: State
    primary_category: str | None
    secondary_tags: list[str]
    complexity_level: Complexity | None
    risk_level: Risk | None
    confidence_score: float | None
    requires_clarification: bool
    clarification_trigger: Reason | None
    candidate_categories: list[str]
    category_probability: float | None
    routing_priority: Priority
    failure_code: Failure | None
    ambiguity: AmbiguityReport | None
    ladder: list[Step]
    escalation_count: int
    operations: list[Operation] = Field(description="Gravest first, and 50 at most.")
    warnings: list[str] = Field(description="Fields of the submission that were ignored.")
    explanation: Json | None
    processing_time_ms: float
    requester: str | None
    enforced: bool
    metadata: Json
    delivery: list[Delivery] = []

    missing_elements: list[str] = Field([], description="With NEEDS_CLARIFICATION, as are the next two.")
    suggested_questions: list[str] = []
    previous_clarification_id: UUID | None = None
    escalation_id: UUID | None = Field(None, description="Once escalated, as are the next five.")
    escalation_reason: Reason | None = None
    next_system: str | None = None
    suggested_review_actions: list[str] = []
    due_at: datetime | None = None
    review_url: str | None = None
    rejection_reason: Reason | None = Field(None, description="With REJECTED, as are the next two.")
    error_message: str | None = None
    error_details: Json | None = None

    uncertain: bool = Field(False, description="Routed on a guess, because the policy says `on_uncertain: route`.")
    routing: str | None = Field(None, description="F03.")
    suggested_action: str | None = Field(None, description="F04.")
    confidence_note: str | None = Field(None, description="F06, as is the next.")
    missing_factors: list[str] = []
    note: str | None = Field(None, description="F07.")
    queued: bool = Field(False, description="F08, as are the next three.")
    queue_reason: str | None = None
    retry_after: int | None = Field(None, description="Milliseconds.")
    max_retries: int | None = None


class ResultPage(BaseModel):
    next: str | None
    previous: str | None
    results: list[Result]


class Event(BaseModel):
    at: datetime
    actor: str = Field(
        description="`client:NAME`, `user:NAME`, `standing-approval:NAME`, "
        "`classifier`, `expert`, `llm`, `outbox` or `system`."
    )
    kind: ExchangeEvent.Kind = Field(description="Later releases may add kinds.")
    classification_id: UUID = Field(description="The round that it happened to.")
    revision: int
    details: Json = Field(description="They depend on the kind. Erasure blanks their text.")


class Events(BaseModel):
    events: list[Event]


class BatchResult(Result):
    status: int


class BatchError(Error):
    status: int


class BatchResults(BaseModel):
    results: list[BatchResult | BatchError]


_ASSESSED: Json = {field.name: field.type for field in fields(AmbiguityReport)}
AmbiguityCheck = create_model("AmbiguityCheck", check_id=UUID, **_ASSESSED)


class Pulled(BaseModel):
    id: UUID
    type: Message.Type
    data: Json


class PulledMessages(BaseModel):
    messages: list[Pulled]


class Acknowledged(BaseModel):
    acknowledged: int


class TaskOutput(BaseModel):
    output_id: UUID
    task_id: str
    reason: str
    suggestions: list[str]
    risk_warnings: list[str]
    generated_at: datetime


_REFUSALS = {
    400: "The input is invalid.",
    401: "The key is missing, unknown, expired or revoked.",
    403: "The key lacks the scope, or its client may not use the policy.",
    404: "There is no such record, or it is another client's or person's.",
    409: "The record is not in a state that allows this.",
    413: "The body is over 1 MB.",
    429: "The key is over its rate. See Retry-After.",
    503: "The database is unavailable.",
}


def replies(successes: dict[int, Any], *refusals: int) -> dict[int, Any]:
    statuses = sorted({400, 401, 403, 429, 503, *refusals})
    return successes | {status: OpenApiResponse(Error, _REFUSALS[status]) for status in statuses}
