import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classification", "0007_teams"),
        ("escalation", "0003_house_rule_reason"),
        ("review", "0004_tokens_and_first_approvals"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="SlackCallback",
            fields=[
                ("signature", models.CharField(max_length=70, primary_key=True, serialize=False)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("slack", "Slack: every hold, with buttons"),
                            ("pager", "Pager: immediate and overdue holds"),
                        ],
                        max_length=10,
                    ),
                ),
                ("address", models.CharField(help_text="A Slack channel's ID, or an Apprise URL.", max_length=2000)),
                (
                    "shows_text",
                    models.BooleanField(default=False, help_text="In Slack, show what was asked to the whole channel."),
                ),
                ("resting_until", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "problem",
                    models.CharField(
                        blank=True, editable=False, help_text="Why the last attempt failed.", max_length=300
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="channels", to="classification.team"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SlackAccount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "member_id",
                    models.CharField(
                        max_length=30,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[UW][A-Z0-9]+\\Z", "A member ID looks like U024BE7LH. It is in their profile."
                            )
                        ],
                        verbose_name="member ID",
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slack_account",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "Slack account",
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "occasion",
                    models.CharField(
                        choices=[("held", "Held"), ("immediate", "Immediate"), ("overdue", "Overdue")], max_length=10
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(db_index=True, help_text="When it next goes out, if it has to.", null=True),
                ),
                ("failures", models.PositiveIntegerField(default=0)),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "post",
                    models.JSONField(help_text="The `channel` and `ts` by which Slack knows the message.", null=True),
                ),
                (
                    "shown_version",
                    models.PositiveIntegerField(help_text="The exchange's version that the post shows.", null=True),
                ),
                ("shows_ending", models.BooleanField(default=False)),
                (
                    "channel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notices", to="review.channel"
                    ),
                ),
                (
                    "escalation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="escalation.escalation",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("escalation", "channel", "occasion"), name="each_notice_once")
                ],
            },
        ),
    ]
