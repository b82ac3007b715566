"""Paging a team, through Apprise. A page has no request text, which could not be erased from a phone."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlencode
from uuid import uuid4

from django.template.loader import render_to_string

from classification.engine.terms import Priority
from escalation.models import Escalation
from review.models import Channel
from review.notices.failure import Undelivered

if TYPE_CHECKING:
    from apprise import Apprise

TIMEOUT_SECONDS = 10
MOST_LISTED = 5
# PagerDuty and Splunk On-Call ring for the notification type "failure". These ignore it, and read their address.
RINGING_OPTIONS = {
    "ntfy": {"priority": "max"},
    "ntfys": {"priority": "max"},
    # Not "emergency": Apprise sends that as P5, which is the lowest.
    "opsgenie": {"priority": "p1"},
    "jira": {"priority": "p1"},
    "pover": {"priority": "high"},
    "pagertree": {"urgency": "critical"},
}
SPLUNK_SCHEMES = ("splunk", "victorops")


def announce(channel: Channel, holds: Sequence[Escalation]) -> None:
    """Send one page for those of the holds that are still open."""
    if items := [hold for hold in dict.fromkeys(holds) if not hold.closed_at]:
        title = f"Sluice: {len(items)} urgent or overdue request{'s' * (len(items) > 1)} for {channel.team}"
        body = render_to_string("review/alert.txt", {"items": items[:MOST_LISTED]}).strip()
        page(channel, title, body, rings=any(hold.priority == Priority.IMMEDIATE for hold in items))


def page(channel: Channel, title: str, body: str, *, rings: bool) -> None:
    """Send a page, at a severity that wakes a person if `rings`. Raises Undelivered."""
    pager = _pager(_ringing(channel.address) if rings else channel.address)
    severity = "failure" if rings else "warning"
    result = pager.notify(body, title, notify_type=severity, body_format="text", timeout=TIMEOUT_SECONDS)
    if not result:
        raise Undelivered(next((entry.message for entry in result.logs()), "It did not answer in time."))


def is_address(address: str) -> bool:
    """Whether Apprise takes this as exactly one address."""
    return len(_pager(address)) == 1


def _ringing(address: str) -> str:
    """The address with the options that make its service ring. An option that it already has is kept."""
    base, _, query = address.partition("?")
    scheme, _, place = base.lower().partition("://")
    options = RINGING_OPTIONS.get(scheme, {})
    if scheme in SPLUNK_SCHEMES and "/" not in place.rstrip("/"):
        # With no entity id in the path, all pages fold into one incident, which stays quiet once acknowledged.
        options = {"entity_id": f"sluice-{uuid4()}"}
    missing = {name: value for name, value in options.items() if name not in parse_qs(query.lower())}
    return f"{address.rstrip('?')}{'&' if query else '?'}{urlencode(missing)}" if missing else address


def _pager(address: str) -> "Apprise":
    from apprise import Apprise  # Its plugins take 20 MB, which most installations never need.

    return Apprise(address)
