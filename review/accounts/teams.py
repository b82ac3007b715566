"""Whose request it is. Every list, page, decision and notification takes its limits from here."""

from collections.abc import Collection
from functools import cached_property
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from classification.models import Classification, Team
from escalation.models import Escalation
from review.accounts import people

RowsT = TypeVar("RowsT", bound=QuerySet[Any])


def readable(rows: RowsT, user: User) -> RowsT:
    """The rows that this person may see. They are rounds, or rows that have a `classification`."""
    return rows if user.has_perm(people.READ_EVERY_TEAM) else assigned(rows, user)


def assigned(rows: RowsT, user: User) -> RowsT:
    """The rows that belong to this person's teams or to everybody. Their role is not checked."""
    return Roster().for_person(rows, user)


def is_assigned(classification: Classification, user: User) -> bool:
    return assigned(Classification.objects.filter(pk=classification.pk), user).exists()


def is_their_own(classification: Classification, user: User) -> bool:
    """Whether the request belongs to one of this person's teams or to none, and did not merely fall back to them."""
    owner = Roster().owner_of(classification)
    return owner is None or user.teams.filter(pk=owner.pk).exists()


def is_for_others(team_name: str, user: User) -> bool:
    """Whether a new hold for the team of that name would be kept from this person."""
    roster = Roster()
    line = next((roster.line_of(team) for team in roster.teams.values() if team.name == team_name), [])
    return bool(line) and not user.teams.filter(pk=line[0].pk).exists()


class Roster:
    """Finds each request's team from the teams as they are now, so a change of staff applies to old holds too."""

    def __init__(self) -> None:
        self.teams = {team.pk: team for team in Team.objects.all()}

    def owner_of(self, classification: Classification) -> Team | None:
        named = (team for team in self.teams.values() if team.name == classification.named_team)
        return next(named, None) or self.teams.get(classification.client.team_id or 0)

    def line_of(self, team: Team) -> list[Team]:
        """The team, its fallback, that one's fallback and so on, without those that have no reviewer."""
        line = [team]
        while (fallback := self.teams.get(line[-1].fallback_id or 0)) and fallback not in line:
            line.append(fallback)
        return [team for team in line if team.pk in self._staffed]

    def for_person(self, rows: RowsT, user: User) -> RowsT:
        if not self.teams:
            return rows
        path = _path_to_round(rows)
        unowned = self._names_no_team(path) & Q((f"{path}client__team", None))
        deserted = [team for team in self.teams.values() if not self.line_of(team)]
        for_everyone = unowned | (self._owned_by(deserted, path) & Exists(_holds(path).open()))
        return rows.filter(for_everyone | self._reaching(list(user.teams.all()), path))

    def for_team(self, rows: RowsT, team: Team) -> RowsT:
        return rows.filter(self._reaching([team], _path_to_round(rows)))

    def _reaching(self, teams: Collection[Team], path: str) -> Q:
        """Matches these teams' requests, the open holds of teams that they stand in for, and what fell back to them."""

        def where_they_are(place: int) -> Q:
            """Requests of the other teams whose `line_of` has one of `teams` at this place."""
            owners = [team for team in self.teams.values() if {*self.line_of(team)[place : place + 1]} & {*teams}]
            return self._owned_by([owner for owner in owners if owner not in teams], path)

        went_overdue = _holds(path).filter(due_at__lte=Coalesce("closed_at", timezone.now()))
        return (
            self._owned_by(teams, path)
            | (where_they_are(0) & Exists(_holds(path).open()))
            | (where_they_are(1) & Exists(went_overdue))
        )

    def _owned_by(self, teams: Collection[Team], path: str) -> Q:
        by_rule = Q((f"{path}named_team__in", [team.name for team in teams]))
        return by_rule | (self._names_no_team(path) & Q((f"{path}client__team__in", teams)))

    def _names_no_team(self, path: str) -> Q:
        """Matches the requests that no house rule gave to a team that exists."""
        return ~Q((f"{path}named_team__in", [team.name for team in self.teams.values()]))

    @cached_property
    def _staffed(self) -> set[int]:
        return set(Team.objects.filter(members__in=people.reviewers()).values_list("pk", flat=True))


def _path_to_round(rows: QuerySet[Any]) -> str:
    return "" if rows.model is Classification else "classification__"


def _holds(path: str) -> Any:
    return Escalation.objects.filter(classification=OuterRef(f"{path}pk"))
