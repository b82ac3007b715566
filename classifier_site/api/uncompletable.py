from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from classification.models import Scope
from classifier_site.api import shapes
from classifier_site.api.base import EITHER, KeyedView
from escalation.models import UncompletableTask
from escalation.uncompletable import FailedTask, as_output, generate_uncompletable_task_output


class Collection(KeyedView):
    scopes = {"POST": EITHER}

    @extend_schema(
        operation_id="describe_failure", request=FailedTask, responses=shapes.replies({201: shapes.TaskOutput}, 413)
    )
    def post(self, request: Request) -> Response:
        """Store and describe a task that could not be completed."""
        task = self.body(FailedTask)
        output = generate_uncompletable_task_output(task.task_id, task.failure_reason, client=self.client)
        return Response(output, 503 if "error" in output else 201)


class One(KeyedView):
    scopes = {"GET": EITHER}

    @extend_schema(operation_id="get_failure", responses=shapes.replies({200: shapes.TaskOutput}, 404))
    def get(self, request: Request, id: UUID) -> Response:
        """Read a description back."""
        own = {} if Scope.CONSUME in self.key.scopes else {"client": self.client}
        return Response(as_output(get_object_or_404(UncompletableTask, pk=id, **own)))
