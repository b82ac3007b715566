from typing import Any

from django.db import migrations


def keep_used_policies(apps: Any, schema_editor: Any) -> None:
    """Let each client go on naming the loaded policies that it has used. Binding it would shut it out of the rest."""
    Client, PolicyVersion, Classification, AmbiguityCheck = (
        apps.get_model("classification", name)
        for name in ("Client", "PolicyVersion", "Classification", "AmbiguityCheck")
    )
    loaded = set(PolicyVersion.objects.exclude(name="default").values_list("name", flat=True))
    if not loaded:
        return
    for client in Client.objects.all():
        used = {
            *Classification.objects.filter(client=client).values_list("policy", flat=True).distinct(),
            # The whole value, since SQLite would read a name such as "2024" out of it as a number.
            *(
                asked.get("policy")
                for asked in AmbiguityCheck.objects.filter(client=client).values_list("input", flat=True).iterator()
            ),
        }
        Client.objects.filter(pk=client.pk).update(kept_policies=sorted(used & loaded))


class Migration(migrations.Migration):
    dependencies = [("classification", "0009_bound_clients_and_personal_keys")]

    operations = [migrations.RunPython(keep_used_policies, migrations.RunPython.noop)]
