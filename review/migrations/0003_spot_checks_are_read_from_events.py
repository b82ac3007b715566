from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0002_derive_events")]

    operations = [
        migrations.RemoveField(model_name="spotcheck", name="was_right"),
        migrations.AlterField(
            model_name="spotcheck",
            name="decided_by",
            field=models.CharField(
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
