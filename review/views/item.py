"""One request on one screen, and moving from one to the next."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from classification.engine.reading.text import shorten
from classification.engine.terms import Complexity, Json, Reason, Risk, State
from classification.engines import categories_of
from classification.errors import Refusal
from classification.exchanges.events import Kind
from classification.models import Classification
from classification.outcomes import current_labels
from escalation.models import Escalation
from review import claims, decisions, people, presenting, spot_checks, timeline
from review.forms import DecisionForm, first_error
from review.models import Decision, SpotCheck
from review.people import DECIDE, READ
from review.views import unsent
from review.views.access import ConsoleRequest, needs
from review.views.unsent import Unsent

MOST_SKIPS_REMEMBERED = 200
ONLY_READS = "Your role can read requests, but not decide them."
DONE = {"approve": "Approved", "override": "Overrode", "ask": "Asked about", "deny": "Denied"}


@needs(READ)
def request_page(request: ConsoleRequest, id: UUID) -> HttpResponse:
    classification = _find(id)
    if request.method != "POST":
        return _show(request, classification, unsent.take(request))
    if not request.user.has_perm(DECIDE):
        raise PermissionDenied
    form = DecisionForm(
        request.POST, categories=categories_of(classification.policy), labels=current_labels(classification)
    )
    if not form.is_valid():
        return _show(request, classification, Unsent(request.POST, first_error(form)), status=400)
    seen = {name: form.cleaned_data[name] for name in ("revision", "version")}
    try:
        decision = decisions.decide(classification, form.ruling(), reviewer=request.user, **seen)
    except Refusal as refusal:
        return _show(request, _find(id), Unsent(request.POST, str(refusal)), status=refusal.status)
    messages.success(request, f"{DONE[decision.action]} “{shorten(classification.text, 60)}”.")
    if decision.occasion == Decision.Occasion.CORRECTION:
        return redirect("review:request", id)
    return _open_next(request, spot_check=decision.occasion == Decision.Occasion.SPOT_CHECK)


@needs(DECIDE)
def next_item(request: ConsoleRequest) -> HttpResponse:
    return _open_next(request, spot_check="spot-check" in request.GET)


@require_POST
@needs(DECIDE)
def skip(request: ConsoleRequest, id: UUID) -> HttpResponse:
    request.session["skipped"] = [*request.session.get("skipped", []), str(id)][-MOST_SKIPS_REMEMBERED:]
    return _open_next(
        request, spot_check=isinstance(claims.open_item(get_object_or_404(Classification, id=id)), SpotCheck)
    )


@require_POST
@needs(DECIDE)
def renew(request: ConsoleRequest, id: UUID) -> HttpResponse:
    item = claims.open_item(get_object_or_404(Classification, id=id))
    if item and claims.claim(item, request.user):
        return HttpResponse(status=204)
    return render(request, "review/claim_lost.html", {"item": item})


def _find(id: UUID) -> Classification:
    """With the version read first, a page may show more than its forms vouch for, but never less."""
    return get_object_or_404(Classification.objects.select_related("client", "exchange"), id=id)


def _open_next(request: ConsoleRequest, *, spot_check: bool) -> HttpResponse:
    claims.release_all(request.user)
    skipping = request.session.get("skipped", [])
    item = (
        claims.claim_next(spot_checks.waiting(), request.user, skipping=skipping)
        if spot_check
        else claims.claim_next(Escalation.objects.queue(), request.user, skipping=skipping)
    )
    if item:
        return redirect("review:request", item.classification_id)
    messages.info(request, "Nothing else is waiting for you.")
    return redirect("review:spot-checks" if spot_check else "review:queue")


def _show(request: ConsoleRequest, classification: Classification, sent: Unsent, *, status: int = 200) -> HttpResponse:
    item = claims.open_item(classification)
    may_decide = request.user.has_perm(DECIDE)
    if may_decide:
        claims.release_all(request.user, keep=item)
    is_mine = bool(may_decide and item and claims.claim(item, request.user))
    labels = current_labels(classification)
    explanation = classification.verdict["explanation"] or {}
    categories = categories_of(classification.policy)
    escalation = item if isinstance(item, Escalation) else None
    context = {
        "c": classification,
        "escalation": escalation,
        "spot_check": isinstance(item, SpotCheck),
        "why": escalation and presenting.WHY_HELD[Reason(escalation.reason)],
        "taken_by": item.claimed_by if item and item.is_claimed and not is_mine else None,
        "is_mine": is_mine,
        "labels": labels,
        "was_questioned": decisions.state_judged(classification) == State.NEEDS_CLARIFICATION,
        "explanation": explanation,
        "said": presenting.everything_said(classification),
        "candidates": [
            (name, explanation["category_scores"].get(name))
            for name in classification.verdict["candidate_categories"]
            if name in categories
        ],
        "rounds": classification.exchange.rounds.only("exchange", "number", "outcome").order_by("number"),
        "metadata": list(classification.metadata.items()),
        "llm_calls": classification.llm_calls.exclude(output="").order_by("started_at"),
        "similar": presenting.similar_decisions(classification),
        "options": {"categories": categories, "complexities": list(Complexity), "risks": list(Risk)},
        "unsent": sent,
        **_decision_forms(request, classification, item, sent),
        **_history(classification, sent),
    }
    return render(request, "review/request.html", context, status=status)


def _decision_forms(
    request: ConsoleRequest, classification: Classification, item: claims.Item | None, sent: Unsent
) -> Json:
    """Which forms the page has, and which of them comes back open because it was refused."""
    final = decisions.why_final(classification, item) if request.user.has_perm(DECIDE) else ONLY_READS
    is_own_risk = classification.chain_hold and people.asked_for(request.user, classification)
    critical = decisions.needs_confirmation(classification)
    is_reversal = item is None and classification.outcome_state != State.CLASSIFIED
    approval_needs_note = is_reversal or (critical and isinstance(item, Escalation))
    forms = {"ask": True, "deny": True, "override": not is_own_risk, "approve": approval_needs_note and not is_own_risk}
    typed = _typed(sent.fields, current_labels(classification))
    return {
        "final": final,
        "is_own_risk": is_own_risk,
        "critical": critical,
        "forms": forms,
        "open_form": typed["action"] if not final and forms.get(typed.get("action", "")) else None,
        "typed": typed,
    }


def _history(classification: Classification, sent: Unsent) -> Json:
    # Verdicts have a panel of their own, and hand-offs, which have no version, are not a reviewer's concern.
    history = [entry for entry in timeline.entries_of(classification) if entry.version and entry.kind != Kind.JUDGED]
    try:
        missed = [entry for entry in history if entry.version and entry.version > int(sent.fields.get("version", ""))]
    except ValueError:
        missed = []
    return {"history": history, "missed": missed, "warnings": [entry for entry in history if entry.kind == Kind.WARNED]}


def _typed(fields: QueryDict, labels: Json) -> Json:
    """What the forms show: whatever was just sent, so that a refusal loses nothing, or else the current labels."""
    sent: Json = fields.dict()
    if sent.get("action") == Decision.Action.OVERRIDE:
        sent["secondary_tags"] = fields.getlist("secondary_tags")
    if "pick" in sent:
        sent |= {"action": Decision.Action.OVERRIDE, "primary_category": sent["pick"]}
    return labels | sent
