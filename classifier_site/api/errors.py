"""Turning every error of the API into one JSON body: `error`, `error_type` and `error_details`."""

import logging
from typing import Any

from django.conf import settings
from django.core import exceptions
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, UnreadablePostError
from django.views import defaults
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response

from classification.common.errors import Refusal
from classification.engine.admission import Rejection

logger = logging.getLogger(__name__)


def exception_handler(error: Exception, context: Any) -> Response | None:
    """Render an expected error as a refusal. Any other is left to Django, which logs it and calls `server_error`."""
    if (found := as_refusal(error)) is None:
        return None
    status, refusal = found
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if "retry_after" in refusal.details:
        headers["Retry-After"] = str(refusal.details["retry_after"])
    return Response(refusal.as_json(), status, headers=headers)


def as_refusal(error: Exception) -> tuple[int, Refusal] | None:
    """Return the HTTP status and the refusal for an expected error, or None for a fault."""
    match error:
        case Refusal():
            return error.status, error
        case Rejection():
            return 400, Refusal("INVALID_INPUT", str(error), **error.details)
        case exceptions.RequestDataTooBig():
            limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            return 413, Refusal("BODY_TOO_LARGE", f"The body is over {limit:,} bytes.", limit=limit)
        case exceptions.ValidationError() | exceptions.TooManyFieldsSent() | UnreadablePostError():
            return 400, Refusal("INVALID_INPUT", "The query string or the body could not be read.")
        case ValidationError(detail=dict() as fields):
            field, causes = next(iter(fields.items()))
            return 400, Refusal("INVALID_INPUT", f"{field}: {causes[0]}", field=field, cause=causes[0])
        case Http404():
            return 404, Refusal("NOT_FOUND", "This client has no such record.")
        case APIException():
            return error.status_code, Refusal(error.default_code.upper(), str(error.detail))
        case OperationalError() | InterfaceError():
            logger.warning("The database is unavailable: %s", error)
            return 503, Refusal(
                "DATABASE_UNAVAILABLE", "The database is unavailable. Send the request again.", retry_after=1
            )
    return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    is_host = isinstance(exception, exceptions.DisallowedHost)
    message = (
        "This host name is not allowed. Set SLUICE_URL or SLUICE_ALLOWED_HOSTS."
        if is_host
        else "The request could not be read."
    )
    return _for_api(request, 400, "BAD_REQUEST", message) or HttpResponse(message, "text/plain", status=400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "There is no such route or id. /api/v1/docs/ lists the routes."
    return _for_api(request, 404, "NOT_FOUND", message) or defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    message = "Sluice failed. Do not go ahead with the request."
    return _for_api(request, 500, "INTERNAL_ERROR", message) or defaults.server_error(request)


def _for_api(request: HttpRequest, status: int, error_type: str, message: str) -> JsonResponse | None:
    return (
        JsonResponse(Refusal(error_type, message).as_json(), status=status)
        if request.path.startswith("/api/")
        else None
    )
