"""The routes that store and read descriptions of uncompletable tasks."""

from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from classification.engine import admission
from classification.models import KeyScope
from classifier_site.api import shapes
from classifier_site.api.base import EITHER, KeyedView
from escalation.models import UncompletableTask
from escalation.uncompletable import (
    INTERNAL_ERROR,
    INVALID_INPUT,
    FailedTask,
    as_output,
    generate_uncompletable_task_output,
)

STATUSES = {None: 201, INVALID_INPUT: 400, INTERNAL_ERROR: 503}


class UncompletableTaskCreateView(KeyedView):
    scopes = {"POST": EITHER}

    @extend_schema(
        operation_id="describe_failure", request=FailedTask, responses=shapes.replies({201: shapes.TaskOutput}, 413)
    )
    def post(self, request: Request) -> Response:
        """Store and describe a task that could not be completed."""
        # The function checks the fields itself, so that it also logs a bad call.
        fields = admission.fields_of(admission.decode(request.body))
        output = generate_uncompletable_task_output(
            fields.get("task_id"), fields.get("failure_reason"), client=self.client
        )
        return Response(output, STATUSES[output.get("error_type")])


class UncompletableTaskDetailView(KeyedView):
    scopes = {"GET": EITHER}

    @extend_schema(operation_id="get_failure", responses=shapes.replies({200: shapes.TaskOutput}, 404))
    def get(self, request: Request, id: UUID) -> Response:
        """Read a description back. A personal key cannot, since descriptions are the whole client's."""
        if self.key.person:
            raise Http404
        own = {} if KeyScope.CONSUME in self.key.scopes else {"client": self.client}
        return Response(as_output(get_object_or_404(UncompletableTask, pk=id, **own)))
