"""What a person sees of the requests that were held under their own keys, and confirming one."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render

from classification.common.errors import Refusal
from classification.models import Classification
from classification.rounds.events import Kind
from review.accounts import teams
from review.accounts.people import READ, REQUEST
from review.deciding import confirmations
from review.display import marked_exchange, timeline
from review.views.access import ConsoleRequest, needs

MOST_LISTED = 100
ANSWERS = {"confirm": confirmations.confirm, "decline": confirmations.decline}


@needs(REQUEST)
def to_confirm(request: ConsoleRequest) -> HttpResponse:
    waiting = confirmations.waiting_for(request.user).select_related("classification")[:MOST_LISTED]
    return render(request, "review/to_confirm.html", {"waiting": waiting})


@needs(REQUEST)
def own_request(request: ConsoleRequest, id: UUID) -> HttpResponse:
    """Show one of the person's own requests, or take their answer to it."""
    classification = get_object_or_404(_once_held(request.user), id=id)
    if request.method == "POST":
        if not (answer := ANSWERS.get(request.POST.get("answer", ""))):
            return HttpResponseBadRequest("The answer must be confirm or decline.")
        try:
            answer(classification, person=request.user)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect("review:own-request", id)
    entries = timeline.entries_of(classification)
    context = {
        "c": classification,
        "may_confirm": confirmations.hold_for(classification, request.user),
        "said": marked_exchange.everything_said(classification),
        "timeline": [entry for entry in entries if entry.version and entry.kind != Kind.JUDGED],
    }
    return render(request, "review/own_request.html", context)


def is_their_page(user: User, id: UUID) -> bool:
    """Whether a request's `review_url` should take this person to `own_request`, and not to the reviewers' page."""
    own = _once_held(user).filter(id=id)
    if not (classification := own.first()):
        return False
    may_read = user.has_perm(READ) and teams.readable(own, user).exists()
    return not may_read or bool(confirmations.hold_for(classification, user))


def _once_held(user: User) -> QuerySet[Classification]:
    return Classification.objects.filter(person=user, hold__isnull=False)
