import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classification", "0008_message_snapshot"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
        migrations.AddIndex(
            model_name="classification",
            index=models.Index(
                condition=models.Q(("person__isnull", False)),
                fields=["person", "created_at"],
                name="classification_person_age",
            ),
        ),
    ]
