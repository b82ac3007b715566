"""The review app's config, which connects its signal handlers."""

from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import post_save


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        # The console and the admin each have a way out, and both send this.
        user_logged_out.connect(end_claims)
        # Deactivating is a tick in the admin or a line in a shell, and must mean the same either way.
        post_save.connect(end_access_if_inactive, sender=settings.AUTH_USER_MODEL)


def end_claims(user: Any, **kwargs: Any) -> None:
    from review.deciding import claims

    if user is not None:
        claims.release_all(user)


def end_access_if_inactive(instance: Any, created: bool, **kwargs: Any) -> None:
    from review.access import leaving

    if not instance.is_active and not created:
        leaving.end_access(instance)
