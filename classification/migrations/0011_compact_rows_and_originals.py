import django.db.models.deletion
from django.db import migrations, models

import classification.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("classification", "0010_clients_keep_their_policies"),
    ]

    operations = [
        # The columns and their rows stay as they are, so SQLite need not copy the tables for these.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="classification",
                    name="context",
                    field=classification.models.fields.CompressedJSONField(
                        default=dict, help_text="History, earlier rounds, questions and answers.", queried=["history"]
                    ),
                ),
                migrations.AlterField(
                    model_name="classification",
                    name="outcome",
                    field=classification.models.fields.CompressedJSONField(
                        null=True, queried=["primary_category", "risk_level"]
                    ),
                ),
                migrations.AlterField(
                    model_name="classification",
                    name="verdict",
                    field=classification.models.fields.CompressedJSONField(),
                ),
                migrations.AlterField(
                    model_name="exchangeevent",
                    name="details",
                    field=classification.models.fields.CompressedJSONField(
                        default=dict, queried=["answer", "hold", "question", "queue", "warning"]
                    ),
                ),
            ]
        ),
        migrations.AddField(
            model_name="classification",
            name="originals",
            field=models.BinaryField(help_text="Encrypted: the fields that masking changed, as they came.", null=True),
        ),
        migrations.AddField(
            model_name="classification",
            name="secrets_hash",
            field=models.CharField(
                blank=True, help_text="A keyed hash of the input, if `input_hash` misses any.", max_length=32
            ),
        ),
        migrations.AlterField(
            model_name="classification",
            name="input_hash",
            field=models.CharField(help_text="The SHA-256 of the masked input.", max_length=64),
        ),
        migrations.AlterField(
            model_name="classification",
            name="previous",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="next_rounds",
                to="classification.classification",
            ),
        ),
        migrations.AlterField(
            model_name="exchangeevent",
            name="classification",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="classification.classification",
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
        migrations.AddIndex(
            model_name="classification",
            index=models.Index(fields=["input_hash"], name="classification_input"),
        ),
        migrations.AddIndex(
            model_name="classification",
            index=models.Index(
                condition=models.Q(("previous__isnull", False)), fields=["previous"], name="classification_later"
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("failure_log__isnull", False)), fields=["failure_log"], name="message_failed"
            ),
        ),
    ]
