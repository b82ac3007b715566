"""Who may do what."""

from collections.abc import Collection

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import Group, Permission, User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from classification.audit import trail
from classification.common.addresses import ip_in
from classification.engine.reading.text import plain
from classification.engine.terms import Json
from classification.models import Classification, Team
from review.accounts import team_changes
from review.models import Identity, SlackAccount

REQUEST = "classification.use_personal_keys"
DECIDE = "review.add_decision"
READ = "classification.view_classification"
READ_EVERY_TEAM = "classification.read_every_team"
QUERY = "review.add_savedquery"
CONFIGURE = "classification.change_policyversion"


class Role(models.TextChoices):
    REQUESTER = "requester"
    REVIEWER = "reviewer"
    AUDITOR = "auditor"
    ADMIN = "admin"


_CONSOLE = "use_personal_keys view_classification view_escalation view_decision add_savedquery"
_RECORDS = f"""{_CONSOLE} view_failurelog view_ambiguitycheck view_uncompletabletask view_message view_attempt
    view_policyversion view_label view_llmcall query_people read_every_team"""
PERMISSIONS = {
    Role.REQUESTER: "use_personal_keys",
    Role.REVIEWER: f"{_CONSOLE} add_decision",
    Role.AUDITOR: f"{_RECORDS} view_auditrecord",
    Role.ADMIN: f"""{_RECORDS} add_decision erase_text change_policyversion view_client add_client change_client
        view_apikey add_apikey change_apikey view_destination add_destination delete_destination view_user add_user
        change_user view_identity add_identity change_identity delete_identity view_team add_team change_team
        delete_team view_token change_token view_channel add_channel change_channel delete_channel""",
}


def install_roles() -> None:
    for role, codenames in PERMISSIONS.items():
        group, _ = Group.objects.get_or_create(name=role)
        group.permissions.set(Permission.objects.filter(codename__in=codenames.split()))


@transaction.atomic
def create_user(
    name: str,
    *,
    password: str,
    roles: Collection[str],
    identities: Collection[str] = (),
    teams: Collection[str] = (),
    email: str = "",
    slack_id: str = "",
    actor: str,
) -> User:
    user = User(username=name, email=email, is_staff=uses_admin(roles))
    user.set_password(password)
    user.full_clean()
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise ValidationError({"password": error.messages}) from None
    user.save()
    user.groups.set(Group.objects.filter(name__in=roles))
    user.teams.set([team_named(team, actor=actor) for team in teams])
    for identity in [Identity(user=user, name=text.strip()) for text in identities]:
        identity.full_clean()
        identity.save()
    link_slack(user, slack_id)
    trail.write(trail.Event.USER_CHANGED, actor=actor, user=name, before=None, after=describe(user))
    return user


def team_named(name: str, *, actor: str) -> Team:
    """The team of this name, which is created if it is new."""
    Team(name=name.strip()).clean_fields()
    team, is_new = Team.objects.get_or_create(name=name.strip())
    if is_new:
        team_changes.audit(team, before=None, after=team_changes.describe(team), actor=actor)
    return team


def reviewers() -> QuerySet[User]:
    """Everybody who is active and whose role decides."""
    return User.objects.with_perm(DECIDE, backend="django.contrib.auth.backends.ModelBackend")


def is_last_admin(user: User) -> bool:
    """Whether they are an admin, and no other admin can sign in.

    Call it in the transaction that would shut them out: it takes a lock, so that two cannot each leave it to the other.
    """
    role = Group.objects.select_for_update().get(name=Role.ADMIN)
    admins = User.objects.filter(Q(groups=role) | Q(is_superuser=True), is_active=True)
    can_sign_in = ~Q(password__startswith=UNUSABLE_PASSWORD_PREFIX) | Q(provider_account__issuer=settings.OIDC_ISSUER)
    return admins.filter(pk=user.pk).exists() and not admins.exclude(pk=user.pk).filter(can_sign_in).exists()


def uses_admin(roles: Collection[str]) -> bool:
    return Role.ADMIN in roles or Role.AUDITOR in roles


def describe(user: User) -> Json:
    return {
        "name": user.username,
        "email": user.email,
        "active": user.is_active,
        "roles": sorted(user.groups.values_list("name", flat=True)),
        "teams": sorted(user.teams.values_list("name", flat=True)),
        "identities": sorted(user.identities.values_list("name", flat=True)),
        "slack_id": slack_id_of(user),
    }


def link_slack(user: User, member_id: str) -> None:
    """Link the person to this Slack member ID, or unlink them if it is empty."""
    SlackAccount.objects.filter(user=user).delete()
    if member_id:
        account = SlackAccount(user=user, member_id=member_id)
        account.full_clean()
        account.save()


def slack_id_of(user: User) -> str:
    return SlackAccount.objects.filter(user=user).values_list("member_id", flat=True).first() or ""


def actor_of(user: User) -> str:
    return f"user:{user.username}"


def asked_for(user: User, classification: Classification) -> bool:
    """Whether this person's own key opened the exchange, or any of its rounds names them as its requester."""
    if classification.person_id == user.pk:
        return True
    rounds = Classification.objects.filter(exchange=classification.exchange_id).only("requester", "context")
    requesters = [name for round in rounds for name in (round.requester, round.context.get("also_asked_by", ""))]
    return is_among(user, requesters)


def needs_another_reviewer(user: User, classification: Classification) -> bool:
    """Whether this person asked for the request, and so may not release it from a risk hold."""
    return asked_for(user, classification) and not works_alone(user, classification)


def works_alone(user: User, classification: Classification) -> bool:
    """Whether the request came with the personal key of an admin who has the only account.

    Deactivated accounts count, so nobody gets there by shutting their colleagues out.
    """
    is_their_key = classification.person_id == user.pk
    return is_their_key and user.has_perm(CONFIGURE) and not User.objects.exclude(pk=user.pk).exists()


def is_among(user: User, requesters: Collection[str]) -> bool:
    names = [user.username, user.email, slack_id_of(user), *user.identities.values_list("name", flat=True)]
    return not _comparable(names).isdisjoint(_comparable(requesters))


def _comparable(names: Collection[str]) -> set[str]:
    return {plain(name).text.strip().casefold() for name in names} - {""}


def client_address(request: HttpRequest) -> str | None:
    """The visitor's IP address, for limiting sign-in attempts. Behind the proxy, it is the one the proxy appended."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_TLS_PROXY else ""
    return ip_in(forwarded.rpartition(",")[2]) or ip_in(request.META.get("REMOTE_ADDR", ""))
