import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classification", "0006_destination_secrets_and_410"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="classification",
            name="named_team",
            field=models.CharField(blank=True, help_text="The team that a house rule gave it to.", max_length=100),
        ),
        migrations.AlterField(
            model_name="exchangeevent",
            name="kind",
            field=models.CharField(
                choices=[
                    ("submitted", "Submitted"),
                    ("answered", "Answered"),
                    ("judged", "Judged"),
                    ("consulted", "Consulted"),
                    ("held", "Held"),
                    ("warned", "Warned"),
                    ("first_approval", "First Approval"),
                    ("reviewed", "Reviewed"),
                    ("erased", "Erased"),
                    ("routed", "Routed"),
                    ("asked", "Asked"),
                    ("denied", "Denied"),
                    ("withdrawn", "Withdrawn"),
                    ("expired", "Expired"),
                    ("rejected", "Rejected"),
                    ("delivered", "Delivered"),
                    ("delivery_failed", "Delivery Failed"),
                    ("parked", "Parked"),
                    ("resent", "Resent"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(help_text="Exactly as house rules write it.", max_length=100, unique=True)),
                (
                    "provider_group",
                    models.CharField(
                        blank=True,
                        help_text="Whoever signs in through OpenID Connect is a member if, and only if, they are in this group.",
                        max_length=200,
                        verbose_name="sign-in group",
                    ),
                ),
                (
                    "fallback",
                    models.ForeignKey(
                        blank=True,
                        help_text="Also gets a hold once it is overdue, or at once while this team has no reviewer.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="classification.team",
                    ),
                ),
                ("members", models.ManyToManyField(blank=True, related_name="teams", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "ordering": ["name"],
                "permissions": [("read_every_team", "Can read the requests of every team")],
            },
        ),
        migrations.AddField(
            model_name="client",
            name="team",
            field=models.ForeignKey(
                blank=True,
                help_text="Reviews its requests, unless a house rule names another. With none, every reviewer does.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="clients",
                to="classification.team",
            ),
        ),
    ]
