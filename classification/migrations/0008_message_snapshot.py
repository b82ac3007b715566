from django.db import migrations


class Migration(migrations.Migration):
    # Deriving the events of release 1.0.0 reads the field under its old name.
    dependencies = [("classification", "0007_teams"), ("review", "0002_derive_events")]

    operations = [migrations.RenameField("message", "standing", "snapshot")]
