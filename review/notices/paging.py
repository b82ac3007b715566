"""Paging a team, through Apprise. A page has no request text, which could not be erased from a phone."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.template.loader import render_to_string

from escalation.models import Escalation
from review.models import Channel
from review.notices.failure import Undelivered

if TYPE_CHECKING:
    from apprise import Apprise

TIMEOUT_SECONDS = 10
MOST_LISTED = 5


def announce(channel: Channel, holds: Sequence[Escalation]) -> None:
    """Send one page for those of the holds that are still open."""
    if items := [hold for hold in dict.fromkeys(holds) if not hold.closed_at]:
        title = f"Sluice: {len(items)} urgent or overdue request{'s' * (len(items) > 1)} for {channel.team}"
        page(channel, title, render_to_string("review/alert.txt", {"items": items[:MOST_LISTED]}).strip())


def page(channel: Channel, title: str, body: str) -> None:
    pager = _pager(channel.address)
    result = pager.notify(body, title, notify_type="warning", body_format="text", timeout=TIMEOUT_SECONDS)
    if not result:
        raise Undelivered(next((entry.message for entry in result.logs()), "It did not answer in time."))


def is_address(address: str) -> bool:
    """Whether Apprise takes this as exactly one address."""
    return len(_pager(address)) == 1


def _pager(address: str) -> "Apprise":
    from apprise import Apprise  # Its plugins take 20 MB, which most installations never need.

    return Apprise(address)
