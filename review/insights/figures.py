"""What a period's traffic and reviews say about how well the gate works."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from statistics import median
from typing import Any
from uuid import UUID

from django.db.models import Avg, Case, Count, Exists, F, Max, OuterRef, Q, QuerySet, Sum, Value, When
from django.db.models.fields.json import KT
from django.db.models.functions import Trunc
from django.utils import timezone

from classification.engine.terms import RISK_HOLDS, Json, Reason, State
from classification.evaluation.report import rate
from classification.models import Classification, DecidedBy, ExchangeEvent
from escalation.llm import client, meter
from escalation.models import LlmCall
from review.deciding import comparisons
from review.deciding.comparisons import Comparison
from review.insights.charts import Bar, bars, periods
from review.insights.daily import days_covered
from review.insights.routing import Routing
from review.models import Decision


@dataclass
class Insights:
    period: timedelta

    def __post_init__(self) -> None:
        self.since = timezone.now() - self.period
        self.requests = Classification.objects.filter(created_at__gte=self.since).order_by()
        self.enforced = self.requests.filter(enforced=True)
        self.decisions = Decision.objects.filter(created_at__gte=self.since).order_by()

    @cached_property
    def reviewed(self) -> list[Comparison]:
        return list(comparisons.decided_since(self.since))

    @cached_property
    def _checked_calls(self) -> set[UUID]:
        checks = self.decisions.filter(classification__is_call=True, classification__spot_check__isnull=False)
        return set(checks.values_list("classification", flat=True))

    def missed_holds(self) -> Json:
        """The share of spot-checked tool calls that a reviewer would have stopped."""
        return rate(not review.is_released for review in self.reviewed if review.round_id in self._checked_calls)

    @cached_property
    def totals(self) -> Json:
        totals = self.requests.aggregate(
            all=Count("id"),
            gated=Count("id", Q(enforced=True)),
            held=Count("id", Q(enforced=True, hold__isnull=False)),
        )
        return totals | {
            "observed": totals["all"] - totals["gated"],
            "escalation_rate": totals["held"] / totals["gated"] if totals["gated"] else None,
        }

    def volume(self) -> list[Bar]:
        unit, style = ("hour", "%a %H:00") if self.period <= timedelta(days=1) else ("day", "%d %b")
        if self.period > timedelta(days=30):
            unit, style = "week", "Week of %d %b"
        rows = self.requests.values_list(Trunc("created_at", unit)).annotate(count=Count("id"))
        counts = Counter(dict.fromkeys(periods(unit, since=self.since), 0))
        counts.update({timezone.make_naive(start): count for start, count in rows})
        return bars((start.strftime(style), count) for start, count in sorted(counts.items())) if rows else []

    @cached_property
    def _categories(self) -> list[Any]:
        name = Case(When(is_call=True, category="", then=Value("tool calls")), default="category")
        rows = self.requests.values(name=name).annotate(count=Count("id"), mean=Avg("confidence"))
        return list(rows.order_by("-count", "name").values_list("name", "count", "mean"))

    def volume_by_category(self) -> list[Bar]:
        return bars((name, count) for name, count, _ in self._categories)

    def confidence_by_category(self) -> list[Bar]:
        return bars(
            ((name, mean) for name, _, mean in self._categories if name and mean is not None), style="{:.2f}", full=1
        )

    def escalation_reasons(self) -> list[Bar]:
        """Each escalated request once, under the reason for which it was first held."""
        holds = ExchangeEvent.objects.filter(kind=ExchangeEvent.Kind.HELD)
        earlier = holds.filter(exchange=OuterRef("exchange"), classification=OuterRef("classification"))
        firsts = holds.filter(~Exists(earlier.filter(id__lt=OuterRef("id"))), classification__in=self.enforced)
        reasons = firsts.values_list(KT("details__hold__escalation_reason"))
        return bars(reasons.annotate(count=Count("id")).order_by("-count"))

    def settled_by(self) -> list[Bar]:
        settled = self.enforced.exclude(decided_by="").filter(use__isnull=False)
        counts = dict(_counts(settled, "decided_by"))
        automatic = counts.pop(DecidedBy.CLASSIFIER, 0)
        semantic = settled.filter(decided_by=DecidedBy.CLASSIFIER, ladder__1__isnull=False).count()
        shares = {"rules": automatic - semantic, "semantic": semantic, **counts}
        total = sum(shares.values())
        return bars(((tier, count / total) for tier, count in shares.items()), style="{:.0%}", full=1) if total else []

    @cached_property
    def time_to_decision(self) -> list[Json]:
        waits = list(
            self.decisions.filter(occasion=Decision.Occasion.HOLD).values_list(
                "escalation__priority", "waited_seconds", "created_at", "escalation__due_at"
            )
        )
        return [
            {
                "priority": priority,
                "count": len(seconds := sorted(wait[1] or 0 for wait in waits if wait[0] == priority)),
                "median": median(seconds),
                "slowest_tenth": seconds[int(0.9 * len(seconds))],
                "in_time": sum(decided <= due for p, _, decided, due in waits if p == priority) / len(seconds),
            }
            for priority in sorted({wait[0] for wait in waits}, reverse=True)
        ]

    def confusion(self) -> Json:
        choices = [
            (r.said["primary_category"] or "", r.decided["primary_category"] or "")
            for r in self.reviewed
            if r.is_released
        ]
        cells = Counter((said, chosen) for said, chosen in choices if said != chosen)
        columns = sorted({chosen for _, chosen in cells})
        rows = [
            (said, [cells.get((said, chosen), 0) for chosen in columns]) for said in sorted({said for said, _ in cells})
        ]
        return {"columns": columns, "rows": rows}

    @cached_property
    def spot_check_errors(self) -> Json:
        return rate(not review.was_right for review in self.spot_checks)

    @property
    def spot_checks(self) -> list[Comparison]:
        worded = (review for review in self.reviewed if review.round_id not in self._checked_calls)
        return [review for review in worded if review.occasion == Decision.Occasion.SPOT_CHECK]

    def marks(self) -> dict[str, int]:
        return {mark: sum(review.mark == mark for review in self.reviewed) for mark in Decision.Mark.values}

    def llm(self) -> Json | None:
        """What the LLM cost, and how often people who looked at the same request chose the same category."""
        calls = LlmCall.objects.filter(started_at__gte=self.since)
        if not client.is_configured() and not calls.exists():
            return None
        agreements = [
            review.is_released and review.llm_step["category"] == review.decided["primary_category"]
            for review in self.reviewed
            if review.llm_step and review.llm_step["category"] and review.occasion == Decision.Occasion.HOLD
        ]
        return {
            "uses": list(calls.values("purpose").annotate(calls=Count("id"), tokens=Sum("tokens")).order_by("purpose")),
            "left": meter.tokens_left(),
            "reviewers": rate(agreements),
            "spot_checks": rate(review.was_right for review in self.spot_checks if review.llm_step),
        }

    def routing(self) -> list[Routing]:
        """The routing figures of each policy that had worded requests, the busiest first."""
        names = [name for name, _ in _counts(self.requests.filter(is_call=False).exclude(policy=""), "policy")]
        return [Routing(name, since=self.since, checked=self.spot_checks) for name in names]

    def observed_clients(self) -> list[Json]:
        """What enforcing would have cost each observing client a day, and what it would have stopped."""
        observed = self.requests.filter(enforced=False)
        rows = observed.values("client", "client__name", "client__observing").annotate(
            last=Max("created_at"),
            requests=Count("id"),
            reviews=Count("id", Q(state=State.ESCALATED) & ~Q(requester_would_confirm=True)),
            risky=Count("id", Q(reason__in=RISK_HOLDS)),
            questions=Count("id", Q(state=State.NEEDS_CLARIFICATION)),
            errors=Sum(1 - F("probability"), filter=Q(reason=Reason.LOW_CONFIDENCE), default=0),
        )
        return [self._per_day(row) for row in rows.order_by("client__name")]

    def _per_day(self, row: Any) -> Json:
        """One client's counts, divided by the days for which it was observed."""
        observed = Classification.objects.filter(client=row["client"], enforced=False)
        days = days_covered(observed, since=self.since, until=None if row["client__observing"] else row["last"])
        counts = ("requests", "reviews", "risky", "questions", "errors")
        return {"name": row["client__name"]} | {name: row[name] / days for name in counts}


def _counts(rows: QuerySet[Any], field: str) -> list[tuple[str, int]]:
    return list(rows.values_list(field).annotate(count=Count("pk")).order_by("-count"))
