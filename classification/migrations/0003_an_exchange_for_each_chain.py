"""Each batch commits by itself, and running it again changes nothing, so an interrupted upgrade can start again."""

from typing import Any

from django.db import migrations, transaction

BATCH = 1000


def create_exchanges(apps: Any, schema_editor: Any) -> None:
    Classification, Exchange = (apps.get_model("classification", name) for name in ("Classification", "Exchange"))
    chains = Classification.objects.order_by("chain_id").values_list("chain_id", flat=True).distinct()
    batch = list(chains[:BATCH])
    while batch:
        with transaction.atomic():
            Exchange.objects.bulk_create([Exchange(id=id) for id in batch], ignore_conflicts=True)
            numbers = dict.fromkeys(batch, 1)
            later = Classification.objects.filter(chain_id__in=batch).exclude(previous=None)
            for id, chain in list(later.order_by("created_at", "id").values_list("id", "chain_id")):
                numbers[chain] += 1
                Classification.objects.filter(id=id).update(number=numbers[chain])
        batch = list(chains.filter(chain_id__gt=batch[-1])[:BATCH])


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("classification", "0002_exchanges")]
    operations = [migrations.RunPython(create_exchanges, migrations.RunPython.noop)]
