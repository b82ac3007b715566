"""Which working clients a version of a policy would refuse, because a policy that loosens serves only bound clients."""

from datetime import timedelta

from django.utils import timezone

from classification.clients.bindings import configure_client
from classification.engine.policy.definition import DEFAULT
from classification.engine.policy.loosening import loosened_keys
from classification.models import Classification, Client, PolicyVersion
from classification.policies.active_policies import definition_of, policy_names, policy_of

RECENT = timedelta(days=30)


def locked_out_by(version: PolicyVersion) -> list[tuple[Client, str]]:
    """List each client with a policy that it has used lately, and may not use while this version is active.

    A version of `default` can lock clients out of another policy, by dropping an `allow` that the two shared.
    """
    policy = definition_of(version).policy
    if version.name == DEFAULT:
        loosening = [name for name in policy_names() if name != DEFAULT and loosened_keys(policy_of(name), policy)]
    else:
        loosening = [version.name] if loosened_keys(policy, policy_of(DEFAULT)) else []
    recent = Classification.objects.filter(created_at__gte=timezone.now() - RECENT)
    return [
        (client, name)
        for name in loosening
        for client in Client.objects.order_by("name")
        if not client.policies and name not in client.kept_policies
        if recent.filter(client=client, policy=name).exists()
    ]


def let_keep(client: Client, policy: str, *, actor: str) -> None:
    """Let an unbound client go on using a policy. Binding it would take the other policies away."""
    client.refresh_from_db()
    configure_client(client.name, kept_policies=[*client.kept_policies, policy], actor=actor)
