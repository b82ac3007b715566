"""The query designer, saved queries and drafts."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from classification.audit import trail
from classification.common.errors import Refusal
from classification.engine.terms import Json
from classification.models import Team
from classification.privacy.masking import masked
from escalation.llm import client
from review.accounts.people import QUERY, READ_EVERY_TEAM, actor_of
from review.insights.charts import bars
from review.models import Draft, SavedQuery
from review.queries import datasets, designer, drafts, running
from review.queries.built_in import BUILT_IN
from review.queries.description import validated
from review.views.access import ConsoleRequest, needs
from review.views.downloads import csv_lines, download

MOST_EXPORTED = 100_000
PERIODS = {1: "Last hour", 24: "24 hours", 168: "7 days", 720: "30 days", 2160: "90 days", 8760: "A year"}


@needs(QUERY)
def queries(request: ConsoleRequest) -> HttpResponseBase:
    """Show the designer, and run, save, export or draft the query in it."""
    if request.method != "POST":
        name = request.GET.get("saved")
        saved = {**BUILT_IN, **{query.name: query.query for query in request.user.saved_queries.all()}}
        if name in saved:
            return _run(request, saved[name])
        return _page(request, {"dataset": request.GET.get("dataset")})
    description = designer.read_form(request.POST)
    try:
        match request.POST.get("do"):
            case "save" | "replace":
                _save(request, description)
            case "export":
                return _export(request, description)
            case "draft":
                return _draft(request, description)
    except Refusal as refusal:
        return _page(request, description, problem=refusal)
    return _run(request, description)


@needs(QUERY)
def draft(request: ConsoleRequest, id: UUID) -> HttpResponse:
    """Show a draft, which the page polls while the LLM works. An accepted one fills the designer, but is not run.

    Any other ending replaces only the drafting panel, so that edits made meanwhile stay.
    """
    found = get_object_or_404(Draft, id=id, user=request.user)
    if request.htmx and found.state == Draft.State.WORKING:
        return HttpResponse(status=204)
    if request.htmx and found.query:
        return HttpResponseClientRefresh()
    being_built = request.session.get("designer", {}).get(str(id))
    description = found.query or being_built or found.start or {}
    return _page(request, description, draft=found, failure=drafts.MESSAGES.get(found.code))


@require_POST
@needs(QUERY)
def delete_saved(request: ConsoleRequest, id: int) -> HttpResponse:
    """Delete a saved query."""
    get_object_or_404(SavedQuery, id=id, owner=request.user).delete()
    return redirect("review:queries")


def _run(request: ConsoleRequest, description: Json) -> HttpResponse:
    try:
        table = running.run(description, user=request.user)
    except Refusal as refusal:
        return _page(request, description, problem=refusal)
    groups, first = len(table.query.group_by), table.query.measures[0]
    pairs = [(_label(row[:groups]), row[groups]) for row in table.rows]
    return _page(
        request,
        table.query.model_dump(),
        table=table,
        chart=bars(pairs, style=first.style) if groups else None,
        charted=first.name,
        omits_teams=not request.user.has_perm(READ_EVERY_TEAM) and Team.objects.exists(),
    )


def _label(cells: list[object]) -> str:
    return " · ".join(str(cell) or "none" for cell in cells if cell is not None)


def _save(request: ConsoleRequest, description: Json) -> None:
    query = validated(description, datasets.visible_to(request.user))
    try:
        name = forms.CharField(max_length=100).clean(request.POST.get("name"))
    except forms.ValidationError:
        raise Refusal("INVALID_INPUT", "Give the query a name of at most 100 characters.") from None
    if name in BUILT_IN:
        raise Refusal("INVALID_INPUT", f"“{name}” comes with Sluice. Choose another name.")
    is_taken = request.user.saved_queries.filter(name=name).exclude(query=query.model_dump()).exists()
    if is_taken and (request.POST["do"], request.POST.get("replacing")) != ("replace", name):
        raise Refusal("NAME_TAKEN", f"You have another query named “{name}”. Replace it, or choose a new name.")
    SavedQuery.objects.update_or_create(owner=request.user, name=name, defaults={"query": query.model_dump()})
    messages.success(request, f"Saved “{name}”.")


def _export(request: ConsoleRequest, description: Json) -> HttpResponseBase:
    table = running.run(description, user=request.user, most_rows=MOST_EXPORTED)
    if table.is_cut_short:
        raise Refusal("TOO_LARGE", f"There are over {MOST_EXPORTED:,} rows to export. Try a shorter period.")
    trail.write(
        trail.Event.EXPORT,
        actor=actor_of(request.user),
        what="query",
        query=masked(table.query.model_dump()),
        rows=len(table.rows),
    )
    return download("query.csv", csv_lines(table.columns, table.records()))


def _draft(request: ConsoleRequest, description: Json) -> HttpResponse:
    """Ask the LLM for a draft, and go to its page."""
    try:
        refining = forms.UUIDField(required=False).clean(request.POST.get("earlier"))
    except forms.ValidationError:
        raise Refusal("INVALID_INPUT", "There is no such draft.") from None
    query = description if "refine" in request.POST else None
    asked = drafts.ask(request.POST.get("request", ""), user=request.user, query=query, refining=refining)
    # Kept to refill the designer if the draft gives no query. It may be invalid, so it cannot be the draft's `start`.
    request.session["designer"] = {str(asked.id): masked(description)}
    return redirect(reverse("review:draft", args=[asked.id]))


def _page(request: ConsoleRequest, description: Json, **extra: object) -> HttpResponse:
    """Render the designer with a description in it."""
    visible = datasets.visible_to(request.user)
    if description.get("dataset") not in visible:
        description = {"dataset": next(iter(visible), None)}
    hours = str(description.get("last_hours", 168))
    context = {
        "description": description,
        "datasets": list(visible),
        "form": designer.form_rows(description, visible[description["dataset"]]) if visible else None,
        "periods": {hours: f"{hours} hours"} | {str(value): label for value, label in PERIODS.items()},
        "hours": hours,
        "built_in": list(BUILT_IN),
        "saved": request.user.saved_queries.order_by("name"),
        "has_llm": client.is_configured(),
    }
    is_refused = "problem" in extra and request.method == "POST"
    return render(request, "review/queries.html", context | extra, status=400 if is_refused else 200)
