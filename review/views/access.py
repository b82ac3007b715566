from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.decorators import login_required, permission_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.cache import never_cache
from django_htmx.middleware import HtmxDetails

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class ConsoleRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


def needs(permission: str) -> Callable[[View], Any]:
    """Strangers are sent to sign in; a person without the permission is told so."""
    return lambda view: never_cache(login_required(permission_required(permission, raise_exception=True)(view)))
