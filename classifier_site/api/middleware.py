"""Middleware for the API's routes."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def optional_trailing_slash(get_response: Handler) -> Handler:
    """Add a missing slash in place. Django would redirect, and most clients turn a redirected POST into a GET."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info.startswith("/api/") and not request.path_info.endswith("/"):
            request.path_info += "/"
        return get_response(request)

    return middleware
