from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import render

from review.accounts.people import READ
from review.insights.figures import Insights
from review.views.access import ConsoleRequest, needs

PERIODS = {"1": "24 hours", "7": "7 days", "30": "30 days", "90": "90 days"}


@needs(READ)
def insights(request: ConsoleRequest) -> HttpResponse:
    days = request.GET["days"] if request.GET.get("days") in PERIODS else "7"
    context = {"insights": Insights(timedelta(days=int(days))), "periods": PERIODS, "days": days}
    return render(request, "review/insights.html", context)
