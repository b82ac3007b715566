import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

KINDS = "submitted answered judged consulted held warned reviewed erased routed asked denied withdrawn expired rejected delivered delivery_failed parked resent"


class Migration(migrations.Migration):
    dependencies = [("classification", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Exchange",
            fields=[
                ("id", models.UUIDField(help_text="The id of its first round.", primary_key=True, serialize=False)),
                ("version", models.PositiveIntegerField(default=0, help_text="Counts the events that changed it.")),
            ],
        ),
        migrations.CreateModel(
            name="ExchangeEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "version",
                    models.PositiveIntegerField(
                        help_text="The exchange's version after this event. A hand-off changes no round, and has none.",
                        null=True,
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        help_text="The round's revision after this event, or the one handed off."
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "actor",
                    models.CharField(help_text="As it was then, whatever becomes of the account.", max_length=200),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[(kind, kind.replace("_", " ").title()) for kind in KINDS.split()], max_length=20
                    ),
                ),
                ("details", models.JSONField(default=dict)),
                (
                    "classification",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="classification.classification",
                    ),
                ),
                (
                    "exchange",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="classification.exchange",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "indexes": [
                    models.Index(condition=models.Q(("kind", "held")), fields=["at"], name="event_held"),
                    models.Index(condition=models.Q(("kind", "reviewed")), fields=["at"], name="event_reviewed"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("exchange", "version"), name="one_event_for_each_version")
                ],
            },
        ),
        migrations.AddField(
            model_name="classification",
            name="number",
            field=models.PositiveIntegerField(
                default=1, help_text="Its place in the exchange. Clocks may disagree on that."
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="times",
            field=models.PositiveIntegerField(
                default=1, help_text="A parked message that fails alike again is only counted."
            ),
        ),
        migrations.AlterField(
            model_name="classification",
            name="decided_by",
            field=models.CharField(
                blank=True,
                choices=[
                    ("classifier", "Classifier"),
                    ("llm", "LLM"),
                    ("reviewer", "Reviewer"),
                    ("caller", "Caller"),
                    ("expiry", "Expiry"),
                    ("erasure", "Erasure"),
                    ("observe", "Observe"),
                ],
                max_length=10,
            ),
        ),
    ]
