from django.db import migrations, models

import classification.models.outbox


class Migration(migrations.Migration):
    dependencies = [
        ("classification", "0005_tool_calls"),
    ]

    operations = [
        migrations.AddField(
            model_name="destination",
            name="gone_at",
            field=models.DateTimeField(editable=False, null=True, verbose_name="stopped by a 410"),
        ),
        migrations.AddField(
            model_name="destination",
            name="old_secrets",
            field=models.JSONField(
                default=dict, editable=False, help_text="Each with the Unix time until which it signs too."
            ),
        ),
        migrations.AlterField(
            model_name="destination",
            name="url",
            field=models.CharField(
                max_length=2000, validators=[classification.models.outbox.validate_url], verbose_name="URL"
            ),
        ),
    ]
