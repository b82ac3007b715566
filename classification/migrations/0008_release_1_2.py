from functools import partial

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from classification.engine.terms import Reason
from classification.models import DecidedBy, ExchangeEvent
from classification.models.fields import CompressedJSONField, choices


class Migration(migrations.Migration):
    dependencies = [
        ("classification", "0007_teams"),
        # It reads a message's `snapshot` under its old name.
        ("review", "0002_derive_events"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RenameField("message", "standing", "snapshot"),
        # The columns and their rows stay as they are, so SQLite need not copy the tables for these.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="classification",
                    name="context",
                    field=CompressedJSONField(
                        default=dict, help_text="History, earlier rounds, questions and answers.", queried=["history"]
                    ),
                ),
                migrations.AlterField(
                    model_name="classification",
                    name="outcome",
                    field=CompressedJSONField(null=True, queried=["primary_category", "risk_level"]),
                ),
                migrations.AlterField(
                    model_name="classification",
                    name="verdict",
                    field=CompressedJSONField(),
                ),
                migrations.AlterField(
                    model_name="exchangeevent",
                    name="details",
                    field=CompressedJSONField(default=dict, queried=["answer", "hold", "question", "queue", "warning"]),
                ),
            ]
        ),
        migrations.CreateModel(
            name="AgentSession",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        help_text="Derived from the client, the requester and the session's name.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "facts",
                    CompressedJSONField(default=dict, help_text="What its calls have set up, with secrets masked."),
                ),
                (
                    "changed_at",
                    models.DateTimeField(default=django.utils.timezone.now, help_text="When its facts last changed."),
                ),
                ("stopped_at", models.DateTimeField(null=True)),
                ("stopped_by", models.CharField(blank=True, max_length=150)),
                ("stop_note", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("tool_key", models.BigIntegerField()),
                ("session_key", models.CharField(blank=True, help_text="Empty in a minute's tally.", max_length=32)),
                ("minute", models.IntegerField(help_text="Counted from 1970. It is 0 in a session's tally.")),
                ("currency", models.CharField(blank=True, max_length=40)),
                ("calls", models.PositiveIntegerField(default=0)),
                ("amount", models.FloatField(default=0)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AlterModelOptions(
            name="apikey",
            options={
                "permissions": [("use_personal_keys", "Can make personal keys, and confirm what is sent with them")],
                "verbose_name": "API key",
            },
        ),
        migrations.AddField(
            model_name="apikey",
            name="expires_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="apikey",
            name="person",
            field=models.ForeignKey(
                blank=True,
                help_text="The requester of all that it submits. It reads only their records, and ends when they leave.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="api_keys",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="classification",
            name="amount",
            field=models.FloatField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="classification",
            name="currency",
            field=models.CharField(blank=True, db_default="", max_length=40),
        ),
        migrations.AddField(
            model_name="classification",
            name="is_tallied",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="classification",
            name="originals",
            field=models.BinaryField(help_text="Encrypted: the fields that masking changed, as they came.", null=True),
        ),
        migrations.AddField(
            model_name="classification",
            name="person",
            field=models.ForeignKey(
                db_index=False,
                help_text="Whose personal key opened the exchange.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="classification",
            name="requester_would_confirm",
            field=models.BooleanField(
                help_text="Of a hold that was only observed: whether it would have waited for its own requester.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="classification",
            name="secrets_hash",
            field=models.CharField(
                blank=True, help_text="A keyed hash of the input, if `input_hash` misses any.", max_length=32
            ),
        ),
        migrations.AddField(
            model_name="classification",
            name="session",
            field=models.CharField(help_text="The caller's `context.session`.", max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="classification",
            name="stopped_tool",
            field=models.CharField(
                blank=True, help_text="The tool or program of a call that was held or denied.", max_length=200
            ),
        ),
        migrations.AddField(
            model_name="classification",
            name="stopping_rule",
            field=models.CharField(
                blank=True, help_text="The house rule or risk rule that held or denied it.", max_length=200
            ),
        ),
        migrations.AddField(
            model_name="classification",
            name="tool_key",
            field=models.BigIntegerField(help_text="A hash of the client and the tool's name.", null=True),
        ),
        migrations.AddField(
            model_name="classification",
            name="went_ahead_minute",
            field=models.IntegerField(help_text="Counted from 1970. A later withdrawal leaves it.", null=True),
        ),
        migrations.AddField(
            model_name="client",
            name="allows_personal_keys",
            field=models.BooleanField(
                default=False, help_text="People may make keys of their own for it, on their account page."
            ),
        ),
        migrations.AddField(
            model_name="client",
            name="environment",
            field=models.CharField(
                blank=True,
                help_text="What its tool calls act on, such as production or sandbox. A request can only raise the risk of it.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="client",
            name="kept_policies",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="Those that it used before clients could be bound. Until it is bound, it may name them even if they loosen something.",
            ),
        ),
        migrations.AddField(
            model_name="client",
            name="policies",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="It may name only these, and gets the first when it names none. With none, it may name any policy that loosens nothing.",
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="chance",
            field=models.FloatField(
                help_text="How likely such a request was to be reviewed. Empty if it is no fair sample of routing.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="is_withheld",
            field=models.BooleanField(
                default=False, help_text="Parked after a restore, until a person sends it.", verbose_name="withheld"
            ),
        ),
        migrations.AddField(
            model_name="policyversion",
            name="console_rules",
            field=models.JSONField(
                blank=True, default=list, help_text="The names of its house rules that were made in the console."
            ),
        ),
        migrations.AddField(
            model_name="policyversion",
            name="calibration",
            field=models.JSONField(
                blank=True,
                help_text="The learned routing thresholds, and what other target errors would do.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="classification",
            name="decided_by",
            field=models.CharField(blank=True, choices=partial(choices, DecidedBy), max_length=10),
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
            model_name="classification",
            name="reason",
            field=models.CharField(blank=True, choices=partial(choices, Reason), max_length=40),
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
            field=models.CharField(choices=partial(choices, ExchangeEvent.Kind), max_length=20),
        ),
        migrations.AddIndex(
            model_name="classification",
            index=models.Index(
                condition=models.Q(("person__isnull", False)),
                fields=["person", "created_at"],
                name="classification_person_age",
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
            model_name="classification",
            index=models.Index(
                condition=models.Q(("session__isnull", False)), fields=["session"], name="classification_session"
            ),
        ),
        migrations.AddIndex(
            model_name="classification",
            index=models.Index(
                condition=models.Q(("is_tallied", False), ("went_ahead_minute__isnull", False)),
                fields=["tool_key", "went_ahead_minute"],
                name="classification_untallied",
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("failure_log__isnull", False)), fields=["failure_log"], name="message_failed"
            ),
        ),
        migrations.AddField(
            model_name="agentsession",
            name="classification",
            field=models.ForeignKey(
                help_text="The request from which it was stopped. That one's team may lift the stop.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="stops",
                to="classification.classification",
            ),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(
                fields=("tool_key", "session_key", "minute", "currency"), name="one_tally_for_each"
            ),
        ),
    ]
