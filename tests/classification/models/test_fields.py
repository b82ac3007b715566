import hashlib
import json

import pytest
from django.core.exceptions import FieldError
from django.db import connection

from classification.common.compression import DICTIONARY
from classification.models import AuditRecord, Classification
from tests.support.requests import HARMLESS_CALL, ROUTINE


def stored_verdict():
    with connection.cursor() as cursor:
        cursor.execute("SELECT verdict FROM classification_classification")
        return cursor.fetchone()[0]


@pytest.mark.parametrize("body", [{"tool_call": HARMLESS_CALL}, {"text": f"{ROUTINE}, named größe"}])
def test_a_result_is_read_back_as_it_was_given(api, body):
    result = api.post("classifications/", body).json()
    assert api.result(result) == result


def test_a_harmless_calls_verdict_and_audit_record_are_stored_in_a_fraction_of_their_size(api):
    api.call(HARMLESS_CALL)
    assert len(stored_verdict()) < len(json.dumps(Classification.objects.get().verdict)) / 4
    assert len(AuditRecord.objects.get(event="CLASSIFICATION_AUDIT").ciphertext) < 400


def test_only_the_keys_that_are_kept_plain_can_be_queried(api):
    api.call(HARMLESS_CALL)
    assert Classification.objects.filter(outcome__risk_level="MINIMAL").exists()
    with pytest.raises(FieldError):
        Classification.objects.filter(outcome__state="CLASSIFIED")


def test_the_dictionary_that_stored_rows_need_is_unchanged():
    assert hashlib.sha256(DICTIONARY).hexdigest().startswith("7f53da8b69258406")
