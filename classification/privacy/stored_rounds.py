"""Masking a round once it has been judged, before anything of it is stored or shown."""

from dataclasses import replace
from typing import NamedTuple, TypeVar

from classification.audit.entries import sha256
from classification.engine.operations.calls import ToolCall
from classification.engine.terms import Json, State
from classification.engine.verdict import Verdict
from classification.models import Classification
from classification.privacy import originals, stored_calls
from classification.privacy.masking import Masker, masked
from classification.privacy.quotes import with_quotes_masked

T = TypeVar("T")

# The rest of a round's context is Sluice's own, or names who asked.
SAID_IN_CONTEXT = ("history", "earlier_texts", "pairs", "also_offered", "call_context")


class Kept(NamedTuple):
    verdict: Verdict
    masker: Masker


def keep(classification: Classification, verdict: Verdict, call: ToolCall | None = None) -> Kept:
    """Mask an unsaved round, put its tool call on it, and return its verdict with the quotations masked too."""
    is_held = verdict.state is State.ESCALATED
    if call and not is_held:
        # Hooks send the person's request with every call, and only a reviewer has a use for it.
        classification.original_text = ""
        classification.context.pop("history", None)
    read = call and vars(call if is_held else stored_calls.without_unread_middles(call, verdict))
    masker = Masker(texts_of(classification) | {"tool_call": read}, verdict.operations, is_held=is_held)
    mask_fields(classification, masker)
    # A reviewer needs all of it. Otherwise every file that an agent writes would be stored here a second time.
    if call and not is_held:
        classification.tool_call = stored_calls.abridged(masker.masked["tool_call"], call)
    verdict = replace(verdict, warnings=tuple(masked(verdict.warnings))) if verdict.warnings else verdict
    return Kept(with_quotes_masked(verdict, masker) if masker.secrets else verdict, masker)


def texts_of(classification: Classification) -> Json:
    """Return the parts of a round that a caller wrote, apart from its tool call."""
    return {
        "text": classification.text,
        "original_text": classification.original_text,
        "context": {name: said for name, said in classification.context.items() if name in SAID_IN_CONTEXT},
        "metadata": classification.metadata,
    }


def mask_fields(classification: Classification, masker: Masker) -> None:
    """Give a round the masked form of its `texts_of` and `tool_call`, and an `input_hash` that holds no secret."""
    fields = masker.masked | {"context": classification.context | masker.masked["context"]}
    if call := fields.pop("tool_call"):
        classification.tool_call = call
        classification.text = fields["text"] = stored_calls.line_of(call)
    originals.put_aside(classification, fields)
    shown = stored_calls.hash_of(call, classification.call_context) if call else sha256(classification.text)
    if shown != classification.input_hash:
        classification.input_hash, classification.secrets_hash = shown, originals.keyed_hash(classification.input_hash)


def masked_for(classification: Classification, value: T) -> T:
    """Mask the quotations in a later hold or outcome, whose author may have read the round as it was sent."""
    if not classification.originals:
        return value
    return with_quotes_masked(value, masker_of(originals.as_sent(classification)))


def masker_of(sent: Classification) -> Masker:
    """Return the masker for a round that has its verdict, and its text as it was sent."""
    request = texts_of(sent) | {"tool_call": sent.tool_call}
    return Masker(request, sent.verdict.get("operations", ()), is_held=sent.state == State.ESCALATED)
