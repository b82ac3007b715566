"""Making a house rule from stored tool calls: choosing its cases, editing it, replaying it and activating it."""

import json
from datetime import timedelta

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from classification.audit.entries import sha256
from classification.clients.lockouts import locked_out_by
from classification.engine.policy.definition import PolicyError
from classification.engine.terms import Json, State
from classification.models import Classification, PolicyVersion
from classification.policies import policy_versions
from classification.policies.active_policies import active_version, policy_names
from review.accounts import teams
from review.accounts.people import CONFIGURE, actor_of
from review.insights import holds
from review.learning import previews, suggested_rules
from review.learning.suggested_rules import Suggestion
from review.views.access import ConsoleRequest, needs
from review.views.policy_pages import settle_lockouts

LOOK_BACK, MOST_CALLS = timedelta(days=90), 500


@needs(CONFIGURE)
def new_rule(request: ConsoleRequest) -> HttpResponse:
    """Show a suggested rule with its replay. Only a rule that has just been replayed, unchanged, can be activated."""
    suggestion, name = _suggestion(request)
    sent = {field: text.replace("\r\n", "\n").replace("\0", "").strip() for field, text in request.POST.dict().items()}
    step = sent.get("step", "write")
    ticked = request.POST.getlist("cases") if sent else suggestion.preferred
    written = suggestion.condition_for(ticked)
    when = written if step == "write" else sent.get("when", "")
    rule = {"name": sent.get("name", name), "when": when, "then": suggestion.then}
    context: Json = {
        "suggestion": suggestion,
        "ticked": ticked,
        "rule": rule,
        "rows": min(when.count("\n") + 3, 20),
        "meaning": suggestion.meaning_of(ticked) if when == written else [],
        "expects_releases": suggestion.then == "allow",
    }
    if when:
        current = active_version(suggestion.policy)
        try:
            version = policy_versions.with_rule(current, rule, actor=actor_of(request.user))
            context["replayed"] = sha256(json.dumps(version.config, sort_keys=True))
            context |= {"lockouts": locked_out_by(version)}
            if step == "activate" and sent.get("replayed") == context["replayed"]:
                return _activate(request, version, current)
            context["preview"] = previews.preview(version)
            if step == "activate":
                context["problem"] = "The rule or its policy changed after the last replay. Read this one first."
        except PolicyError as error:
            context["problem"] = f"This rule cannot be activated: {error}"
    elif sent:
        context["problem"] = "Tick a case, or write a condition."
    return render(request, "review/new_rule.html", context)


def _activate(request: ConsoleRequest, version: PolicyVersion, current: PolicyVersion) -> HttpResponse:
    policy_versions.fit_and_check(version)
    with transaction.atomic():
        policy_versions.store_after(current, version, kept=["config", "examples"])
        settle_lockouts(request, version)
        policy_versions.activate(version, actor=actor_of(request.user))
    messages.success(request, f"{version} is active, with the new rule. Requests that are held already stay held.")
    return redirect("review:policy-preview", version.id)


def _suggestion(request: ConsoleRequest) -> tuple[Suggestion, str]:
    """Suggest a rule and its name, for one `request` or for the holds of one `policy`, `rule` and `tool`."""
    calls = teams.readable(Classification.objects.filter(tool_call__isnull=False), request.user).select_related(
        "client"
    )
    wanted = None
    if "request" in request.GET:
        try:
            wanted = get_object_or_404(calls, id=request.GET["request"])
        except ValidationError:
            raise Http404 from None
        if wanted.state != State.ESCALATED:
            return suggested_rules.to_hold(wanted), f"hold {wanted.text.removeprefix('Bash: ')[:60]}"
        policy, rule, tool = wanted.policy, wanted.stopping_rule, wanted.stopped_tool
    else:
        policy, rule, tool = (request.GET.get(name, "").replace("\0", "") for name in ("policy", "rule", "tool"))
    if policy not in policy_names():
        raise Http404
    # Insights puts a hold that no rule caused under its reason.
    same_rule = Q(stopping_rule=rule) | Q(stopping_rule="", reason=rule)
    recent = calls.filter(created_at__gte=timezone.now() - LOOK_BACK, state=State.ESCALATED)
    alike = recent.filter(holds.BY_RISK, same_rule, policy=policy, stopped_tool=tool)
    held = dict.fromkeys([*filter(None, [wanted]), *alike.order_by("-created_at")[:MOST_CALLS]])
    return suggested_rules.to_allow(policy, held, wanted=wanted), f"allow {tool}".strip()
