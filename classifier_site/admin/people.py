"""People and their roles. An account is deactivated, never deleted."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from classification.audit import trail
from classification.models import Team
from classifier_site.admin.base import actor
from review.accounts import people, tokens
from review.deciding import claims, two_approvals
from review.models import Identity, SlackAccount, Token

# Importing Django's own user admin registers these. Roles are fixed, so groups are not for editing.
admin.site.unregister([User, Group])


class IdentityInline(admin.TabularInline[Identity, User]):
    model = Identity
    extra = 1


class Membership(forms.ModelForm[User]):
    groups = forms.ModelMultipleChoiceField(
        Group.objects.order_by("-name"), label="Roles", required=False, widget=forms.CheckboxSelectMultiple
    )
    teams = forms.ModelMultipleChoiceField(Team.objects.all(), required=False, widget=forms.CheckboxSelectMultiple)
    slack_id = forms.CharField(label="Slack member ID", required=False, help_text="Lets them decide in Slack.")

    def clean_slack_id(self) -> str:
        if member_id := self.cleaned_data["slack_id"]:
            SlackAccount._meta.get_field("member_id").run_validators(member_id)
        if SlackAccount.objects.filter(member_id=member_id).exclude(user=self.instance.pk).exists():
            raise forms.ValidationError("Somebody else has this member ID.")
        return str(member_id)


class NewPersonForm(Membership, AdminUserCreationForm[User]):
    pass


class PersonForm(Membership, UserChangeForm[User]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(teams=self.instance.teams.all(), slack_id=people.slack_id_of(self.instance))

    def clean(self) -> None:
        super().clean()
        roles = [group.name for group in self.cleaned_data.get("groups", ())]
        stays = self.cleaned_data.get("is_active") and (people.Role.ADMIN in roles or self.instance.is_superuser)
        if not stays and people.is_last_admin(self.instance):
            raise forms.ValidationError("This is the last admin. Give somebody else that role first.")


class PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    def clean_usable_password(self) -> str:
        if (choice := str(self.cleaned_data["usable_password"])) == "false" and people.is_last_admin(self.user):
            raise forms.ValidationError("This is the last admin, who could then not sign in. Add another admin first.")
        return choice


@admin.register(User)
class PersonAdmin(UserAdmin[User]):
    list_display = ["username", "email", "roles", "is_active", "last_login"]
    list_filter = ["is_active", "groups", "teams"]
    form, add_form, change_password_form = PersonForm, NewPersonForm, PasswordForm
    fieldsets = [(None, {"fields": ["username", "password", "email", "is_active", "groups", "teams", "slack_id"]})]
    add_fieldsets = [
        (
            None,
            {
                "fields": [
                    "username",
                    "email",
                    "usable_password",
                    "password1",
                    "password2",
                    "groups",
                    "teams",
                    "slack_id",
                ]
            },
        )
    ]
    filter_horizontal = ()
    inlines = [IdentityInline]

    def roles(self, user: User) -> str:
        return ", ".join(sorted(group.name for group in user.groups.all()))

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        form.before = people.describe(User.objects.get(pk=obj.pk)) if change else None
        obj.is_staff = obj.is_superuser or people.uses_admin(
            [group.name for group in form.cleaned_data.get("groups", ())]
        )
        super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        user = form.instance
        user.teams.set(form.cleaned_data["teams"])
        people.link_slack(user, form.cleaned_data["slack_id"])
        if not User.objects.get(pk=user.pk).has_perm(people.DECIDE):
            claims.release_all(user)
        two_approvals.void_unentitled()
        trail.write(
            trail.Event.USER_CHANGED,
            actor=actor(request),
            user=user.username,
            before=form.before,
            after=people.describe(user),
        )

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        # Unlike Django's other admin views, this one has no transaction, and `is_last_admin` needs one.
        with transaction.atomic():
            return super().user_change_password(request, id, form_url)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        # Django's password form saves by itself, and this is the one hook that it passes through.
        if request.resolver_match and request.resolver_match.url_name == "auth_user_password_change":
            change = "password set" if obj.has_usable_password() else "password disabled"
            trail.write(trail.Event.USER_CHANGED, actor=actor(request), user=obj.username, change=change)
        return super().log_change(request, obj, message)


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    """Personal tokens, which an admin can see and revoke. People make their own."""

    list_display = ["prefix", "user", "name", "last_used_at", "expires_at", "revoked_at"]
    list_select_related = ["user"]
    exclude = ["digest"]
    search_fields = ["prefix", "user__username"]
    actions = ["revoke"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return obj is None and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False

    @admin.action(description="Revoke", permissions=["change"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[Token]) -> None:
        for token in queryset:
            tokens.revoke(token, actor=actor(request))
        self.message_user(request, "The tokens no longer work.")
