"""The table of reviewers' teams."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models


class Team(models.Model):
    """The people who review some clients' requests, and the holds of the house rules that name them."""

    name = models.CharField(max_length=100, unique=True, help_text="Exactly as house rules write it.")
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="teams")
    fallback = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Also gets a hold once it is overdue, or at once while this team has no reviewer.",
    )
    provider_group = models.CharField(
        "sign-in group",
        max_length=200,
        blank=True,
        help_text="Whoever signs in through OpenID Connect is a member if, and only if, they are in this group.",
    )

    class Meta:
        ordering = ["name"]
        permissions = [("read_every_team", "Can read the requests of every team")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.fallback == self:
            raise ValidationError({"fallback": "A team cannot be its own fallback."})
