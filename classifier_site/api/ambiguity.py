"""The route of the ambiguity gate."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from classification.intake.ambiguity_checks import AmbiguityQuestion, run_check
from classifier_site.api import shapes
from classifier_site.api.base import SUBMIT, KeyedView


class AmbiguityView(KeyedView):
    scopes = {"POST": SUBMIT}

    @extend_schema(
        operation_id="check_ambiguity",
        request=AmbiguityQuestion,
        responses=shapes.replies({200: shapes.AmbiguityCheck}, 413),
    )
    def post(self, request: Request) -> Response:
        """Check whether a message can be routed as it stands."""
        check = run_check(self.body(AmbiguityQuestion), client=self.client)
        return Response({"check_id": check.id, **check.output})
