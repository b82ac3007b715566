"""A secret that somebody pastes into a draft's words or filters is not stored."""

import io

from django.core.management import call_command

from review.models import Draft
from review.queries import drafts
from tests.support.secrets import SECRET, everything_stored

WORDS = f"How often was token={SECRET} sent?"
QUERY = {"dataset": "classifications", "filters": [{"field": "requester", "value": f"token={SECRET}"}]}


def test_a_draft_is_stored_masked(llm, auditor):
    assert drafts.ask(WORDS, user=auditor, query=QUERY).request.startswith("How often was token=")
    assert SECRET not in everything_stored()


def test_the_command_masks_earlier_drafts(auditor):
    Draft.objects.create(user=auditor, request=WORDS, start=QUERY, query=QUERY, message=f"Where is token={SECRET}?")
    call_command("mask_secrets", stdout=io.StringIO())
    assert SECRET not in everything_stored()
