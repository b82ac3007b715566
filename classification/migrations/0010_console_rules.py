"""Note which house rules were made in the console."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classification", "0009_update_earlier_rows"),
    ]

    operations = [
        migrations.AddField(
            model_name="policyversion",
            name="console_rules",
            field=models.JSONField(
                blank=True, default=list, help_text="The names of its house rules that were made in the console."
            ),
        ),
    ]
