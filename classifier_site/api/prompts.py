"""What a hook tells Sluice when the agent asks its own user. Neither route gives a go-ahead."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from classification.rounds.result_json import result_with_delivery
from classifier_site.api import shapes
from classifier_site.api.base import SUBMIT
from classifier_site.api.classifications import ClassificationView
from review.deciding import confirmations


class PromptView(ClassificationView):
    scopes = {"POST": SUBMIT}

    @extend_schema(operation_id="prompt", request=None, responses=shapes.replies({200: shapes.Result}, 404, 409))
    def post(self, request: Request, id: UUID) -> Response:
        """End a hold that is its requester's to confirm as REJECTED, `PROMPTED`: the agent will ask them itself."""
        confirmations.leave_to_prompt(self.find(id), person=self.key.person)
        return Response(result_with_delivery(self.find(id)))


class ReportView(ClassificationView):
    scopes = {"POST": SUBMIT}

    @extend_schema(
        operation_id="report", request=shapes.RunReport, responses=shapes.replies({200: shapes.Result}, 404, 409, 413)
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Say whether a call ran, after its prompt or its go-ahead. The outcome stays as it is."""
        confirmations.report(self.find(id), ran=self.body(shapes.RunReport).ran)
        return Response(result_with_delivery(self.find(id)))
