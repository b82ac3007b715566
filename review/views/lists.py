"""The queue, the spot checks and the history."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, TextField, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Left, Length
from django.db.models.lookups import LessThan
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from classification.engine.terms import Risk
from classification.models import ExchangeEvent
from classification.rounds.search import in_fields, mentions, search
from escalation.models import Escalation
from review.accounts import teams
from review.accounts.people import DECIDE, READ, REQUEST
from review.deciding import decision_rules, decisions, two_approvals
from review.display.hold_reasons import SHORT_REASONS
from review.models import Decision, SpotCheck
from review.views import unsent
from review.views.access import ConsoleRequest, needs
from review.views.forms import BulkForm, ListFilter, first_error

PAGE_SIZE = 50
MOST_PAGES = 1_000_000
LONGEST_CALL_IN_A_ROW = 30_000
LARGE_COLUMNS = (
    "classification__verdict",
    "classification__context",
    "classification__original_text",
    "classification__tool_call",
)


@needs(REQUEST)
def queue(request: ConsoleRequest) -> HttpResponse:
    if not request.user.has_perm(READ):
        return redirect("review:to-confirm")
    if not request.htmx:
        request.session.pop("skipped", None)
    everything = teams.readable(Escalation.objects.queue(), request.user)
    filters = _filters(request)
    shown = _matching(everything, filters)
    if filters.get("reason"):
        shown = shown.filter(reason=filters["reason"])
    if filters.get("risk"):
        shown = shown.filter(classification__hold__risk_level=filters["risk"])
    first_approvals = two_approvals.awaiting_a_second().filter(classification=OuterRef("classification"))
    shown = shown.select_related("claimed_by", "classification__exchange").annotate(
        in_bulk=decisions.can_settle_in_bulk(), first_approver=Subquery(first_approvals.values("reviewer_name")[:1])
    )
    page = _page(request, shown)
    sent = None if request.htmx else unsent.take(request)
    is_filtered = any(filters.values())
    context = {
        "page": page,
        "waiting": everything.count() if is_filtered else page.paginator.count,
        "rows": [(item, _tick(item)) for item in page],
        "unsent": sent,
        "ticked": sent.fields.getlist("item") if sent else [],
        "all_taken": bool(page)
        and not page.has_next()
        and all(item.is_claimed and item.claimed_by != request.user for item in page),
        "filters": filters,
        "is_filtered": is_filtered,
        "reasons": SHORT_REASONS,
        "risks": list(Risk),
    }
    return render(request, "review/queue_live.html" if request.htmx else "review/queue.html", context)


@require_POST
@needs(DECIDE)
def bulk(request: ConsoleRequest) -> HttpResponse:
    form = BulkForm(request.POST)
    if not form.is_valid():
        unsent.keep(request, first_error(form))
        return redirect(unsent.page_behind(request))
    proposed = decision_rules.ProposedDecision(
        decision_rules.Action(form.cleaned_data["action"]), note=form.cleaned_data["note"]
    )
    settled, problems = decisions.decide_in_bulk(form.cleaned_data["item"], proposed, reviewer=request.user)
    if settled:
        messages.success(request, f"Settled {settled} request{'s' * (settled > 1)}.")
    if problems:
        unsent.keep(request, " ".join(f"{count} not settled. {why}" for why, count in Counter(problems).items()))
    return redirect(unsent.page_behind(request))


@needs(READ)
def spot_check_list(request: ConsoleRequest) -> HttpResponse:
    page = _page(request, teams.readable(SpotCheck.objects.waiting(), request.user).select_related("claimed_by"))
    return render(request, "review/spot_checks.html", {"page": page})


@needs(READ)
def history(request: ConsoleRequest) -> HttpResponse:
    filters = _filters(request)
    decided = teams.readable(Decision.objects.order_by("-created_at"), request.user)
    found = _matching(decided, filters, "reviewer_name", "note")
    # The history only grows, so it is counted no further than it takes to know whether there is a next page.
    page = _page(request, found[: _page_number(request) * PAGE_SIZE + 1])
    return render(request, "review/history.html", {"page": page, "filters": filters})


def _filters(request: ConsoleRequest) -> dict[str, str]:
    form = ListFilter(request.GET)
    form.is_valid()
    return form.cleaned_data


def _page_number(request: ConsoleRequest) -> int:
    try:
        return int(forms.IntegerField(min_value=1, max_value=MOST_PAGES).clean(request.GET.get("page")))
    except forms.ValidationError:
        return 1


def _matching(rows: QuerySet[Any], filters: dict[str, str], *own_fields: str) -> QuerySet[Any]:
    if filters.get("session"):
        rows = rows.filter(classification__session=filters["session"])

    def has_word(word: str) -> Q:
        return mentions(word, exchange="classification__exchange") | in_fields(own_fields, word)

    return search(rows, filters.get("q", ""), ids=["classification_id"], has_word=has_word)


def _tick(item: Escalation) -> str:
    """The value of a row's tick box, which `BulkForm` reads."""
    classification = item.classification
    return f"{classification.id}:{classification.revision}:{classification.exchange.version}"


def _page(request: ConsoleRequest, rows: QuerySet[Any]) -> Any:
    """One page of a list. Each row gets the few words that it shows, without the large columns they come from."""

    def latest(kind: str, field: str) -> Subquery:
        events = ExchangeEvent.objects.filter(exchange=OuterRef("classification__exchange"), kind=kind)
        return Subquery(events.order_by("-version").values(text=Left(KT(f"details__{field}"), 400))[:1])

    is_small_call = LessThan(Length(Cast("classification__tool_call", TextField())), LONGEST_CALL_IN_A_ROW)
    rows = rows.select_related("classification__client__team").defer(*LARGE_COLUMNS)
    page = Paginator(rows, PAGE_SIZE).get_page(_page_number(request))
    page.object_list = page.object_list.annotate(  # type: ignore[attr-defined]
        verdict=F("classification__verdict"),
        call=Case(When(is_small_call, then="classification__tool_call")),
        answer=latest(ExchangeEvent.Kind.ANSWERED, "answer"),
        warning=latest(ExchangeEvent.Kind.WARNED, "warning"),
    )
    return page
