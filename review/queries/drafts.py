"""Drafts of queries, which a person asks for in words and the LLM writes in the background."""

import logging
from datetime import timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from classification.common.errors import Refusal
from classification.engine.admission import UNSTORABLE, is_blank
from classification.engine.terms import Json
from classification.privacy.masking import masked
from escalation.llm import client, meter, tier
from escalation.llm.meter import LlmError
from review.accounts.people import QUERY
from review.models import Draft
from review.queries import datasets, llm_conversation
from review.queries.description import validated

logger = logging.getLogger(__name__)

LONGEST_REQUEST = 2000
STALE_AFTER = timedelta(seconds=llm_conversation.SECONDS_ALLOWED + 15)
MESSAGES = {
    **{code: f"The model {trouble}." for code, trouble in tier.TROUBLE.items()},
    "ALLOWANCE_SPENT": "Today's token allowance ran out.",
    "TIMEOUT": "The model did not finish in time.",
    "REFUSED": "The model declined to answer.",
    "LIMIT_REACHED": "The model did not arrive at a query within its limits. Try simpler wording.",
    "INVALID": "The model could not write a valid query. Try other wording.",
    "NO_ACCESS": "You no longer have access to the data that this draft needs.",
    "TOO_LARGE": "This data set's description does not fit in the model's prompt.",
    "INTERNAL_ERROR": "Something went wrong in Sluice. The log has the details.",
}


def ask(text: str, *, user: User, query: Json | None = None, refining: UUID | None = None) -> Draft:
    """Store a request for a draft, for a worker to pick up. A Refusal stores nothing."""
    visible = datasets.visible_to(user)
    if not client.is_configured():
        raise Refusal("NO_LLM", "No LLM is set up.")
    if not user.has_perm(QUERY) or not visible:
        raise Refusal("NO_ACCESS", "You may not query any data set.")
    if is_blank(text) or len(text) > LONGEST_REQUEST or UNSTORABLE.search(text):
        raise Refusal("INVALID_INPUT", f"Say what you want to see, in at most {LONGEST_REQUEST:,} characters.")
    earlier = Draft.objects.filter(user=user, id=refining).first() if refining else None
    if refining and (earlier is None or earlier.state == Draft.State.WORKING):
        raise Refusal("NOT_REFINABLE", "Only a finished draft of your own can be refined.")
    # With no query to refine, the words stand alone, unless they answer the earlier draft's question.
    follows_on = query or (earlier and earlier.state == Draft.State.CLARIFICATION)
    draft = Draft(
        user=user,
        request=masked(text.strip()),
        earlier=earlier if follows_on else None,
        start=masked(validated(query, visible).model_dump()) if query else None,
    )
    if (left := meter.tokens_left()) < (needed := llm_conversation.least_tokens(draft, visible)):
        raise Refusal("ALLOWANCE_SPENT", f"A draft needs about {needed:,} tokens, and {left:,} are left today.")
    with transaction.atomic():
        draft.save(force_insert=True)
    return draft


def waiting() -> QuerySet[Draft]:
    return Draft.objects.filter(state=Draft.State.WORKING, started_at=None)


def run_next() -> None:
    """Work on the oldest waiting draft that no other worker has taken."""
    for id in waiting().order_by("created_at").values_list("id", flat=True)[:10]:
        with transaction.atomic():
            is_ours = waiting().filter(id=id).update(started_at=timezone.now())
        if is_ours:
            return _work_on(Draft.objects.get(id=id))
    return None


def sweep() -> None:
    """Fail the drafts that have waited or been worked on for too long."""
    working = Draft.objects.filter(state=Draft.State.WORKING).alias(since=Coalesce("started_at", "created_at"))
    stale = working.filter(since__lt=timezone.now() - STALE_AFTER)
    for draft in stale:
        _settle(draft, llm_conversation.DraftEnding(Draft.State.FAILED, code="TIMEOUT"))


def _work_on(draft: Draft) -> None:
    try:
        result = llm_conversation.DraftConversation(draft).work()
    except LlmError as error:
        logger.warning("Draft %s failed: %s", draft.id, error)
        result = llm_conversation.DraftEnding(Draft.State.FAILED, code=str(error))
    except Exception:
        logger.exception("Draft %s failed", draft.id)
        result = llm_conversation.DraftEnding(Draft.State.FAILED, code="INTERNAL_ERROR")
    _settle(draft, result)


@transaction.atomic
def _settle(draft: Draft, result: llm_conversation.DraftEnding) -> None:
    """Store a draft's result, unless it has one already."""
    working = Draft.objects.filter(pk=draft.pk, state=Draft.State.WORKING)
    working.update(state=result.state, query=result.query, message=result.message, code=result.code)
