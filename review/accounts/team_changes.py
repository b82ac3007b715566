"""Recording a change of a team in the audit trail."""

from classification.audit import trail
from classification.audit.entries import sha256
from classification.engine.terms import Json
from classification.models import Team


def describe(team: Team) -> Json:
    """The team's settings, as the trail has them. A pager's address is a secret, so addresses are hashed."""
    return {
        "members": sorted(team.members.values_list("username", flat=True)),
        "fallback": team.fallback and team.fallback.name,
        "provider_group": team.provider_group,
        "channels": [
            {"to": str(channel), "address_hash": sha256(channel.address)[:12], "shows_text": channel.shows_text}
            for channel in team.channels.order_by("id")
        ],
    }


def audit(team: Team, *, before: Json | None, after: Json | None, actor: str) -> None:
    """Record two descriptions of the team. `before` is None for a new team, and `after` for a deleted one."""
    change = "created" if before is None else "deleted" if after is None else "edited"
    trail.write(trail.Event.TEAM_CHANGED, actor=actor, change=change, subject=team.name, before=before, after=after)
