from functools import partial

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from classification.models import DecidedBy
from classification.models.fields import choices


class Migration(migrations.Migration):
    dependencies = [
        ("classification", "0008_release_1_2"),
        ("review", "0006_providers_and_standing_approvals"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="spotcheck",
            name="chance",
            field=models.FloatField(default=0.02, help_text="The share of such decisions that was being sampled."),
        ),
        migrations.AlterField(
            model_name="spotcheck",
            name="decided_by",
            field=models.CharField(choices=partial(choices, DecidedBy), max_length=10),
        ),
        migrations.CreateModel(
            name="StandingUse",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "reviewer_name",
                    models.CharField(help_text="As it was then, whatever becomes of the account.", max_length=150),
                ),
                (
                    "approval",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="review.standingapproval",
                    ),
                ),
                (
                    "classification",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="standing_use",
                        to="classification.classification",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
