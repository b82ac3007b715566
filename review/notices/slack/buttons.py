"""The view that Slack calls when somebody presses Approve or Deny, or sends the form that may follow."""

import json
import logging
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import parse_qs
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from classification.common.errors import Forbidden, Refusal
from classification.engine.terms import Json
from classification.models import Classification
from review.access import single_sign_on
from review.deciding import decisions
from review.deciding.decision_rules import Action, ProposedDecision
from review.models import SlackAccount, SlackCallback
from review.notices.failure import Undelivered
from review.notices.slack import blocks, posts

logger = logging.getLogger(__name__)

# A signature is good for five minutes on either side of its time.
REMEMBERED_FOR = timedelta(minutes=15)
# Slack waits three seconds for this view.
REPLY_SECONDS = 2


@dataclass(frozen=True)
class Press:
    """Who decided what in Slack, and on which revision of which request."""

    member_id: str
    classification_id: UUID
    revision: int
    proposed: ProposedDecision


@csrf_exempt
@require_POST
def actions(request: HttpRequest) -> HttpResponse:
    """Check that a callback is Slack's own and new, and make the decision in it."""
    if not settings.SLACK_SIGNING_SECRET:
        raise Http404
    if not _is_signed(request):
        return HttpResponse("The signature is missing, wrong or over five minutes old.", "text/plain", status=401)
    if not _is_new(request.headers["X-Slack-Signature"]):
        return HttpResponse("This callback has come before.", "text/plain", status=409)
    fields = parse_qs(request.body.decode())
    if "ssl_check" in fields:
        return HttpResponse()
    try:
        payload = json.loads(fields["payload"][0])
        is_form = payload["type"] == "view_submission"
        press = _from_form(payload) if is_form else _from_button(payload)
    except (LookupError, TypeError, ValueError, AttributeError):
        return HttpResponse("This is none of Sluice's buttons or forms.", "text/plain", status=400)
    try:
        _decide(press)
    except Refusal as refusal:
        if is_form:
            # The form stays open, with what was typed.
            return JsonResponse({"response_action": "errors", "errors": {"note": str(refusal)}})
        return _answer_button(payload, press, refusal)
    return HttpResponse()


def _is_signed(request: HttpRequest) -> bool:
    from slack_sdk.signature import SignatureVerifier  # Only an installation with Slack pays for importing it.

    try:
        return SignatureVerifier(settings.SLACK_SIGNING_SECRET).is_valid_request(request.body, request.headers)
    except OverflowError:  # A timestamp that no float can hold.
        return False


@transaction.atomic
def _is_new(signature: str) -> bool:
    """Record a callback's signature, and say whether this is its first time. That stops a replay."""
    SlackCallback.objects.filter(received_at__lt=timezone.now() - REMEMBERED_FOR).delete()
    return SlackCallback.objects.get_or_create(signature=signature)[1]


def _from_button(payload: Json) -> Press:
    (button,) = payload["actions"]
    return _press(payload, button["value"], ProposedDecision(Action(button["action_id"])))


def _from_form(payload: Json) -> Press:
    view = payload["view"]
    values = {name: block[name] for name, block in view["state"]["values"].items()}
    note = (values["note"]["value"] or "").replace("\0", "").strip()
    confirmed = bool(values.get("confirm", {}).get("selected_options"))
    return _press(
        payload, view["private_metadata"], ProposedDecision(Action(view["callback_id"]), note=note, confirmed=confirmed)
    )


def _press(payload: Json, seen: str, proposed: ProposedDecision) -> Press:
    id, revision = seen.split(":")
    return Press(payload["user"]["id"], UUID(id), int(revision), proposed)


def _decide(press: Press) -> None:
    if not (account := SlackAccount.objects.filter(member_id=press.member_id, user__is_active=True).first()):
        raise Forbidden("NOT_LINKED", f"No reviewer has your member ID, {press.member_id}. A Sluice admin can add it.")
    single_sign_on.require_recent_sign_in(account.user)
    if not (classification := Classification.objects.filter(id=press.classification_id).first()):
        raise Refusal("NOT_FOUND", "Sluice has no such request.")
    decisions.decide(classification, press.proposed, revision=press.revision, reviewer=account.user)


def _answer_button(payload: Json, press: Press, refusal: Refusal) -> HttpResponse:
    """Answer a refused press: with the form if it lacked only its note, or else with the reason, in private."""
    action = press.proposed.action
    try:
        if refusal.error_type == ("INCOMPLETE" if action is Action.DENY else "UNCONFIRMED"):
            form = blocks.note_form(action, payload["actions"][0]["value"])
            posts.call("views.open", seconds=REPLY_SECONDS, trigger_id=payload["trigger_id"], view=form)
        else:
            where = {"channel": payload["channel"]["id"], "user": press.member_id}
            posts.call("chat.postEphemeral", seconds=REPLY_SECONDS, **where, **blocks.remark(str(refusal)))
    except Undelivered as failure:
        logger.warning("Could not answer a press in Slack: %s", failure)
        # Slack then marks the button, so that the person knows that nothing was decided.
        return HttpResponse(status=502)
    return HttpResponse()
