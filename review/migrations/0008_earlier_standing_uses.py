"""Link each call that release 1.1.0 let through under a standing approval to that approval and its reviewer."""

from typing import Any

from django.db import migrations

ACTOR = "standing-approval:"


def link(apps: Any, schema_editor: Any) -> None:
    approvals = apps.get_model("review", "StandingApproval").objects.select_related("decision")
    uses = apps.get_model("review", "StandingUse").objects
    if not approvals.filter(uses__gt=0).exists():
        return
    # Events, because a later correction replaces the outcome.
    releases = apps.get_model("classification", "ExchangeEvent").objects.filter(actor__startswith=ACTOR)
    columns = ("classification", "classification__client", "classification__input_hash", "actor", "at", "details")
    for call, client, input_hash, actor, at, details in releases.values_list(*columns).iterator():
        name, note = actor.removeprefix(ACTOR), details["outcome"]["note"] or ""
        theirs = approvals.filter(
            classification__client=client, classification__input_hash=input_hash, decision__reviewer_name=name
        ).order_by("-id")
        # The note names the approved request, unless it was erased.
        approval = next((each for each in theirs if str(each.classification_id) in note), None)
        approval = approval or theirs.filter(decision__created_at__lte=at, uses__gt=0).first()
        reviewer = approval and approval.decision.reviewer_id
        uses.get_or_create(
            classification_id=call, defaults={"approval": approval, "reviewer_id": reviewer, "reviewer_name": name}
        )


class Migration(migrations.Migration):
    dependencies = [("review", "0007_release_1_2")]

    operations = [migrations.RunPython(link, migrations.RunPython.noop)]
