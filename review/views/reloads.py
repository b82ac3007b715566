"""Recognising the reload of a page that showed a new key or token.

That page answers the form directly, since a redirect would have to store the secret. So a reload sends the form again.
"""

from django.http import HttpRequest

from classification.audit.entries import sha256

SESSION_KEY = "made_a_secret"
MOST_REMEMBERED = 20
ALREADY_MADE = "That was made already, and cannot be shown again. If you did not copy it, revoke it and make another."


def remember(request: HttpRequest) -> None:
    request.session[SESSION_KEY] = [*request.session.get(SESSION_KEY, []), _digest(request)][-MOST_REMEMBERED:]


def is_reload(request: HttpRequest) -> bool:
    return _digest(request) in request.session.get(SESSION_KEY, [])


def _digest(request: HttpRequest) -> str:
    # Django masks the CSRF token anew for each page, so the same values typed in again give another digest.
    return sha256(request.POST.urlencode())
