"""Teams and their members."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from classification.audit import trail
from classification.engine.terms import Json
from classification.models import Classification, Team
from classifier_site.admin.base import actor


class TeamForm(forms.ModelForm[Team]):
    def clean_fallback(self) -> Team | None:
        fallback: Team | None = self.cleaned_data["fallback"]
        if fallback == self.instance:
            raise forms.ValidationError("A team cannot be its own fallback.")
        return fallback


@admin.register(Team)
class TeamAdmin(admin.ModelAdmin[Team]):
    form = TeamForm
    list_display = ["name", "people", "fallback"]
    filter_horizontal = ["members"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Team]:
        return super().get_queryset(request).select_related("fallback").prefetch_related("members")

    def get_readonly_fields(self, request: HttpRequest, obj: Team | None = None) -> list[str]:
        """House rules and stored requests know a team by its name."""
        return ["name"] if obj else []

    def get_fields(self, request: HttpRequest, obj: Team | None = None) -> list[Any]:
        return ["name", "members", "fallback", "provider_group"]

    def people(self, team: Team) -> str:
        return ", ".join(sorted(member.username for member in team.members.all() if member.is_active)) or "Nobody"

    def save_model(self, request: HttpRequest, obj: Team, form: Any, change: bool) -> None:
        form.before = _describe(Team.objects.get(pk=obj.pk)) if change else None
        super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        after = _describe(Team.objects.get(pk=form.instance.pk))
        _audit(request, form.instance, "edited" if change else "created", before=form.before, after=after)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, _, protected = super().get_deleted_objects(objs, request)
        if Classification.objects.filter(named_team__in=[team.name for team in objs]).exists():
            protected = [*protected, "Requests that a house rule gave to this team, which others could then read"]
        # What goes with a team needs no permission of its own.
        return deleted, counts, set(), protected

    def delete_model(self, request: HttpRequest, obj: Team) -> None:
        _audit(request, obj, "deleted", before=_describe(obj), after=None)
        super().delete_model(request, obj)


def _describe(team: Team) -> Json:
    return {
        "members": sorted(team.members.values_list("username", flat=True)),
        "fallback": team.fallback and team.fallback.name,
        "provider_group": team.provider_group,
    }


def _audit(request: HttpRequest, team: Team, change: str, *, before: Json | None, after: Json | None) -> None:
    event = trail.Event.TEAM_CHANGED
    trail.write(event, actor=actor(request), change=change, subject=team.name, before=before, after=after)
