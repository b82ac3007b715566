"""An agent session's calls, the list of stopped sessions, and stopping one or lifting its stop."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from classification.common.errors import Refusal
from classification.models import Classification
from review.accounts import people, teams
from review.deciding import session_stops
from review.display import session_story
from review.views import unsent
from review.views.access import ConsoleRequest, needs
from review.views.lists import PAGE_SIZE


@needs(people.READ)
def session_page(request: ConsoleRequest, id: UUID) -> HttpResponse:
    """List the calls of a request's session that this person may read, newest first."""
    in_sessions = Classification.objects.filter(session__isnull=False).select_related("client")
    classification = get_object_or_404(teams.readable(in_sessions, request.user), id=id)
    page = Paginator(session_story.calls_for(classification, request.user), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"c": classification, "page": page, "stop": session_stops.stop_on(classification)}
    return render(request, "review/session.html", context)


@needs(people.READ)
def stopped_list(request: ConsoleRequest) -> HttpResponse:
    stopped = teams.readable(session_stops.in_force(), request.user)
    page = Paginator(stopped, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "review/stopped.html", {"page": page})


@require_POST
@needs(people.DECIDE)
def stop(request: ConsoleRequest, id: UUID) -> HttpResponse:
    classification = get_object_or_404(teams.readable(Classification.objects.all(), request.user), id=id)
    try:
        session_stops.stop(classification, note=request.POST.get("stop_note", ""), reviewer=request.user)
    except Refusal as refusal:
        messages.error(request, f"The session was not stopped. {refusal}")
    return redirect("review:request", id)


@require_POST
@needs(people.DECIDE)
def lift(request: ConsoleRequest, id: UUID) -> HttpResponse:
    try:
        session_stops.lift(id, reviewer=request.user)
        messages.success(request, "Lifted. The session's calls are judged as before.")
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(unsent.page_behind(request))
