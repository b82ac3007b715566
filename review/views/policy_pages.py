"""A policy's versions: what each would change, activating one, and exporting what reviewers taught."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from classification.audit import trail
from classification.engine.policy.definition import DEFAULT, PolicyError
from classification.engine.terms import Json
from classification.models import PolicyVersion
from classification.policies import labels, policy_versions
from classification.policies.active_policies import policy_names
from review.accounts.people import CONFIGURE, actor_of
from review.learning import previews, refits
from review.views.access import ConsoleRequest, needs
from review.views.downloads import download, json_lines

REFITS_SHOWN = 10


@needs(CONFIGURE)
def policies(request: ConsoleRequest) -> HttpResponse:
    listed = [_listed(name, in_full=request.GET.get("all") == name) for name in policy_names()]
    return render(request, "review/policies.html", {"policies": listed, "labels_needed": refits.NEW_LABELS_NEEDED})


def _listed(name: str, *, in_full: bool) -> Json:
    """One policy's versions and label counts. Older refits are left out unless `in_full`."""
    versions = PolicyVersion.objects.filter(name=name).defer("examples", "config").order_by("-is_active", "-version")
    older = versions.filter(is_refit=True, is_active=False).values("id")[REFITS_SHOWN:]
    counts = labels.teaching(name).aggregate(
        exported=Count("id", ~Q(category="")), risk_only=Count("id", Q(category="") & ~Q(risk=""))
    )
    return {
        "name": name,
        "versions": versions if in_full else versions.exclude(id__in=older),
        "folded": 0 if in_full else older.count(),
        **counts,
    }


@needs(CONFIGURE)
def preview(request: ConsoleRequest, id: int) -> HttpResponse:
    version = get_object_or_404(PolicyVersion, id=id)
    tried, differences = previews.preview(version)
    return render(
        request, "review/policy_preview.html", {"version": version, "tried": tried, "differences": differences}
    )


@require_POST
@needs(CONFIGURE)
def activate(request: ConsoleRequest, id: int) -> HttpResponse:
    version = get_object_or_404(PolicyVersion, id=id)
    try:
        policy_versions.fit_and_check(version)
    except PolicyError as error:
        messages.error(request, f"{version} was not activated, because {error}.")
    else:
        policy_versions.activate(version, actor=actor_of(request.user))
        messages.success(request, f"{version} is active.")
    return redirect("review:policies")


@needs(CONFIGURE)
def export_labels(request: ConsoleRequest) -> StreamingHttpResponse:
    name = request.GET.get("policy", DEFAULT).replace("\0", "")
    trail.write(trail.Event.EXPORT, actor=actor_of(request.user), what="labels", policy=name)
    return download("labels.jsonl", json_lines(labels.as_examples(name)))
