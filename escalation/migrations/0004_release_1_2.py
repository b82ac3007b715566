from functools import partial

from django.db import migrations, models

from classification.engine.terms import Reason
from classification.models.fields import choices
from escalation.models import Escalation


class Migration(migrations.Migration):
    dependencies = [
        ("escalation", "0003_house_rule_reason"),
    ]

    operations = [
        migrations.AlterField(
            model_name="escalation",
            name="handler",
            field=models.CharField(choices=partial(choices, Escalation.Handler), max_length=20),
        ),
        migrations.AlterField(
            model_name="escalation",
            name="reason",
            field=models.CharField(choices=partial(choices, Reason), max_length=40),
        ),
        migrations.AddIndex(
            model_name="escalation",
            index=models.Index(
                condition=models.Q(("closed_at", None)), fields=["handler", "created_at"], name="escalation_tier"
            ),
        ),
    ]
