"""What Sluice shows in Slack, as Block Kit.

Whatever a client or a person wrote goes through `_plain`, where Slack makes no mention, link or markup of it.
"""

import html
import json

from classification.engine.terms import Json, Reason
from classification.models import Classification, DecidedBy
from classification.rounds.events import Kind, kind_of
from classification.rounds.pairs import pairs_of
from escalation.models import Escalation
from review.deciding import two_approvals
from review.display import hidden_text, marked_calls, timeline
from review.display.hold_reasons import SHORT_REASONS, WHY_HELD

# A section takes 3,000 characters, and Slack may count an emoji as two.
SECTION_UNITS = 2900
CUT_SHORT = "\n… This is only the start. Read all of it in Sluice before you approve."
BY_REVIEWER = {Kind.ROUTED: "Approved", Kind.DENIED: "Denied", Kind.ASKED: "Sent back with a question"}


def about(hold: Escalation, *, shows_text: bool) -> Json:
    """The post for a hold: its facts and buttons while it is open, and then how it ended.

    The request's text is shown only while it is held, so that none stays in Slack for an erasure to miss.
    """
    request = hold.classification
    assert request.hold
    heading = f"{SHORT_REASONS[Reason(hold.reason)]}: a {'tool call' if request.is_call else 'request'}"
    origin = f"From {request.client.name}" + (
        f" for {request.requester}" if request.requester and not hold.closed_at else ""
    )
    link = f"<{request.hold['review_url']}|Open in Sluice>"
    if hold.closed_at:
        ending = _ending(request)
        blocks = [_section(f"{heading}. {origin}."), _section(ending), _footer(link)]
        return {"text": f"{heading} is no longer waiting", "blocks": blocks}

    risk = request.hold["risk_level"]
    events = request.exchange.events.filter(kind=Kind.WARNED)
    warnings = [f"Warning: {event.details['warning']}" for event in events if event.details["warning"]]
    blocks = [
        {"type": "header", "text": _plain(f"{heading} is waiting")},
        _section(f"{WHY_HELD[Reason(hold.reason)]}\n{origin}." + (f" Risk: {risk}." if risk else "")),
    ]
    if shows_text:
        checks = [f"• {action}" for action in request.hold["suggested_review_actions"]]
        # The call itself may not show its danger: it may be cut short, or run a script that the session wrote.
        dangers = [marked_calls.visible(each["description"]) for each in request.risky_operations]
        blocks += [_section("\n".join(lines)) for lines in (warnings, _asked(request), dangers, checks) if any(lines)]
    else:
        unread = "A client has sent a warning about it. " if warnings else ""
        blocks.append(_section(f"{unread}What was asked is shown only in Sluice."))
    if first := two_approvals.first_of(request):
        blocks.append(_section(f"{first.reviewer_name} has approved. A second person must approve too."))
    elif two_approvals.needed(request) > 1:
        blocks.append(_section("Two people must approve."))
    seen = f"{request.id}:{request.revision}"
    buttons = [
        {"type": "button", "action_id": action, "text": _plain(action.capitalize()), "style": style, "value": seen}
        for action, style in (("approve", "primary"), ("deny", "danger"))
    ]
    due = f"<!date^{int(hold.due_at.timestamp())}^{{date_short_pretty}} at {{time}}|{hold.due_at:%Y-%m-%d %H:%M} UTC>"
    blocks += [{"type": "actions", "elements": buttons}, _footer(f"Due {due} · {link}")]
    return {"text": f"{heading} is waiting for review", "blocks": blocks}


def note_form(action: str, seen: str) -> Json:
    """The form that asks for a denial's reason, or for the note and tick that approving a critical risk needs."""
    label = "What did you check?" if action == "approve" else "Reason, which the client sees"
    blocks = [_input("note", label, {"type": "plain_text_input", "multiline": True, "max_length": 2000})]
    if action == "approve":
        tick = {"value": "yes", "text": _plain("I have checked this, and accept a critical risk")}
        blocks.append(_input("confirm", "Confirm", {"type": "checkboxes", "options": [tick]}))
    return {
        "type": "modal",
        "callback_id": action,
        "private_metadata": seen,
        "title": _plain(f"{action.capitalize()} this request"),
        "submit": _plain(action.capitalize()),
        "close": _plain("Cancel"),
        "blocks": blocks,
    }


def remark(words: str) -> Json:
    """A message of plain words."""
    return {"text": _plain(words)["text"], "blocks": [_section(words)]}


def _asked(request: Classification) -> list[str]:
    """The lines that show what was asked: the tool call, or the text with its questions and answers."""
    if request.tool_call:
        arguments = json.dumps(request.tool_call["arguments"], indent=2, ensure_ascii=False)
        places = [f"{name}: {value}" for name, value in request.call_context.items() if name != "session"]
        places += [f"client's environment: {request.client_environment}"] if request.client_environment else []
        return [marked_calls.visible(line) for line in (*places, f"{request.tool_call['name']} {arguments}")]
    pairs = [f"Q: {pair['question'] or ''}\nA: {pair['answer'] or ''}" for pair in pairs_of(request)]
    return [request.text, *pairs, *(f"Earlier: {text}" for text in request.context.get("earlier_texts", ()))]


def _ending(request: Classification) -> str:
    if not (outcome := request.outcome):
        return "It was settled, and has since been held again."
    kind = kind_of(outcome)
    if outcome["decided_by"] != DecidedBy.REVIEWER:
        return f"{timeline.ending(kind, outcome)}."
    last = request.decisions.filter(revision=request.revision - 1).order_by("id")
    names = list(last.values_list("reviewer_name", flat=True)) if kind is Kind.ROUTED else []
    return f"{BY_REVIEWER[kind]} by {' and '.join(dict.fromkeys(names)) or outcome['reviewer']}."


def _plain(text: str) -> Json:
    """A text object that Slack shows as written, cut to the length that it allows."""
    escaped = html.escape(hidden_text.revealed(text), quote=False)
    if len(units := escaped.encode("utf-16-le")) > 2 * SECTION_UNITS:
        escaped = units[: 2 * SECTION_UNITS].decode("utf-16-le", "ignore") + CUT_SHORT
    return {"type": "plain_text", "text": escaped, "emoji": False}


def _section(text: str) -> Json:
    return {"type": "section", "text": _plain(text)}


def _footer(markup: str) -> Json:
    return {"type": "context", "elements": [{"type": "mrkdwn", "text": markup, "verbatim": True}]}


def _input(name: str, label: str, element: Json) -> Json:
    return {"type": "input", "block_id": name, "label": _plain(label), "element": element | {"action_id": name}}
