"""Keeping a form that was refused, so that its sender gets the page back with the reason and what they typed."""

from dataclasses import dataclass

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

SESSION_KEY = "unsent"
WRITTEN_FIELDS = ("question", "note", "request")
# Enough for the longest note and question, or a page of ticks, with every character escaped.
LONGEST_KEPT = 50_000


@dataclass(frozen=True)
class Unsent:
    """A refused form's fields, and why it was refused."""

    fields: QueryDict
    reason: str = ""

    @property
    def written(self) -> list[str]:
        return [text for name in WRITTEN_FIELDS if (text := self.fields.get(name))]


def page_behind(request: HttpRequest) -> str:
    """The page that a form was on. It may differ from the address posted to, which may take nothing but a POST."""
    match, referrer = request.resolver_match, request.headers.get("Referer", "")
    if match and match.view_name in ("review:request", "review:skip"):
        return reverse("review:request", kwargs=match.kwargs)
    if match and match.view_name == "review:bulk":
        return reverse("review:queue", query=request.GET)
    return referrer if url_has_allowed_host_and_scheme(referrer, request.get_host()) else reverse("review:queue")


def keep(request: HttpRequest, reason: str) -> None:
    """Keep a refused decision in the session, which lasts through signing in. Other forms may hold a password."""
    is_decision = request.resolver_match and request.resolver_match.view_name in ("review:request", "review:bulk")
    if is_decision and len(fields := request.POST.urlencode()) <= LONGEST_KEPT:
        request.session[SESSION_KEY] = {"page": page_behind(request), "fields": fields, "reason": reason}


def kept(request: HttpRequest) -> Unsent | None:
    found = request.session.get(SESSION_KEY)
    return Unsent(QueryDict(found["fields"]), found["reason"]) if found else None


def take(request: HttpRequest) -> Unsent:
    """Remove and give the form that was kept for this page, or else an empty one."""
    if (unsent := kept(request)) and request.session[SESSION_KEY]["page"].partition("?")[0] == request.path:
        del request.session[SESSION_KEY]
        return unsent
    return Unsent(QueryDict())


def sign_in_first(request: HttpRequest) -> HttpResponse:
    """Keep the form of somebody whose session has ended, and send them to sign in."""
    keep(request, "Your session had ended, so your decision was not recorded.")
    return redirect_to_login(page_behind(request))


def for_the_script(request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
    """Answer a form that console.js sent with the next page's address, since a script cannot read a redirect."""
    if "X-Sent-By-Script" in request.headers and isinstance(response, HttpResponseRedirect):
        return HttpResponse(status=204, headers={"X-Next-Page": response.url})
    return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """The page for a form with a bad CSRF token, as from a tab that was opened before the latest sign-in."""
    # Another site's form arrives without the session cookie, so it can neither fill in a form nor end a session.
    if request.user.is_authenticated:
        keep(request, "That page was from an earlier session, so your decision was not recorded.")
    context = {"unsent": Unsent(request.POST), "back": page_behind(request)}
    return render(request, "review/not_sent.html", context, status=403)
