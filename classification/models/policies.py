"""The tables of policy versions, and of the labels that reviewers' decisions give."""

from django.db import models
from django.utils import timezone

from classification.engine.terms import Risk
from classification.models.classifications import Classification
from classification.models.fields import choices


class PolicyVersion(models.Model):
    """What was loaded under a name. The built-in `default` applies until a version of that name is stored."""

    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField()
    config = models.JSONField(default=dict)
    examples = models.JSONField(default=list)
    console_rules = models.JSONField(
        default=list, blank=True, help_text="The names of its house rules that were made in the console."
    )
    label_ids = models.JSONField(default=list, blank=True, help_text="The reviewers' labels that it has learned.")
    is_refit = models.BooleanField(default=False)
    newest_label = models.BigIntegerField(default=0, help_text="The newest label that this refit considered.")
    trial = models.JSONField(null=True, blank=True, help_text="How a refit did on labels that it had not seen.")
    calibration = models.JSONField(
        null=True, blank=True, help_text="The learned routing thresholds, and what other target errors would do."
    )
    is_active = models.BooleanField("active", default=False)
    created_at = models.DateTimeField(default=timezone.now)
    created_by = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["name", "version"], name="one_policy_for_each_version"),
            models.UniqueConstraint(fields=["name"], condition=models.Q(is_active=True), name="one_active_version"),
        ]

    def __str__(self) -> str:
        return f"{self.name} v{self.version}"


class Label(models.Model):
    """What one review decision teaches. With no category or risk, only that the request was not to be routed."""

    classification = models.ForeignKey(Classification, models.PROTECT, related_name="labels")
    policy = models.CharField(max_length=200)
    text = models.TextField(blank=True)
    category = models.CharField(max_length=200, blank=True)
    risk = models.CharField(max_length=10, blank=True, choices=choices(Risk), help_text="Set only where it was raised.")
    chance = models.FloatField(
        null=True, help_text="How likely such a request was to be reviewed. Empty if it is no fair sample of routing."
    )
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["policy", "withdrawn_at"], name="label_by_policy")]

    def __str__(self) -> str:
        return self.category or self.risk

    @property
    def weight(self) -> float:
        """How many requests the label stands for: 50 if it comes from a spot check with a chance of 2%."""
        return 1 / (self.chance or 1)

    @property
    def is_dangerous(self) -> bool:
        return bool(self.risk and Risk(self.risk).hold_priority)


class LabelKey(models.Model):
    """One hash of a label's wording, by which a nearly identical request finds that label."""

    label = models.ForeignKey(Label, models.CASCADE)
    key = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return str(self.key)
