"""People and their roles. An account is deactivated, never deleted."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest

from classification.audit import trail
from classifier_site.admin.base import actor
from review import claims, people
from review.models import Identity

# Importing Django's own user admin registers these. Roles are fixed, so groups are not for editing.
admin.site.unregister([User, Group])


class IdentityInline(admin.TabularInline[Identity, User]):
    model = Identity
    extra = 1


@admin.register(User)
class PersonAdmin(UserAdmin[User]):
    list_display = ["username", "email", "roles", "is_active", "last_login"]
    list_filter = ["is_active", "groups"]
    fieldsets = [(None, {"fields": ["username", "password", "email", "is_active", "groups"]})]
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
        if not User.objects.get(pk=user.pk).has_perm(people.DECIDE):
            claims.release_all(user)
        trail.write(
            trail.Event.USER_CHANGED,
            actor=actor(request),
            user=user.username,
            before=form.before,
            after=people.describe(user),
        )

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        # Django's password form saves by itself, and this is the one hook that it passes through.
        if request.resolver_match and request.resolver_match.url_name == "auth_user_password_change":
            trail.write(trail.Event.USER_CHANGED, actor=actor(request), user=obj.username, change="password set")
        return super().log_change(request, obj, message)
