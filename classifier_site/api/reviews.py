"""The decision API: a reviewer's queue and decisions, for a program that holds their personal token."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotFound, PermissionDenied
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response

from classification.clients import api_keys
from classification.common.errors import Refusal
from classification.engine.admission import AnyCaseRisk, Body, Name
from classification.engine.terms import Complexity, Json
from classification.models import Classification, ExchangeEvent
from classification.policies.active_policies import categories_of
from classification.rounds.events import Kind
from classification.rounds.pairs import pairs_of
from classification.rounds.result_json import result_with_delivery
from classifier_site.api import shapes
from classifier_site.api.base import JsonView, bearer
from escalation.models import Escalation
from review.access import single_sign_on
from review.accounts import people, teams, tokens
from review.deciding import decision_rules, decisions, standing_approvals, two_approvals
from review.models import SpotCheck
from review.views.forms import DecisionForm

LIST_PARAMETERS = [
    *(OpenApiParameter(name, int) for name in ("page", "page_size")),
    OpenApiParameter("session", str, description="Only the requests with this `context.session`."),
]


class SentDecision(Body):
    """A decision on one request. Any other field is refused, as is one that the action would not use."""

    model_config = ConfigDict(extra="forbid")

    action: Literal["approve", "override", "ask", "deny"]
    revision: StrictInt = Field(description="The revision that you read.")
    note: Annotated[str, Field(max_length=2000)] | None = Field(None, description="The reason, which the client sees.")
    confirm: StrictBool = Field(False, description="Needed, with a note, to release a critical risk.")
    question: Annotated[str, Field(max_length=1000)] | None = Field(None, description="To ask. Default: the note.")
    standing_minutes: Annotated[StrictInt, Field(ge=1, le=standing_approvals.MOST_MINUTES)] | None = Field(
        None, description="In approving a tool call: allow that exact call from that client for so long."
    )
    primary_category: Name | None = None
    secondary_tags: list[Name] | None = None
    complexity_level: Complexity | None = None
    risk_level: AnyCaseRisk | None = None


class Review(shapes.Result):
    """A result, with what a reviewer needs to decide it."""

    client: str
    team: str | None
    text: str = Field(description="A tool call is given on one line.")
    original_input: str = Field(description="For a tool call, what the agent was asked to do.")
    earlier_inputs: list[str] = Field(description="What earlier rounds of the exchange submitted.")
    history: list[dict[str, str]]
    tool_call: Json | None
    context: dict[str, str]
    questions_and_answers: list[Json]
    review_warnings: list[str] = Field(description="What clients have said when asking for a person.")
    approvals_needed: int
    first_approver: str | None = Field(description="Who has approved this revision, where a second person must too.")


class ReviewPage(BaseModel):
    count: int
    next: str | None
    previous: str | None
    results: list[Review]


class TokenAuthentication(BaseAuthentication):
    """Signs a person in by their personal token, and refuses a client's key."""

    def authenticate(self, request: Request) -> tuple[User, None]:
        secret = bearer(request, or_else="Send a personal token as `Authorization: Bearer TOKEN`.")
        if person := tokens.person_with(secret):
            return person, None
        if api_keys.find_key(secret):
            raise PermissionDenied("A client's key never reviews. This needs a personal token.")
        raise AuthenticationFailed("This token is unknown, expired or revoked.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "personalToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class ReviewPagination(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200


class ReviewView(JsonView):
    """A route for people who may read requests."""

    authentication_classes = [TokenAuthentication]

    @property
    def person(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def check_permissions(self, request: Request) -> None:
        if not self.person.has_perm(people.READ):
            raise PermissionDenied("Your role does not allow this.")
        single_sign_on.require_recent_sign_in(self.person)

    def listed(self, items: QuerySet[Any]) -> Response:
        """A page of the requests behind these holds or spot checks."""
        items = teams.readable(items, self.person)
        if session := self.request.query_params.get("session"):
            if "\0" in session:
                raise _invalid("session", "It contains a NUL character.")
            items = items.filter(classification__session=session)
        items = items.select_related("classification__client").prefetch_related("classification__messages")
        pages = ReviewPagination()
        page: Any = pages.paginate_queryset(items, self.request)
        return pages.get_paginated_response(_described([item.classification for item in page]))

    def find(self, id: UUID) -> Classification:
        rounds = Classification.objects.select_related("client", "exchange").filter(id=id)
        if not (classification := teams.readable(rounds, self.person).first()):
            raise NotFound("There is no such request, or it is another team's.")
        return classification


class ReviewListView(ReviewView):
    @extend_schema(
        operation_id="list_reviews",
        parameters=LIST_PARAMETERS,
        responses=shapes.replies({200: ReviewPage}, 404),
    )
    def get(self, request: Request) -> Response:
        """List the open holds that you may see, in the queue's order."""
        return self.listed(Escalation.objects.queue())


class SpotCheckListView(ReviewView):
    @extend_schema(
        operation_id="list_spot_checks",
        parameters=LIST_PARAMETERS,
        responses=shapes.replies({200: ReviewPage}, 404),
    )
    def get(self, request: Request) -> Response:
        """List the spot checks that you may see, oldest first. Decide one as you would a hold."""
        return self.listed(SpotCheck.objects.waiting())


class ReviewDetailView(ReviewView):
    @extend_schema(operation_id="get_review", responses=shapes.replies({200: Review}, 404))
    def get(self, request: Request, id: UUID) -> Response:
        """Read one request, held or not."""
        return Response(_described([self.find(id)])[0])


class DecisionView(ReviewView):
    @extend_schema(operation_id="decide", request=SentDecision, responses=shapes.replies({200: Review}, 404, 409, 413))
    def post(self, request: Request, id: UUID) -> Response:
        """Decide, under the console's rules. After the first of two approvals, `outcome` is as it was."""
        classification, sent = self.find(id), self.body(SentDecision)
        if name := next(iter(request.query_params), None):
            raise _invalid(name[:100], "A decision takes nothing in the query string.")
        decisions.decide(classification, _proposed(sent, classification), revision=sent.revision, reviewer=self.person)
        return Response(_described([Classification.objects.get(id=id)])[0])


def _proposed(sent: SentDecision, classification: Classification) -> decision_rules.ProposedDecision:
    """Check a body with the console's form. A label that it leaves out stays as it is."""
    labels = two_approvals.labels_to_decide_on(classification)
    fields = {"secondary_tags": labels["secondary_tags"], "confirmed": sent.confirm}
    fields |= sent.model_dump(mode="json", exclude_none=True, exclude={"confirm"})
    if sent.action == "ask" and not sent.question:
        fields |= {"question": sent.note, "note": ""}
    form = DecisionForm(
        fields, categories=[*categories_of(classification.policy), *labels["secondary_tags"]], labels=labels
    )
    if not form.is_valid():
        field, causes = next(iter(form.errors.items()))
        raise _invalid(field, str(causes[0]))
    return form.proposed_decision()


def _invalid(field: str, cause: str) -> Refusal:
    return Refusal("INVALID_INPUT", f"{field}: {cause}".removeprefix("__all__: "), field=field, cause=cause)


def _described(rounds: list[Classification]) -> list[Json]:
    """Each request in the shape of `Review`, in a fixed number of queries."""
    roster = teams.Roster()
    asked_by_policy: Callable[[str], Json] = cache(two_approvals.asked_by_policy)
    firsts = two_approvals.awaiting_a_second().filter(classification__in=rounds)
    first_approvers = dict(firsts.values_list("classification", "reviewer_name"))
    warnings = ExchangeEvent.objects.filter(exchange__in=[round.exchange_id for round in rounds], kind=Kind.WARNED)
    return [
        result_with_delivery(round)
        | {
            "client": round.client.name,
            "team": (team := roster.owner_of(round)) and team.name,
            "text": round.text,
            "original_input": round.original_text,
            "earlier_inputs": round.context.get("earlier_texts", []),
            "history": round.context.get("history", []),
            "tool_call": round.tool_call,
            "context": round.call_context
            | ({"client_environment": bound} if (bound := round.client_environment) else {}),
            "questions_and_answers": pairs_of(round),
            "review_warnings": [e.details["warning"] or "" for e in warnings if e.exchange_id == round.exchange_id],
            "approvals_needed": 2
            if round.id in first_approvers
            else two_approvals.needed(round, by_policy=asked_by_policy(round.policy)),
            "first_approver": first_approvers.get(round.id),
        }
        for round in rounds
    ]
