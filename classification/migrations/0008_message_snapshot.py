from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("classification", "0007_teams")]

    operations = [migrations.RenameField("message", "standing", "snapshot")]
