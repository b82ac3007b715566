"""Checking the address of a team's Slack channel or pager, and removing one."""

import re

from review.models import Channel
from review.notices import paging


def mistake_in(kind: str, address: str) -> str | None:
    """Say what is wrong with the address, if anything. It is never quoted, since a pager's is a secret."""
    if kind == Channel.Kind.SLACK and not re.fullmatch(r"[CG][A-Z0-9]+|#[\w.-]+", address):
        return "Give the channel's ID, such as C024BE91L, or its name, such as #finance."
    if kind == Channel.Kind.PAGER and not paging.is_address(address):
        return "Give one Apprise URL, such as ntfys://host/topic or pagerduty://KEY@TOKEN."
    return None


def remove(channel: Channel) -> None:
    """Take a channel from its team. For a Slack channel, the outbox first clears its posts and then deletes it."""
    if channel.kind == Channel.Kind.SLACK:
        Channel.objects.filter(pk=channel.pk).update(address=Channel.REMOVED)
    else:
        channel.delete()
