"""Making the database match an installation's file, in one transaction."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.crypto import salted_hmac

from classification.clients import bindings
from classification.clients.lockouts import locked_out_by
from classification.engine.model.cache import Progress, silently
from classification.engine.policy.definition import DEFAULT, PolicyError
from classification.engine.terms import Json
from classification.handoff.destinations import host_of, set_destination
from classification.importing.files import FileError
from classification.models import Client, Destination, Team
from classification.policies.active_policies import active_version
from classification.policies.differences import Difference, between
from classification.policies.policy_versions import house_rules
from classifier_site.installation import policies
from classifier_site.installation.file import ChannelEntry, ClientEntry, Installation, TeamEntry
from classifier_site.installation.policies import Overtaken, PolicyPlan
from review.accounts import team_changes
from review.accounts.people import Role
from review.deciding import two_approvals
from review.models import Channel
from review.notices import channels

ATTEMPTS = 3


@dataclass(frozen=True)
class ApplyReport:
    changes: list[Difference]
    console_rules: list[Difference]
    """The rules that were made in the console and stay in force, although the policies' configs lack them."""
    notices: list[str]


def apply(installation: Installation, *, dry_run: bool, actor: str, progress: Progress = silently) -> ApplyReport:
    """Make every change that the file asks for or, if one cannot be made, raise FileError and make none.

    A dry run makes the changes too, and rolls them back, so it finds the same mistakes as a real one.
    """
    for _ in range(ATTEMPTS):
        plans = []
        for name, entry in sorted(installation.policies.items()):
            with _blaming(f"policies.{name}"):
                plans.append(policies.plan(name, entry, actor=actor, progress=progress))
        # A `hold` that is made in the console goes in `default`, which applies under every policy.
        in_force = {DEFAULT: active_version(DEFAULT)} | {plan.wanted.name: plan.wanted for plan in plans}
        console_rules = [rule for version in in_force.values() for rule in policies.console_rules(version)]
        notices = [*_lockouts(installation, plans), *_observing_unsaid(installation)]
        with suppress(Overtaken), transaction.atomic():
            changes = _change(installation, plans, actor)
            transaction.set_rollback(dry_run)
            return ApplyReport(changes, console_rules, notices)
    raise FileError("was not applied, because others kept changing its policies meanwhile. Try again.")


def _change(installation: Installation, plans: Sequence[PolicyPlan], actor: str) -> list[Difference]:
    # Rows that do not exist yet cannot be locked, so two runs take turns on one that always does.
    Group.objects.select_for_update(no_key=True).get(name=Role.ADMIN)
    before = _describe(installation)
    _set_teams(installation.teams, actor)
    for plan in plans:
        with _blaming(f"policies.{plan.wanted.name}"):
            if installation.policies[plan.wanted.name].config:
                for rule in house_rules(plan.wanted):
                    _team_named(rule.get("team") or None)
            policies.carry_out(plan, actor=actor)
    for name, client in installation.clients.items():
        with _blaming(f"clients.{name}"):
            _set_client(name, client, actor)
    for queue, wanted in installation.destinations.items():
        if not Destination.objects.filter(queue=queue, url=wanted.url, secret=wanted.secret).exists():
            with _blaming(f"destinations.{queue}"):
                set_destination(queue, wanted.url, secret=wanted.secret, actor=actor)

    after = _describe(installation)
    if after != before:
        two_approvals.void_unentitled()
    return [*between(before, after, ""), *(change for plan in plans for change in plan.changes)]


def _set_teams(entries: dict[str, TeamEntry], actor: str) -> None:
    """Create or change the teams, and audit each that changed. All are created first, so any can be a fallback."""
    stored = Team.objects.select_for_update(no_key=True).filter(name__in=entries)
    before = {team.name: team_changes.describe(team) for team in stored}
    for name in [name for name in entries if name not in before]:
        with _blaming(f"teams.{name}"):
            Team(name=name).clean_fields()
        Team.objects.create(name=name)
    for name, entry in entries.items():
        team = Team.objects.get(name=name)
        with _blaming(f"teams.{name}"):
            _set_team(team, entry)
        if (after := team_changes.describe(team)) != before.get(name):
            team_changes.audit(team, before=before.get(name), after=after, actor=actor)


def _set_team(team: Team, entry: TeamEntry) -> None:
    if entry.has("fallback"):
        team.fallback = _team_named(entry.fallback)
    if entry.has("provider_group"):
        team.provider_group = entry.provider_group.strip()
    team.full_clean()
    team.save()
    if entry.has("members"):
        if team.provider_group:
            raise ValidationError("Its members come from its provider_group as they sign in, so it cannot list them.")
        people = User.objects.in_bulk(entry.members, field_name="username")
        if unknown := [name for name in entry.members if name not in people]:
            raise ValidationError(f"Nobody is named {unknown[0]!r}. `create_user` adds a person.")
        team.members.set(people.values())
    if entry.has("channels"):
        kept = [_set_channel(team, channel).pk for channel in entry.channels]
        for channel in team.channels.exclude(pk__in=kept):
            channels.remove(channel)


def _set_channel(team: Team, entry: ChannelEntry) -> Channel:
    """Add the channel, or update the one at its address, which keeps its unsent notices and its posts."""
    place = {"team": team, "kind": entry.kind, "address": entry.address}
    channel = Channel.objects.filter(**place).first() or Channel(**place)
    channel.shows_text = entry.shows_text
    channel.full_clean()
    channel.save(update_fields=["shows_text"] if channel.pk else None)
    return channel


def _set_client(name: str, entry: ClientEntry, actor: str) -> None:
    settings = entry.model_dump(exclude_unset=True)
    if entry.has("team"):
        settings["team"] = _team_named(entry.team)
    bindings.configure_client(name, actor=actor, **settings)


def _team_named(name: str | None) -> Team | None:
    team = Team.objects.filter(name=name).first()
    if name is not None and not team:
        raise ValidationError(f"No team is named {name!r}. Add it under `teams`.")
    return team


def _describe(installation: Installation) -> Json:
    """What is stored of the file's teams, clients and destinations, in a form that is safe to print."""
    teams = {team.name: team_changes.describe(team) for team in Team.objects.filter(name__in=installation.teams)}
    for team in teams.values():
        team["channels"] = [
            f"{channel['to']}{', showing text' * channel['shows_text']} {_fingerprint(channel['address_hash'])}"
            for channel in team["channels"]
        ]
    clients = Client.objects.filter(name__in=installation.clients).order_by("name")
    destinations = Destination.objects.filter(queue__in=installation.destinations).order_by("queue")
    return {
        "teams": teams,
        "clients": {client.name: bindings.describe(client) for client in clients},
        "destinations": {
            each.queue: {"url": f"{host_of(each.url)} {_fingerprint(each.url)}", "secret": _fingerprint(each.secret)}
            for each in destinations
        },
    }


def _fingerprint(secret: str) -> str:
    """Stand in for a secret, so that a change of it shows. The hash is keyed, so guesses cannot be tried against it."""
    return f"<{salted_hmac(__name__, secret, algorithm='sha256').hexdigest()[:8]}>"


def _lockouts(installation: Installation, plans: Sequence[PolicyPlan]) -> Iterator[str]:
    for plan in plans:
        for client, policy in locked_out_by(plan.wanted) if plan.changes else ():
            entry = installation.clients.get(client.name, ClientEntry())
            if policy not in [*entry.policies, *entry.kept_policies]:
                yield f"{client.name} has been using {policy}, and is refused it until it is bound."


def _observing_unsaid(installation: Installation) -> Iterator[str]:
    for client in Client.objects.filter(name__in=installation.clients, observing=True):
        if not installation.clients[client.name].has("observing"):
            yield f"{client.name} stays observing, so nothing of it is held. To enforce, write `observing: false`."


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    """Turn a mistake into a FileError that names this place in the file."""
    try:
        yield
    except (FileError, PolicyError) as error:
        raise FileError(f"{place}: {error}") from None
    except ValidationError as error:
        raise FileError(f"{place}: {' '.join(error.messages)}") from None
