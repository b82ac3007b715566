"""Single sign-on: making and updating a person's account, roles and teams from their OpenID Connect profile."""

import logging
import re
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.utils import timezone

from classification.audit import trail
from classification.audit.entries import sha256
from classification.common.errors import Forbidden
from classification.engine.terms import Json
from classification.models import Team
from review.access import leaving
from review.accounts import people
from review.deciding import claims, two_approvals
from review.models import ProviderAccount

logger = logging.getLogger(__name__)

ACTOR = "provider"


@dataclass(frozen=True)
class Profile:
    """What the provider says of a person."""

    subject: str
    username: str
    email: str
    is_email_verified: bool
    groups: frozenset[str]

    @classmethod
    def of(cls, user_info: Json) -> "Profile":
        """Read a provider's claims. Raises Forbidden if they do not say which groups the person is in."""
        email = str(user_info.get("email") or "").strip()[:200]
        # Entra's word for it is `xms_edov`. Some providers send a string.
        is_email_verified = user_info.get("email_verified", user_info.get("xms_edov")) in (True, "true", "1")
        groups = _groups_in(user_info)
        if settings.OIDC_GROUPS_CLAIM == "hd" and is_email_verified:
            # Google has only the domain, so roles for a few people are given by address.
            groups.add(email.lower())
        return cls(
            subject=user_info["sub"],
            username=str(user_info.get("preferred_username") or "").strip()[:200],
            email=email,
            is_email_verified=is_email_verified,
            groups=frozenset(groups),
        )

    @property
    def roles(self) -> list[str]:
        return [role for role, groups in settings.OIDC_ROLE_GROUPS.items() if groups & self.groups]


def _groups_in(user_info: Json) -> set[str]:
    """The groups that the claims name. Keycloak's path "/staff" is given both as it is and as "staff"."""
    claim = settings.OIDC_GROUPS_CLAIM
    if (groups := user_info.get(claim)) is not None:
        names = set(map(str, groups if isinstance(groups, list) else [groups]))
        return names | {name.removeprefix("/") for name in names}
    # Entra and Keycloak also leave the claim out for somebody in no group, so its absence can admit nobody.
    if claim in user_info.get("_claim_names", ()) or user_info.get("hasgroups"):
        why = "You are in too many groups for your provider to list. It must send only those assigned to Sluice."
    elif claim == "hd":
        why = "That Google account belongs to no organisation. Use your work account."
    else:
        why = f"Your provider sent no “{claim}” claim. Either you are in no group, or it is not set up to send them."
    logger.warning("Single sign-on of %r was refused: %s", user_info["sub"], why)
    raise Forbidden("NO_GROUPS", f"{why} You are not signed in, and your account is unchanged.")


def is_set_up() -> bool:
    return bool(settings.OIDC_ISSUER and settings.OIDC_CLIENT_ID and settings.OIDC_CLIENT_SECRET)


def admit(profile: Profile) -> User:
    """Create or update the account for a profile, and give it. Raises Forbidden if they may not sign in."""
    with transaction.atomic():
        user = _existing_account(profile)
        if user and not user.is_active:
            raise Forbidden("INACTIVE", "Your account here has been deactivated.")
        if user and not (user.is_superuser or people.Role.ADMIN in profile.roles) and people.is_last_admin(user):
            why = "You are the last admin here, but in no group that gives that role, so your account is unchanged."
            raise Forbidden("LAST_ADMIN", f"{why} Join one, or have another admin added.")
        if user or profile.roles:
            user = _bring_up_to_date(user, profile)
    # Raised after the commit, so that somebody who was removed loses what they had.
    if not user or not profile.roles:
        raise Forbidden("NO_ROLE", "You are in no group that may use Sluice.")
    return user


def require_recent_sign_in(user: User) -> None:
    """Raise Forbidden if a person has not signed in through the provider lately.

    Tokens and Slack need this, because a provider never reports that somebody has left.
    """
    lapsed = ProviderAccount.objects.filter(user=user, vouched_at__lt=timezone.now() - settings.OIDC_TRUSTED_FOR)
    if is_set_up() and lapsed.exists():
        raise Forbidden("SIGN_IN_AGAIN", f"Sign in at {settings.PUBLIC_URL}/review/ again, and then this will work.")


def _existing_account(profile: Profile) -> User | None:
    """The existing account for a profile: the one linked to it, or else the one with its verified e-mail address."""
    linked = User.objects.filter(provider_account__issuer=settings.OIDC_ISSUER)
    if user := linked.filter(provider_account__subject=profile.subject).first():
        return user
    if not profile.roles or not profile.email or not (same := User.objects.filter(email__iexact=profile.email)):
        return None
    # Otherwise anybody who can type an address into their profile could take over its account.
    if not profile.is_email_verified:
        raise Forbidden("UNVERIFIED", "An account here has your e-mail address, which your provider has not verified.")
    if len(same) > 1 or linked.filter(pk=same[0].pk).exists():
        raise Forbidden("TAKEN", "Somebody else's account here has your e-mail address. An admin can change that.")
    return same[0]


def _bring_up_to_date(user: User | None, profile: Profile) -> User:
    """Give an account, new if `user` is None, the profile's address, roles and teams, and audit any change."""
    before = user and people.describe(user)
    user = user or User(username=_free_name(profile))
    link = {"issuer": settings.OIDC_ISSUER, "subject": profile.subject}
    is_first_time = not user.pk or not ProviderAccount.objects.filter(user=user, **link).exists()
    if is_first_time:
        # A password would still let them in after the provider had stopped doing so.
        user.set_unusable_password()
    known_as = {profile.username, profile.email, user.email}
    user.email = profile.email if profile.is_email_verified else user.email
    user.is_staff = user.is_superuser or people.uses_admin(profile.roles)
    user.save()
    ProviderAccount.objects.update_or_create(user=user, defaults={**link, "vouched_at": timezone.now()})
    user.groups.set(Group.objects.filter(name__in=profile.roles))
    mapped = Team.objects.exclude(provider_group="")
    user.teams.remove(*mapped.exclude(provider_group__in=profile.groups))
    user.teams.add(*mapped.filter(provider_group__in=profile.groups))
    # An identity only ever stops somebody from releasing a request, so these need no proof.
    for name in known_as - {"", user.username, user.email}:
        if not user.identities.filter(name=name).exists():
            user.identities.create(name=name)

    after = people.describe(user)
    if not profile.roles:
        leaving.end_access(user)
    elif after != before:
        claims.release_all(user)
        two_approvals.void_unentitled()
    if after != before or is_first_time:
        trail.write(
            trail.Event.USER_CHANGED, actor=ACTOR, user=user.username, before=before, after=after, provider=link
        )
    return user


def _free_name(profile: Profile) -> str:
    """A user name for a new account. It is never an existing one, since people can often choose their own."""
    name = re.sub(r"[^\w.@+-]+", "-", profile.username or profile.email or profile.subject)[:140]
    return f"{name}-{sha256(profile.subject)[:6]}" if User.objects.filter(username__iexact=name).exists() else name
