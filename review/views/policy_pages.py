"""A policy's versions: what each says and would change, activating one, and downloads."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from classification.audit import trail
from classification.clients import lockouts
from classification.engine.policy.definition import DEFAULT, PolicyError
from classification.engine.risk.rule_checks import mistakes_in
from classification.engine.terms import Json
from classification.models import PolicyVersion
from classification.policies import labels, policy_versions
from classification.policies.active_policies import definition_of, policy_names
from classification.policies.differences import as_yaml, differences, example_rows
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
    """Show a version, how it differs from another, and what activating it would change."""
    version = get_object_or_404(PolicyVersion, id=id)
    others = PolicyVersion.objects.filter(name=version.name).exclude(id=id).order_by("-version")
    numbers = list(others.values_list("version", flat=True))
    asked = [number for number in numbers if str(number) == request.GET.get("against")]
    usual = others.filter(version__lt=version.version) if version.is_active else others.filter(is_active=True)
    against = (others.filter(version__in=asked) if asked else usual).first()
    context = {
        "version": version,
        "config": as_yaml(version.config),
        "mistakes": mistakes_in(definition_of(version).policy),
        "others": numbers,
        "against": against,
        "differences": differences(against, version) if against else [],
    }
    if not version.is_active:
        context |= {"preview": previews.preview(version), "lockouts": lockouts.locked_out_by(version)}
    return render(request, "review/policy_preview.html", context)


@require_POST
@needs(CONFIGURE)
def activate(request: ConsoleRequest, id: int) -> HttpResponse:
    version = get_object_or_404(PolicyVersion, id=id)
    try:
        policy_versions.fit_and_check(version)
        with transaction.atomic():
            settle_lockouts(request, version)
            policy_versions.activate(version, actor=actor_of(request.user))
    except PolicyError as error:
        messages.error(request, f"{version} was not activated, because {error}.")
        return redirect("review:policy-preview", id)
    messages.success(request, f"{version} is active.")
    return redirect("review:policies")


def settle_lockouts(request: ConsoleRequest, version: PolicyVersion) -> None:
    """Do as the form says with the clients that the version would refuse. Raises PolicyError if it does not say."""
    choice = request.POST.get("lockouts")
    for client, policy in lockouts.locked_out_by(version):
        if choice == "keep":
            lockouts.let_keep(client, policy, actor=actor_of(request.user))
        elif choice != "refuse":
            raise PolicyError(f"it would lock {client.name} out of {policy}, and you did not choose what should happen")


@needs(CONFIGURE)
def download_version(request: ConsoleRequest, id: int) -> StreamingHttpResponse:
    """Send the version's config, or with `?examples` its examples, as `load_policy` reads them."""
    version = get_object_or_404(PolicyVersion, id=id)
    what, stem = "examples" if "examples" in request.GET else "config", slugify(str(version))
    trail.write(trail.Event.EXPORT, actor=actor_of(request.user), what=what, policy=str(version))
    if what == "examples":
        return download(f"{stem}.jsonl", json_lines(example_rows(version)))
    return download(f"{stem}.yaml", [as_yaml(version.config)])


@needs(CONFIGURE)
def export_labels(request: ConsoleRequest) -> StreamingHttpResponse:
    name = request.GET.get("policy", DEFAULT).replace("\0", "")
    trail.write(trail.Event.EXPORT, actor=actor_of(request.user), what="labels", policy=name)
    return download("labels.jsonl", json_lines(labels.as_examples(name)))
