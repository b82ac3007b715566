from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("escalation", "0001_initial"), ("review", "0002_derive_events")]

    operations = [
        migrations.RemoveField(model_name="escalation", name="request_note"),
        migrations.RemoveField(model_name="escalation", name="requested_by"),
    ]
