"""Calling Slack's Web API."""

from http.client import HTTPException
from typing import Any

from django.conf import settings

from classification.common import network
from classification.common.addresses import parse_url
from classification.engine.terms import Json
from escalation.models import Escalation
from review.accounts import teams
from review.models import Channel, Notice
from review.notices.failure import Undelivered
from review.notices.slack import blocks

TIMEOUT_SECONDS = 10
NO_PREVIEWS = {"unfurl_links": False, "unfurl_media": False}
# Slack's errors for a post that was deleted or can no longer be edited. Trying again would change nothing.
BEYOND_UPDATING = ("message_not_found", "cant_update_message", "edit_window_closed", "is_archived")


def show(notice: Notice) -> Json:
    """Post the hold as it stands, or bring its post up to date. Gives the notice's new columns."""
    hold, post = notice.escalation, notice.post
    is_removed = notice.channel.address == Channel.REMOVED
    if is_removed and not hold.closed_at:
        message = blocks.remark("This channel no longer follows this hold. Look for it in Sluice.")
    else:
        # The hold may have gone to another team since it was posted.
        still_theirs = teams.Roster().for_team(Escalation.objects.filter(pk=hold.pk), notice.channel.team)
        message = blocks.about(hold, shows_text=notice.channel.shows_text and still_theirs.exists())
    if post:
        try:
            call("chat.update", **post, **message)
        except Undelivered as failure:
            if str(failure) not in BEYOND_UPDATING:
                raise
    elif not is_removed:
        reply = call("chat.postMessage", channel=notice.channel.address, **NO_PREVIEWS, **message)
        post = {"channel": reply["channel"], "ts": reply["ts"]}
    shows_ending = is_removed or bool(hold.closed_at)
    return {"post": post, "shown_version": hold.classification.exchange.version, "shows_ending": shows_ending}


def say(channel: Channel, words: str) -> None:
    call("chat.postMessage", channel=channel.address, **NO_PREVIEWS, **blocks.remark(words))


def call(method: str, *, seconds: int = TIMEOUT_SECONDS, **arguments: Any) -> Any:
    """Call a Web API method once, and give its reply. Raises Undelivered."""
    from slack_sdk import WebClient  # Only an installation with Slack pays for importing it.
    from slack_sdk.errors import SlackApiError, SlackClientError

    if not settings.SLACK_BOT_TOKEN:
        raise Undelivered("SLUICE_SLACK_BOT_TOKEN is not set.")
    # The outbox does the retrying.
    client = WebClient(
        settings.SLACK_BOT_TOKEN, settings.SLACK_API_URL, seconds, ssl=network.tls_context(), retry_handlers=[]
    )
    try:
        client.proxy = network.proxy_for(parse_url(settings.SLACK_API_URL))
        return client.api_call(method, json=arguments)
    except SlackApiError as error:
        reply = error.response
        wait = str(reply.headers.get("Retry-After", ""))
        why = reply.get("error") if reply.status_code in (200, 429) else None
        raise Undelivered(
            why or f"HTTP {reply.status_code}", retry_after=int(wait) if wait.isdecimal() else 0
        ) from None
    except (SlackClientError, OSError, HTTPException, ValueError) as error:
        raise Undelivered(f"{type(error).__name__}: {error}") from None
