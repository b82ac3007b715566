from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classification", "0016_stopping_rule_and_tool"),
    ]

    operations = [
        migrations.AddField(
            model_name="message",
            name="is_withheld",
            field=models.BooleanField(
                default=False, help_text="Parked after a restore, until a person sends it.", verbose_name="withheld"
            ),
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
                    ("approval_lapsed", "Approval Lapsed"),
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
                    ("delivery_expired", "Delivery Expired"),
                ],
                max_length=20,
            ),
        ),
    ]
