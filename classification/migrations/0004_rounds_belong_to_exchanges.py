import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("classification", "0003_an_exchange_for_each_chain")]

    operations = [
        migrations.RenameField(model_name="classification", old_name="chain_id", new_name="exchange"),
        migrations.AlterField(
            model_name="classification",
            name="exchange",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rounds",
                to="classification.exchange",
            ),
        ),
        migrations.AddConstraint(
            model_name="classification",
            constraint=models.UniqueConstraint(fields=("exchange", "number"), name="one_round_for_each_number"),
        ),
    ]
