"""The Insights page."""

from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import render

from review.accounts import teams
from review.accounts.people import CONFIGURE, READ
from review.insights import holds
from review.insights.figures import Insights
from review.views.access import ConsoleRequest, needs

PERIODS = {"1": "24 hours", "7": "7 days", "30": "30 days", "90": "90 days"}


@needs(READ)
def insights(request: ConsoleRequest) -> HttpResponse:
    days = request.GET["days"] if request.GET.get("days") in PERIODS else "7"
    figures = Insights(timedelta(days=int(days)))
    context: dict[str, object] = {"insights": figures, "periods": PERIODS, "days": days}
    grouping = request.GET["holds"] if request.GET.get("holds") in holds.GROUPINGS else "cause"
    context |= {
        "holds": holds.ranked(figures.since, grouping),
        "missed": teams.readable(holds.missed(figures.since), request.user)[: holds.MOST_ROWS],
        "groupings": list(holds.GROUPINGS),
        "grouping": grouping,
        "may_configure": request.user.has_perm(CONFIGURE),
    }
    return render(request, "review/insights.html", context)
