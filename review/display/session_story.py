"""What led up to a call, for its page: the session's earlier calls, the scripts that it runs, and earlier denials."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from classification.engine.terms import Json, Risk
from classification.models import Classification
from classification.sessions import agent_sessions
from review.accounts import teams
from review.display.dangers import Run
from review.display.listings import Line
from review.display.marked_calls import visible

MOST_EARLIER = 8
PERIODS = {"session": "In the session", "hour": "In the last hour", "day": "In the last day"}


def calls_for(classification: Classification, reader: User) -> QuerySet[Classification]:
    """Query the calls of a request's session that this person may read, newest first."""
    calls = agent_sessions.rounds_of(classification).only("created_at", "text", "risk", "outcome", "outcome_state")
    return teams.readable(calls, reader)


def story_of(classification: Classification, reader: User) -> Json:
    """Return the template's data. A denial that this person may not read is only mentioned."""
    operations, totals = classification.verdict["operations"], classification.context.get("totals", {})
    denial_ids = {each["earlier_denial"] for each in operations if each.get("earlier_denial")}
    denials = list(teams.readable(Classification.objects.filter(id__in=denial_ids), reader).order_by("created_at"))
    earlier = []
    if classification.session:
        before = calls_for(classification, reader).filter(created_at__lt=classification.created_at)
        earlier = list(before[:MOST_EARLIER])
    # For a call with no session, the rules were given the day's totals in place of the session's.
    periods = [period for period in PERIODS if period in totals and (period != "session" or classification.session)]
    return {
        "earlier": earlier[::-1],
        "scripts": _scripts(operations),
        "denials": denials,
        "has_other_denial": len(denials) < len(denial_ids),
        "totals": [(PERIODS[period], totals[period]) for period in periods],
    }


def _scripts(operations: list[Json]) -> list[tuple[str, list[Line]]]:
    """Group the quoted lines by script, the gravest script first, and each one's lines in their order."""
    scripts: dict[str, dict[tuple[int | None, str], Line]] = {}
    for operation in operations:
        if (script := operation.get("script")) and script["text"]:
            run = Run(visible(script["text"]), "risk" if Risk(operation["risk_level"]).hold_priority else None)
            lines = scripts.setdefault(script["path"], {})
            lines.setdefault((script["line"], run.text), Line([run], script["line"]))
    return [(path, sorted(lines.values(), key=lambda line: line.number or 0)) for path, lines in scripts.items()]
