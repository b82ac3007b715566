"""Queueing the Slack posts and pages that holds call for, and retrying them until they arrive.

Notices are worked out from the open holds. So a submission writes none, a crash loses none, and a hold that
changes hands or a channel that is added later is covered too.
"""

from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from classification.engine.terms import Json, Priority
from classification.models import Team
from escalation.models import Escalation
from review.accounts import teams
from review.models import Channel, Notice
from review.notices import paging
from review.notices.failure import Undelivered
from review.notices.slack import posts

LEASE = timedelta(seconds=60)
# Slack allows a channel one message a second.
REST_AFTER_SUCCESS = {Channel.Kind.SLACK: timedelta(seconds=1), Channel.Kind.PAGER: timedelta(seconds=10)}
FIRST_RETRY_SECONDS, LATEST_RETRY_SECONDS, LONGEST_RETRY_AFTER_SECONDS = 5, 60, 3600
CORRECTIONS_SHOWN_FOR = timedelta(days=1)
RECENT = timedelta(minutes=1)
BATCH = 500


def has_channels() -> bool:
    return _usable().exists()


def may_have_news() -> bool:
    """Whether `queue` might find anything to queue."""
    return has_channels() and (_recent().exists() or _outdated().exists())


def queue() -> None:
    """Queue notices for the holds that have just begun or fallen due. It is quick enough to run all the time."""
    _queue(_recent())


def sweep() -> None:
    """Queue notices for all open holds, which catches a change of team or priority, a new channel, or downtime.

    Also delete each removed channel whose posts have all been cleared.
    """
    _queue(Escalation.objects.queue())
    Channel.with_removed.filter(address=Channel.REMOVED).exclude(notices__shows_ending=False).delete()


def has_open_posts(owners: Iterable[Team]) -> bool:
    """Whether any of these teams has a post in Slack that still shows its hold as waiting."""
    theirs = _usable().filter(team__in=owners, kind=Channel.Kind.SLACK)
    return Notice.objects.filter(channel__in=theirs, post__isnull=False, shows_ending=False).exists()


def has_due(kind: str) -> bool:
    return _ready(kind).exists()


def send(kind: str) -> None:
    """Send one message on each channel that is ready: a Slack post or update, or one page for all that is new."""
    for channel in _ready(kind):
        with transaction.atomic():
            resting = Channel.with_removed.filter(pk=channel.pk, resting_until=channel.resting_until)
            is_ours = resting.update(resting_until=timezone.now() + LEASE)
        if is_ours:
            _attempt(channel)


def send_test(channel: Channel) -> None:
    """Send a test message at once, and record on the channel whether it arrived. Raises Undelivered."""
    words = f"This is a test. Sluice will tell the team {channel.team} of its holds here."
    stored = Channel.objects.filter(pk=channel.pk)
    try:
        if channel.kind == Channel.Kind.SLACK:
            posts.say(channel, words)
        else:
            paging.page(channel, "Sluice: a test", words, rings=True)
    except Undelivered as failure:
        stored.update(problem=str(failure))
        raise
    stored.update(problem="")


def _usable() -> QuerySet[Channel]:
    channels = Channel.with_removed.all()
    return channels if settings.SLACK_BOT_TOKEN else channels.exclude(kind=Channel.Kind.SLACK)


def _recent() -> QuerySet[Escalation]:
    lately = (timezone.now() - RECENT, timezone.now())
    return Escalation.objects.queue().filter(Q(created_at__gte=lately[0]) | Q(due_at__range=lately))


def _queue(holds: QuerySet[Escalation]) -> None:
    now = timezone.now()
    owed = [
        Notice(channel=channel, escalation_id=id, occasion=occasion, due_at=now)
        for channel, occasion, unannounced in _unannounced(holds)
        for id in unannounced.values_list("id", flat=True)[:BATCH]
    ]
    with transaction.atomic():
        Notice.objects.bulk_create(owed, ignore_conflicts=True)
        _outdated().update(due_at=now)


def _unannounced(holds: QuerySet[Escalation]) -> Iterator[tuple[Channel, str, QuerySet[Escalation]]]:
    """For each channel and occasion, the holds that call for a notice and have none yet."""
    if not holds.exists():
        return
    roster = teams.Roster()
    paged = {
        Notice.Occasion.IMMEDIATE: Q(priority=Priority.IMMEDIATE),
        Notice.Occasion.OVERDUE: Q(due_at__lte=timezone.now()),
    }
    for channel in _usable().exclude(address=Channel.REMOVED).select_related("team"):
        theirs = roster.for_team(holds, channel.team)
        for occasion, condition in (
            paged if channel.kind == Channel.Kind.PAGER else {Notice.Occasion.HELD: Q()}
        ).items():
            told = Notice.objects.filter(escalation=OuterRef("pk"), channel=channel, occasion=occasion)
            yield channel, occasion, theirs.filter(condition, ~Exists(told))


def _outdated() -> QuerySet[Notice]:
    """Slack posts whose exchange has changed since they were written, and the open ones of a removed channel."""
    watched = Q(shows_ending=False) | Q(sent_at__gte=timezone.now() - CORRECTIONS_SHOWN_FOR)
    now_at = F("escalation__classification__exchange__version")
    to_clear = Q(channel__address=Channel.REMOVED, shows_ending=False)
    return Notice.objects.filter(Q(watched, shown_version__lt=now_at) | to_clear, due_at=None)


def _ready(kind: str) -> QuerySet[Channel]:
    """The channels that have a notice due, and are not waiting out a rate limit or a retry."""
    due = Notice.objects.filter(due_at__lte=timezone.now()).values("channel")
    return _usable().filter(kind=kind, resting_until__lte=timezone.now(), pk__in=due)


def _attempt(channel: Channel) -> None:
    """Send a channel's next message, and record its success or when to retry."""
    # One statement, so that the version is never newer than what is shown under it.
    notices = channel.notices.select_related(
        "escalation__classification__exchange", "escalation__classification__client"
    )
    due = notices.filter(due_at__lte=timezone.now()).order_by("escalation__rank", "due_at", "escalation__created_at")
    is_slack = channel.kind == Channel.Kind.SLACK
    if not (batch := list(due[: 1 if is_slack else BATCH])):
        return
    rest, problem = REST_AFTER_SUCCESS[Channel.Kind(channel.kind)], ""
    try:
        changes: Json = {"due_at": None, "failures": 0, "sent_at": timezone.now()}
        if is_slack:
            changes |= posts.show(batch[0])
        else:
            paging.announce(channel, [notice.escalation for notice in batch])
    except Undelivered as failure:
        failures = min(notice.failures for notice in batch)
        # The notice waits longer than its channel, so that one which is always refused holds up no other.
        wait = timedelta(seconds=min(FIRST_RETRY_SECONDS * 2 ** min(failures, 10), LATEST_RETRY_SECONDS))
        changes = {"due_at": timezone.now() + wait, "failures": F("failures") + 1}
        rest = timedelta(seconds=min(failure.retry_after, LONGEST_RETRY_AFTER_SECONDS) or FIRST_RETRY_SECONDS)
        problem = str(failure)
    with transaction.atomic():
        Notice.objects.filter(pk__in=[notice.pk for notice in batch]).update(**changes)
        Channel.with_removed.filter(pk=channel.pk).update(resting_until=timezone.now() + rest, problem=problem)
