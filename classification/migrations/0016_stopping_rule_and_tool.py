from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classification", "0015_sessions_of_earlier_calls"),
    ]

    operations = [
        migrations.AddField(
            model_name="classification",
            name="stopped_tool",
            field=models.CharField(
                blank=True,
                help_text="The tool or program of a call that was held or denied.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="classification",
            name="stopping_rule",
            field=models.CharField(
                blank=True,
                help_text="The house rule or risk rule that held or denied it.",
                max_length=200,
            ),
        ),
    ]
