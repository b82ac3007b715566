"""The routes by which consumers pull and acknowledge hand-offs."""

from datetime import timedelta

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from classification.handoff import pull
from classification.models import Queue
from classifier_site.api import shapes
from classifier_site.api.base import CONSUME, KeyedView

NAME = OpenApiParameter("name", str, OpenApiParameter.PATH, enum=Queue.values)


class PullView(KeyedView):
    scopes = {"POST": CONSUME}

    @extend_schema(
        operation_id="pull",
        parameters=[NAME],
        request=shapes.Pull,
        responses=shapes.replies({200: shapes.PulledMessages}, 404, 409, 413),
    )
    def post(self, request: Request, name: str) -> Response:
        """Take messages under a lease, by priority and then age. The body is optional."""
        asked = self.body(shapes.Pull) if request.body.strip() else shapes.Pull()
        return Response(
            {"messages": pull.pull(_queue(name), limit=asked.limit, lease=timedelta(seconds=asked.lease_seconds))}
        )


class AckView(KeyedView):
    scopes = {"POST": CONSUME}

    @extend_schema(
        operation_id="ack",
        parameters=[NAME],
        request=shapes.Ack,
        responses=shapes.replies({200: shapes.Acknowledged}, 404, 409, 413),
    )
    def post(self, request: Request, name: str) -> Response:
        """Acknowledge pulled messages, so that they are not handed out again."""
        return Response(
            {"acknowledged": pull.acknowledge(_queue(name), self.body(shapes.Ack).ids, consumer=self.client)}
        )


def _queue(name: str) -> str:
    if name not in Queue.values:
        raise NotFound(f"The queues are {', '.join(Queue.values)}.")
    return name
