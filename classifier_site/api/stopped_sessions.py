"""The decision API's routes for stopping an agent's session, listing the stopped ones, and lifting a stop."""

from datetime import datetime
from typing import Any
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, ConfigDict, Field
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from classification.engine.admission import Body
from classification.engine.terms import Json
from classification.models import AgentSession
from classification.rounds.outcomes import timestamp
from classifier_site.api import shapes
from classifier_site.api.reviews import ReviewPagination, ReviewView
from review.accounts import teams
from review.deciding import session_stops


class SentStop(Body):
    """Why a session is stopped."""

    model_config = ConfigDict(extra="forbid")

    note: str = Field(max_length=session_stops.LONGEST_NOTE, description="Each later call is rejected with it.")


class StoppedSession(BaseModel):
    id: UUID
    client: str
    requester: str | None
    session: str | None = Field(description="Its `context.session`, or null once that request is erased.")
    classification_id: UUID = Field(description="The request from which it was stopped.")
    stopped_at: datetime
    stopped_by: str
    note: str


class StoppedSessionPage(BaseModel):
    count: int
    next: str | None
    previous: str | None
    results: list[StoppedSession]


class StopSessionView(ReviewView):
    @extend_schema(
        operation_id="stop_session", request=SentStop, responses=shapes.replies({200: StoppedSession}, 404, 409, 413)
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Stop this request's session: its open holds are denied, and its later calls rejected."""
        classification, sent = self.find(id), self.body(SentStop)
        return Response(_described(session_stops.stop(classification, note=sent.note, reviewer=self.person)))


class StopListView(ReviewView):
    @extend_schema(
        operation_id="list_stopped_sessions",
        parameters=[OpenApiParameter(name, int) for name in ("page", "page_size")],
        responses=shapes.replies({200: StoppedSessionPage}, 404),
    )
    def get(self, request: Request) -> Response:
        """List the stopped sessions that you may see, the latest first."""
        pages = ReviewPagination()
        page: Any = pages.paginate_queryset(teams.readable(session_stops.in_force(), self.person), request)
        return pages.get_paginated_response([_described(session) for session in page])


class LiftStopView(ReviewView):
    @extend_schema(operation_id="lift_stop", request=None, responses=shapes.replies({200: StoppedSession}, 404, 409))
    def post(self, request: Request, id: UUID) -> Response:
        """Let a stopped session go on, and give the stop that was lifted."""
        if not (session := teams.readable(session_stops.in_force(), self.person).filter(id=id).first()):
            raise NotFound("There is no such stopped session, or it is another team's.")
        session_stops.lift(id, reviewer=self.person)
        return Response(_described(session))


def _described(session: AgentSession) -> Json:
    round = session.classification
    assert round
    assert session.stopped_at
    return {
        "id": str(session.id),
        "client": round.client.name,
        "requester": round.requester or None,
        "session": round.session,
        "classification_id": str(round.id),
        "stopped_at": timestamp(session.stopped_at),
        "stopped_by": session.stopped_by,
        "note": session.stop_note,
    }
