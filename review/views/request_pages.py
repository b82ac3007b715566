"""One request on one screen, and moving from one to the next."""

from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.forms import DateTimeField
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from classification.common.errors import Refusal
from classification.engine.reading.text import shorten
from classification.engine.terms import Complexity, Json, Reason, Risk, State
from classification.models import Classification
from classification.policies.active_policies import categories_of
from classification.rounds.events import Kind
from escalation.models import Escalation
from review.accounts import people, teams
from review.accounts.people import DECIDE, READ, REQUEST
from review.deciding import claims, decision_rules, decisions, session_stops, standing_approvals, two_approvals
from review.display import hold_reasons, marked_exchange, session_story, similar_decisions, timeline
from review.learning import suggested_rules
from review.models import Decision, SpotCheck
from review.views import own_requests, unsent
from review.views.access import ConsoleRequest, needs
from review.views.forms import DecisionForm, first_error
from review.views.unsent import Unsent

MOST_SKIPS_REMEMBERED = 200
DONE = {"approve": "Approved", "override": "Overrode", "ask": "Asked about", "deny": "Denied"}


@needs(REQUEST)
def request_page(request: ConsoleRequest, id: UUID) -> HttpResponse:
    """Show a request, or take a decision on it and go on to the next."""
    if request.method != "POST" and own_requests.is_their_page(request.user, id):
        return redirect("review:own-request", id)
    if not request.user.has_perm(READ):
        raise PermissionDenied
    classification = _find(request, id)
    if request.method != "POST":
        return _show(request, classification, unsent.take(request))
    if not request.user.has_perm(DECIDE):
        raise PermissionDenied
    form = DecisionForm(
        request.POST,
        categories=categories_of(classification.policy),
        labels=two_approvals.labels_to_decide_on(classification),
    )
    if not form.is_valid():
        return _show(request, classification, Unsent(request.POST, first_error(form)), status=400)
    seen = {name: form.cleaned_data[name] for name in ("revision", "version")}
    try:
        decision = decisions.decide(classification, form.proposed_decision(), reviewer=request.user, **seen)
    except Refusal as refusal:
        return _show(request, _find(request, id), Unsent(request.POST, str(refusal)), status=refusal.status)
    is_first = decision.occasion == Decision.Occasion.FIRST_APPROVAL
    done = f"{DONE[decision.action]} “{shorten(classification.text, 60)}”."
    messages.success(request, f"{done} It goes ahead once a second person approves." if is_first else done)
    if decision.occasion == Decision.Occasion.CORRECTION or (is_first and not decision.escalation_id):
        return redirect("review:request", id)
    return _open_next(request, spot_check=decision.occasion == Decision.Occasion.SPOT_CHECK)


@needs(DECIDE)
def next_item(request: ConsoleRequest) -> HttpResponse:
    return _open_next(request, spot_check="spot-check" in request.GET)


@require_POST
@needs(DECIDE)
def skip(request: ConsoleRequest, id: UUID) -> HttpResponse:
    request.session["skipped"] = [*request.session.get("skipped", []), str(id)][-MOST_SKIPS_REMEMBERED:]
    skipped = get_object_or_404(Classification, id=id)
    return _open_next(request, spot_check=isinstance(claims.open_item(skipped), SpotCheck))


@require_POST
@needs(DECIDE)
def renew(request: ConsoleRequest, id: UUID) -> HttpResponse:
    """Renew the claim on an open page, or answer with a notice that it was lost."""
    classification = teams.assigned(Classification.objects.filter(id=id), request.user).first()
    item = classification and claims.open_item(classification)
    if item and claims.claim(item, request.user):
        return HttpResponse(status=204, headers={"X-Claimed-Until": str(item.claimed_until)})
    return render(request, "review/claim_lost.html", {"item": item})


@require_POST
@needs(DECIDE)
def leave(request: ConsoleRequest, id: UUID) -> HttpResponse:
    """End the claim of a page that is closing."""
    with suppress(ValidationError):
        until = DateTimeField().clean(request.POST.get("until"))
        if (classification := Classification.objects.filter(id=id).first()) and (
            item := claims.open_item(classification)
        ):
            claims.release_unless_renewed(item, request.user, until=until)
    return HttpResponse(status=204)


def _find(request: ConsoleRequest, id: UUID) -> Classification:
    """The request, if this person may read it.

    Its exchange's version is read now, before the rest of the page, so a change in between refuses the decision.
    """
    rounds = Classification.objects.select_related("client", "exchange")
    return get_object_or_404(teams.readable(rounds, request.user), id=id)


def _open_next(request: ConsoleRequest, *, spot_check: bool) -> HttpResponse:
    """Claim the next hold or spot check and go to it, or back to the list if there is none."""
    claims.release_all(request.user)
    skipping = request.session.get("skipped", [])
    item = (
        claims.claim_next(SpotCheck.objects.waiting(), request.user, skipping=skipping)
        if spot_check
        else claims.claim_next(Escalation.objects.queue(), request.user, skipping=skipping)
    )
    if item:
        return redirect("review:request", item.classification_id)
    messages.info(request, "Nothing else is waiting for you.")
    return redirect("review:spot-checks" if spot_check else "review:queue")


def _show(request: ConsoleRequest, classification: Classification, sent: Unsent, *, status: int = 200) -> HttpResponse:
    """Render a request's page, with whatever was typed into a refused form. Claims it for one who may release it."""
    item = claims.open_item(classification)
    not_theirs = decision_rules.why_not_theirs(classification, request.user)
    first = two_approvals.first_of(classification)
    cannot_release = decision_rules.ALREADY_APPROVED if first and first.reviewer == request.user else None
    if classification.chain_hold and people.needs_another_reviewer(request.user, classification):
        cannot_release = decision_rules.OWN_REQUEST
    # A requester or a first approver who comes to look must not keep out those who can release it.
    is_mine = bool(item and not not_theirs and not cannot_release and claims.claim(item, request.user))
    if is_mine:
        claims.release_all(request.user, keep=item)
    labels = two_approvals.labels_to_decide_on(classification)
    final = not_theirs or decision_rules.why_final(classification, item)
    explanation = classification.verdict["explanation"] or {}
    categories = categories_of(classification.policy)
    escalation = item if isinstance(item, Escalation) else None
    stop = session_stops.stop_on(classification)
    may_stand = decision_rules.may_stand(classification, item, request.user)
    context = {
        "c": classification,
        "escalation": escalation,
        "spot_check": isinstance(item, SpotCheck),
        "why": escalation and hold_reasons.WHY_HELD[Reason(escalation.reason)],
        "taken_by": item.claimed_by if item and item.is_claimed and not is_mine else None,
        "claimed_until": str(item.claimed_until) if item and is_mine else None,
        "standing": standing_approvals.behind(classification),
        "team": teams.Roster().owner_of(classification),
        "first_approval": first,
        "needs_two": classification.outcome_state != State.CLASSIFIED and two_approvals.needed(classification) > 1,
        "labels": labels,
        "was_questioned": decision_rules.state_judged(classification) == State.NEEDS_CLARIFICATION,
        "explanation": explanation,
        "said": marked_exchange.everything_said(classification),
        "story": session_story.story_of(classification, request.user),
        "stop": stop,
        "may_stop": classification.session and not stop and not not_theirs,
        "candidates": [
            (name, explanation["category_scores"].get(name))
            for name in classification.verdict["candidate_categories"]
            if name in categories
        ],
        "rounds": classification.exchange.rounds.only("exchange", "number", "outcome").order_by("number"),
        "metadata": list(classification.metadata.items()),
        "llm_calls": classification.llm_calls.exclude(output="").order_by("started_at"),
        "similar": similar_decisions.find(classification, request.user),
        "options": {"categories": categories, "complexities": list(Complexity), "risks": list(Risk)},
        "unsent": sent,
        "final": final,
        "may_make_rule": request.user.has_perm(people.CONFIGURE) and suggested_rules.could_start_from(classification),
        **({} if final else _decision_forms(classification, item, sent, labels, cannot_release, may_stand)),
        **_timeline(classification, sent),
    }
    return render(request, "review/request.html", context, status=status)


def _decision_forms(
    classification: Classification,
    item: claims.Item | None,
    sent: Unsent,
    labels: Json,
    cannot_release: str | None,
    may_stand: bool,
) -> Json:
    """Which forms the page has, and which of them comes back open because it was refused."""
    critical = decision_rules.needs_confirmation(classification, labels["risk_level"])
    is_reversal = item is None and classification.outcome_state != State.CLASSIFIED
    takes_one_key = decision_rules.takes_one_key(classification, item)
    category_is_gone = decision_rules.why_category_is_gone(classification, labels)
    has_category = labels["primary_category"] and not category_is_gone
    can_be_approved = isinstance(item, SpotCheck) or classification.is_call or has_category
    forms = {"ask": True, "deny": True, "override": not cannot_release, "standing": may_stand and not cannot_release}
    forms["approve"] = bool((item or is_reversal) and can_be_approved and not takes_one_key and not cannot_release)
    typed = _typed(sent.fields, labels)
    # If a standing approval is no longer offered, its note goes to the form for a plain one.
    sent_form = "standing" if "standing_minutes" in typed and forms["standing"] else typed.get("action", "")
    return {
        "cannot_release": cannot_release,
        "can_be_approved": can_be_approved,
        "category_is_gone": category_is_gone,
        "critical": critical,
        "approval_needs_note": is_reversal or critical,
        "takes_one_key": takes_one_key,
        "forms": forms,
        "open_form": sent_form if forms.get(sent_form) else None,
        "typed": typed,
    }


def _timeline(classification: Classification, sent: Unsent) -> Json:
    """The timeline, its warnings, and the entries that are newer than the page which a refused form came from."""
    # Verdicts have a panel of their own, and hand-offs, which have no version, are not a reviewer's concern.
    entries = [entry for entry in timeline.entries_of(classification) if entry.version and entry.kind != Kind.JUDGED]
    try:
        missed = [entry for entry in entries if entry.version and entry.version > int(sent.fields.get("version", ""))]
    except ValueError:
        missed = []
    return {
        "timeline": entries,
        "missed": missed,
        "warnings": [entry for entry in entries if entry.kind == Kind.WARNED],
    }


def _typed(fields: QueryDict, labels: Json) -> Json:
    """What the forms show: whatever was just sent, so that a refusal loses nothing, or else the current labels."""
    sent: Json = fields.dict()
    if sent.get("action") == Decision.Action.OVERRIDE:
        sent["secondary_tags"] = fields.getlist("secondary_tags")
    if "pick" in sent:
        sent |= {"action": Decision.Action.OVERRIDE, "primary_category": sent["pick"]}
    return labels | sent
