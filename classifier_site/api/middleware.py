"""Middleware: request ids for every route, and optional trailing slashes for the API's."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

from classification.common import tracing

Handler = Callable[[HttpRequest], HttpResponseBase]


def request_ids(get_response: Handler) -> Handler:
    """Make the caller's `X-Request-ID` and `traceparent` known while its request is handled, and echo the first."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        ids = tracing.from_headers(request.META.get("HTTP_X_REQUEST_ID", ""), request.META.get("HTTP_TRACEPARENT", ""))
        token = tracing.current.set(ids)
        try:
            response = get_response(request)
        finally:
            tracing.current.reset(token)
        response.setdefault("X-Request-ID", ids.request_id)
        return response

    return middleware


def optional_trailing_slash(get_response: Handler) -> Handler:
    """Add a missing slash in place. Django would redirect, and most clients turn a redirected POST into a GET."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info.startswith("/api/") and not request.path_info.endswith("/"):
            request.path_info += "/"
        return get_response(request)

    return middleware
