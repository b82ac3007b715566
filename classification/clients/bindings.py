"""What the operator has decided about a client: which policies it may name, and where its calls act."""

from collections.abc import Sequence
from typing import TypedDict, Unpack

from django.core.exceptions import ValidationError
from django.db import transaction

from classification.audit import trail
from classification.common.errors import Forbidden
from classification.engine.judge import Engine
from classification.engine.terms import Json
from classification.models import Client, Team
from classification.policies import active_policies


class ClientSettings(TypedDict, total=False):
    """The fields of a Client that an operator sets."""

    policies: Sequence[str]
    kept_policies: Sequence[str]
    environment: str
    team: Team | None
    observing: bool
    allows_personal_keys: bool


@transaction.atomic
def configure_client(name: str, *, actor: str, **settings: Unpack[ClientSettings]) -> Client:
    """Create or change a client, and audit what changed. A setting that is left out keeps its value.

    For example, `configure_client("support-bot", policies=["refunds"], environment="production", actor=actor)`.
    """
    client = Client.objects.select_for_update(no_key=True).filter(name=name).first() or Client(name=name)
    is_new, before = client.pk is None, describe(client)
    for field, value in settings.items():
        setattr(client, field, value)
    client.environment = client.environment.strip()
    client.policies = list(dict.fromkeys(client.policies))
    client.kept_policies = [] if client.policies else sorted(client.kept_policies)
    check_policies_exist([*client.policies, *client.kept_policies])
    client.full_clean()
    changed = {field: value for field, value in describe(client).items() if value != before[field]}
    if is_new or changed:
        client.save()
        trail.write(
            trail.Event.CLIENT_CHANGED,
            actor=actor,
            change="created" if is_new else "edited",
            subject=name,
            before=None if is_new else {field: before[field] for field in changed},
            after={"name": name, **changed} if is_new else changed,
        )
    return client


def check_policies_exist(names: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in active_policies.policy_names()]:
        raise ValidationError(f"No policy is named {unknown[0]!r}. `load_policy` adds one.")


def check_may_name(client: Client, policy: str | None) -> None:
    """Refuse a policy that is not among those that the client is bound to, if it is bound to any."""
    if policy and client.policies and policy not in client.policies:
        raise _not_allowed(f"This client may use only these policies: {', '.join(client.policies)}.")


def engine_for_client(client: Client, policy: str | None) -> Engine:
    """The engine of the policy that the client names, or else of its first. Raises Forbidden if it may not use it."""
    check_may_name(client, policy)
    engine = active_policies.engine_for(policy or next(iter(client.policies), None))
    name = engine.definition.name
    if engine.loosened_keys and name not in [*client.policies, *client.kept_policies]:
        raise _not_allowed(
            f"The policy {name!r} loosens {engine.loosened_keys[0]}, so it serves only clients that are bound to it."
        )
    return engine


def _not_allowed(message: str) -> Forbidden:
    return Forbidden("POLICY_NOT_ALLOWED", message, field="policy")


def describe(client: Client) -> Json:
    """The client's settings, as the audit trail has them."""
    return {field: getattr(client, field) for field in ClientSettings.__annotations__} | {
        "team": client.team and client.team.name
    }
