"""Who may open the console's pages, and the sign-in page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required, permission_required
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.cache import never_cache
from django_htmx.middleware import HtmxDetails

from review.access import single_sign_on
from review.views import unsent

View = Callable[..., HttpResponseBase]


class ConsoleRequest(HttpRequest):
    """For type checking: a request from somebody who is signed in."""

    user: User
    htmx: HtmxDetails


def needs(permission: str) -> Callable[[View], Any]:
    """A view decorator that requires a permission. Anyone not signed in is sent to sign in, and their form is kept."""

    def decorate(view: View) -> View:
        guarded: View = login_required(permission_required(permission, raise_exception=True)(view))

        @wraps(view)
        def keeping_the_form(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if request.method == "POST" and not request.user.is_authenticated:
                return unsent.sign_in_first(request)
            return unsent.for_the_script(request, guarded(request, **arguments))

        return never_cache(keeping_the_form)

    return decorate


class SignIn(LoginView):
    template_name = "review/sign_in.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(
            unsent=unsent.kept(self.request), has_provider=single_sign_on.is_set_up(), **context
        )


class AdminSignIn(SignIn):
    """The same page, at the address to which the admin sends whoever it does not let in."""

    next_page = "admin:index"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.user.is_authenticated and not request.user.is_staff:
            raise PermissionDenied
        return super().get(request, *args, **kwargs)
