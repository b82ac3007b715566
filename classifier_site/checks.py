"""The warnings of `check --deploy`, about settings, teams and channels that are only partly set up."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core import checks
from django.db import DatabaseError
from django.db.models import Count, Q

from classification.models import PolicyVersion, Team
from review.access import single_sign_on
from review.accounts import people
from review.models import Channel

GO_TOGETHER = (("SLACK_BOT_TOKEN", "SLACK_SIGNING_SECRET"), ("OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET"))


def settings_are_whole(**kwargs: Any) -> list[checks.Warning]:
    return list(_about_settings())


def teams_can_work(**kwargs: Any) -> list[checks.Warning]:
    try:
        return [*_about_teams(), *_about_policies(), *_about_channels()]
    except DatabaseError:
        # The check also runs before the first migration, and where the database cannot be reached.
        return []


def _about_settings() -> Iterator[checks.Warning]:
    for names in GO_TOGETHER:
        if 0 < len(missing := [f"SLUICE_{name}" for name in names if not getattr(settings, name)]) < len(names):
            yield _warning(1, f"{' and '.join(missing)} must be set too.", "See docs/teams.md.")
    if single_sign_on.is_set_up() and not any(settings.OIDC_ROLE_GROUPS.values()):
        yield _warning(2, "Single sign-on gives nobody a role.", "Set SLUICE_OIDC_REVIEWER_GROUPS.")
    if settings.OIDC_ISSUER.startswith("http:"):
        yield _warning(3, "SLUICE_OIDC_ISSUER is not https, so whoever is on the network can sign in.", "Use https.")
    if settings.SLACK_BOT_TOKEN and not settings.BEHIND_TLS_PROXY:
        yield _warning(4, "Slack's links and buttons need a public https address.", "Set SLUICE_URL.")


def _about_teams() -> Iterator[checks.Warning]:
    for team in Team.objects.exclude(members__in=people.reviewers()):
        yield _warning(5, f"The team {team} has no reviewer.", "Its holds go to its fallback, or to every reviewer.")
    if not single_sign_on.is_set_up():
        for team in Team.objects.exclude(provider_group=""):
            yield _warning(
                6, f"The team {team} has a sign-in group, but there is no provider.", "Set SLUICE_OIDC_ISSUER."
            )


def _about_policies() -> Iterator[checks.Warning]:
    staff = Team.objects.annotate(count=Count("members", Q(members__in=people.reviewers())))
    sizes = dict(staff.values_list("name", "count"))
    everybody = people.reviewers().count()
    for name, config in PolicyVersion.objects.filter(is_active=True).values_list("name", "config"):
        if 2 in config.get("approvals", {}).values() and everybody < 2:
            yield _warning(7, f"The policy {name} asks for two approvals, but there are not two reviewers.", "Add one.")
        for rule in config.get("house_rules", ()):
            which, team = f"The house rule {rule['name']!r} of the policy {name}", rule.get("team")
            if team and team not in sizes:
                yield _warning(8, f"{which} names the team {team}, which does not exist.", "Create it in the admin.")
            if rule.get("approvals") == 2 and (sizes.get(team) or everybody) < 2:
                yield _warning(7, f"{which} asks for two approvals, but has not two reviewers.", "Add one.")


def _about_channels() -> Iterator[checks.Warning]:
    for channel in Channel.objects.select_related("team"):
        which = f"{channel} of the team {channel.team}"
        if channel.problem:
            yield _warning(9, f"{which} is failing: {channel.problem}", "Mend it, and send a test from the admin.")
        if channel.kind != Channel.Kind.SLACK:
            continue
        if not settings.SLACK_BOT_TOKEN:
            yield _warning(10, f"{which} gets no posts.", "Set SLUICE_SLACK_BOT_TOKEN.")
        elif not people.reviewers().filter(teams=channel.team, slack_account__isnull=False).exists():
            yield _warning(11, f"Nobody can decide in {which}.", "Give its reviewers their Slack member IDs.")


def _warning(number: int, message: str, hint: str) -> checks.Warning:
    return checks.Warning(message, hint, id=f"sluice.W{number:03}")
