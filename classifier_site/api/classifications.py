"""Submitting requests, and following them."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

import django_filters
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from classification.clients import api_keys
from classification.common.errors import Refusal
from classification.engine import admission
from classification.engine.terms import Json, Risk, State
from classification.models import Classification, ExchangeEvent, KeyScope, Message
from classification.models.fields import choices
from classification.rounds import events
from classification.rounds.result_json import result_with_delivery
from classifier_site.api import errors, shapes, waiting
from classifier_site.api.base import EITHER, SUBMIT, KeyedView
from classifier_site.monitoring import counters
from classifier_site.submitting import Submitted, answer, submit, submit_body
from escalation import holds

WAIT = OpenApiParameter(
    "wait", float, description="Hold the reply for up to this many seconds (30 at most) until there is an outcome."
)
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    str,
    OpenApiParameter.HEADER,
    description="Any text. It makes a retry safe, as a `clarification_id` does, and is used where there is none.",
)
TRACING = [
    OpenApiParameter(
        "X-Request-ID",
        str,
        OpenApiParameter.HEADER,
        description="Up to 200 visible ASCII characters. It is echoed, and goes into the log entries and hand-offs.",
    ),
    OpenApiParameter(
        "traceparent",
        str,
        OpenApiParameter.HEADER,
        description="W3C Trace Context. If it is valid, it goes into the log entries and hand-offs.",
    ),
]
SUBMITTED = {
    201: OpenApiResponse(shapes.Result, "A new result."),
    200: OpenApiResponse(shapes.Result, "The same input came before: the stored result as it stands now."),
}
# Converting a moment at the edge of the calendar to UTC overflows.
IN_RANGE = [MinValueValidator(datetime(2, 1, 1, tzinfo=UTC)), MaxValueValidator(datetime(9999, 1, 1, tzinfo=UTC))]


class Filters(django_filters.FilterSet):  # type: ignore[misc]
    state_transition = django_filters.ChoiceFilter("state", choices=choices(State))
    outcome = django_filters.ChoiceFilter(method="by_outcome", choices=[*choices(State), ("held", "held")])
    primary_category = django_filters.CharFilter("category")
    risk_level = django_filters.ChoiceFilter("risk", choices=choices(Risk))
    clarification_id = django_filters.UUIDFilter()
    requester = django_filters.CharFilter()
    session = django_filters.CharFilter()
    policy = django_filters.CharFilter()
    since = django_filters.IsoDateTimeFilter("created_at", "gte", validators=IN_RANGE)
    until = django_filters.IsoDateTimeFilter("created_at", "lt", validators=IN_RANGE)

    def by_outcome(self, rows: QuerySet[Classification], name: str, value: str) -> QuerySet[Classification]:
        return rows.filter(outcome_state="" if value in ("held", State.ESCALATED) else value)


class ClassificationPagination(CursorPagination):
    ordering = "-created_at"
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200

    def paginate_queryset(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().paginate_queryset(*args, **kwargs)
        except OverflowError:  # A cursor holds a moment too.
            raise NotFound(self.invalid_cursor_message) from None


class ClassificationView(KeyedView):
    def visible(self) -> QuerySet[Classification]:
        """The results that this key may reach: its person's, its client's, or for a consumer everybody's."""
        if self.key.person:
            return Classification.objects.filter(client=self.client, person=self.key.person)
        consumes = KeyScope.CONSUME in self.key.scopes and KeyScope.CONSUME in self.accepted_scopes
        return Classification.objects.all() if consumes else Classification.objects.filter(client=self.client)

    def find(self, id: UUID) -> Classification:
        return get_object_or_404(self.visible(), id=id)

    def reply(self, submitted: Submitted, wait: float) -> Response:
        classification = submitted.classification
        result = self.result_after(wait, classification, submitted.messages)
        headers = {"X-Request-ID": classification.trace_ids.request_id} if submitted.is_new else None
        return Response(result, _status(submitted), headers=headers)

    def result_after(self, wait: float, round: Classification, messages: Sequence[Message] | None = None) -> Json:
        """The round's result, once it has an outcome or `wait` seconds have passed."""
        if wait and round.is_held:
            waiting.wait_for_outcome(round, wait, client=self.client)
            messages = None
        return result_with_delivery(round, messages)


class ClassificationListView(ClassificationView):
    scopes = {"GET": EITHER, "POST": SUBMIT}
    counts_itself = ["POST"]

    @extend_schema(
        operation_id="submit",
        request=shapes.AnySubmission,
        parameters=[WAIT, IDEMPOTENCY_KEY, *TRACING],
        responses=shapes.replies(
            SUBMITTED | {422: OpenApiResponse(shapes.Result, "REJECTED: F01, F02, F03 or a house rule.")}, 409, 413
        ),
    )
    def post(self, request: Request) -> Response:
        """Submit a request or a tool call for a verdict."""
        started = time.perf_counter()
        with api_keys.spending(self.key) as spend:
            wait, key = waiting.seconds_asked(request), _idempotency_key(request)
            submitted = submit_body(
                request.body, client=self.client, person=self.key.person, idempotency_key=key, before_commit=spend
            )
        seconds = time.perf_counter() - started
        counters.SUBMISSION_SECONDS.labels(submitted.classification.policy, self.client.name).observe(seconds)
        return self.reply(submitted, wait)

    @extend_schema(
        operation_id="list_results",
        parameters=[OpenApiParameter(name, str) for name in [*Filters.base_filters, "cursor", "page_size"]],
        responses=shapes.replies({200: shapes.ResultPage}, 404),
    )
    def get(self, request: Request) -> Response:
        """List results, newest first."""
        # A misspelt filter that was ignored would list everything, and look like an answer.
        if unknown := sorted(request.query_params.keys() - {*Filters.base_filters, "cursor", "page_size"}):
            raise Refusal("INVALID_INPUT", f"There is no filter {unknown[0]!r}.", filters=list(Filters.base_filters))
        filters = Filters(request.query_params, self.visible().prefetch_related("messages"))
        if not filters.is_valid():
            raise django_filters.utils.translate_validation(filters.errors)
        pages = ClassificationPagination()
        page = pages.paginate_queryset(filters.qs, request)
        return pages.get_paginated_response([result_with_delivery(classification) for classification in page])


class BatchView(ClassificationView):
    scopes = {"POST": SUBMIT}
    counts_itself = ["POST"]

    @extend_schema(
        operation_id="submit_batch",
        request=shapes.Batch,
        parameters=[IDEMPOTENCY_KEY, *TRACING],
        responses=shapes.replies({200: shapes.BatchResults}, 413),
    )
    def post(self, request: Request) -> Response:
        """Submit up to 100 requests. Each has its own `status`, and a bad one fails alone."""
        data = admission.decode(request.body)
        admission.check_keys_differ(data)
        items = data.get("items") if isinstance(data, dict) else None
        if not isinstance(items, list) or len(items) > shapes.MOST_IN_BATCH:
            raise Refusal(
                "INVALID_INPUT", f"items: must be a list of at most {shapes.MOST_IN_BATCH} submissions", field="items"
            )
        api_keys.spend(self.key, max(len(items), 1))
        key = _idempotency_key(request)
        # No header holds a line break, so an item's key is never that of a single submission.
        return Response(
            {"results": [self._submit(item, key and f"{key}\n{index}") for index, item in enumerate(items)]}
        )

    def _submit(self, item: object, idempotency_key: str) -> Json:
        try:
            submitted = submit(item, client=self.client, person=self.key.person, idempotency_key=idempotency_key)
            return {"status": _status(submitted), **result_with_delivery(submitted.classification, submitted.messages)}
        except Exception as error:
            # A database outage too fails only its items: earlier ones are stored, and the caller must learn of them.
            if (found := errors.as_refusal(error)) is None:
                raise
            status, refusal = found
            return {"status": status, **refusal.as_json()}


class ClassificationDetailView(ClassificationView):
    scopes = {"GET": EITHER}

    @extend_schema(operation_id="get_result", parameters=[WAIT], responses=shapes.replies({200: shapes.Result}, 404))
    def get(self, request: Request, id: UUID) -> Response:
        """Read one result as it stands now."""
        classification = self.find(id)
        return Response(self.result_after(waiting.seconds_asked(request), classification))


class EventListView(ClassificationView):
    scopes = {"GET": EITHER}

    @extend_schema(operation_id="list_events", responses=shapes.replies({200: shapes.Events}, 404))
    def get(self, request: Request, id: UUID) -> Response:
        """Read everything that has happened in the request's exchange, oldest first."""
        history = ExchangeEvent.objects.filter(exchange=self.find(id).exchange_id)
        return Response({"events": [events.as_json(event) for event in history]})


class AnswerView(ClassificationView):
    scopes = {"POST": SUBMIT}

    @extend_schema(
        operation_id="answer",
        request=shapes.Answer,
        parameters=[WAIT, *TRACING],
        responses=shapes.replies(
            SUBMITTED | {422: OpenApiResponse(shapes.Result, "REJECTED by a house rule.")}, 404, 409, 413
        ),
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Answer the open question, and get the next round's result."""
        wait = waiting.seconds_asked(request)
        return self.reply(answer(self.find(id), self.body(shapes.Answer).text), wait)


class EscalateView(ClassificationView):
    scopes = {"POST": EITHER}

    @extend_schema(
        operation_id="escalate",
        request=shapes.ReviewRequest,
        responses=shapes.replies({200: shapes.Result}, 404, 409, 413),
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Ask for a person. Each new warning is kept and raises the revision; repeating one changes nothing."""
        classification = holds.request_review(
            self.find(id), reason=self.body(shapes.ReviewRequest).reason, client=self.client
        )
        return Response(result_with_delivery(classification))


class CancelView(ClassificationView):
    scopes = {"POST": SUBMIT}

    @extend_schema(operation_id="cancel", request=None, responses=shapes.replies({200: shapes.Result}, 404, 409))
    def post(self, request: Request, id: UUID) -> Response:
        """Withdraw the request."""
        return Response(result_with_delivery(holds.cancel(self.find(id), client=self.client)))


def _idempotency_key(request: Request) -> str:
    return request.headers.get("Idempotency-Key", "").strip()


def _status(submitted: Submitted) -> int:
    result = submitted.classification
    if not submitted.is_new:
        # Input that could not be admitted is an error however often it is sent.
        return 422 if result.use is None else 200
    return 422 if result.state == result.outcome_state == State.REJECTED else 201
