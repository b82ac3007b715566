from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        # The console and the admin each have a way out, and both send this.
        user_logged_out.connect(end_claims)


def end_claims(user: Any, **kwargs: Any) -> None:
    from review import claims

    if user is not None:
        claims.release_all(user)
