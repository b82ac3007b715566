import io
import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from classification.audit import chain, keys, trail
from classification.audit.verify import Tampered, verify
from classification.models import AuditHead, AuditRecord, Classification
from tests.support.requests import CRITICAL, ROUTINE, TWO_JOBS


@pytest.fixture(autouse=True)
def own_key_file(settings, tmp_path):
    settings.AUDIT_KEY_FILE = tmp_path / "audit.keys"


@pytest.fixture
def head(api):
    """A sealed trail: the key's creation, three verdicts and a cancellation."""
    results = [api.submit(text) for text in (ROUTINE, TWO_JOBS, CRITICAL)]
    api.act("cancel", results[0])
    chain.seal()
    return verify()


def command(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


def record(sequence):
    return AuditRecord.objects.filter(sequence=sequence)


def test_each_change_is_recorded_with_its_actor_and_without_its_text(head):
    exported = command("export_audit")
    rows = [json.loads(line) for line in exported.splitlines()]
    assert [(row["event"], row["actor"]) for row in rows[:-1]] == [
        ("KEY_CHANGED", "tests"),
        *[("CLASSIFICATION_AUDIT", "client:upstream")] * 3,
        ("OUTCOME_SETTLED", "client:upstream"),
    ]
    assert rows[-1]["event"] == "EXPORT"
    assert (rows[2]["tie_breaking_applied"], rows[3]["escalation_triggered"]) == (True, True)
    assert rows[1].keys() >= {
        "original_input_hash",
        "clarified_input_hash",
        "classification_result",
        "classification_factors",
    }
    assert "factorial" not in exported
    assert "payment processing" not in exported
    assert not any(b"upstream" in bytes(stored.ciphertext) for stored in AuditRecord.objects.all())


def swap_two():
    record(2).update(sequence=99)
    record(3).update(sequence=2)
    record(99).update(sequence=3)


def remove_one_and_have_the_rest_sealed_again():
    record(1).delete()
    AuditRecord.objects.update(sequence=None)
    chain.seal()


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (lambda: record(3).update(ciphertext=b"x" * 60), "record 3 .* edited"),
        (lambda: record(3).update(timestamp=timezone.now()), "record 3 .* edited"),
        (lambda: record(3).update(event="EXPORT"), "record 3 .* edited"),
        (lambda: record(3).delete(), "record 3 is missing"),
        (lambda: record(1).delete(), "record 1 is missing"),
        (lambda: record(5).delete(), "record 5 is missing: the end"),
        (swap_two, "record 2 .* edited or moved"),
        (remove_one_and_have_the_rest_sealed_again, "record 1 is missing"),
        (lambda: AuditHead.objects.update(sequence=4, seal=record(4).get().seal), "head"),
    ],
)
def test_tampering_is_named(head, tamper, message):
    tamper()
    with pytest.raises(CommandError, match=message):
        command("verify_audit")


def test_a_record_removed_before_sealing_leaves_its_classification_uncovered(api):
    classification = api.store(ROUTINE)
    AuditRecord.objects.filter(classification_id=classification.id).delete()
    with pytest.raises(CommandError, match=f"classification {classification.id} has no audit record"):
        command("verify_audit")


def test_only_an_earlier_head_shows_a_trail_restored_to_an_earlier_state(head, tmp_path):
    before = AuditHead.objects.get()
    (tmp_path / "export.jsonl").write_text(command("export_audit"))
    later = verify()
    record(6).delete()
    before.save()
    assert "intact" in command("verify_audit", "--head", str(head))
    for earlier in (str(later), str(tmp_path / "export.jsonl")):
        with pytest.raises(CommandError, match="record 6 is missing"):
            command("verify_audit", "--head", earlier)


def test_verification_survives_rotation_and_retention(api, head):
    command("rotate_audit_key")
    cutoff = timezone.now()
    api.submit(ROUTINE)
    chain.seal()
    assert AuditRecord.objects.values("key_id").distinct().count() == 2
    assert verify(earlier_head=head).sequence == 7

    chain.prune(before=cutoff)
    chain.seal()
    assert [stored.sequence for stored in AuditRecord.objects.order_by("id")] == [7, 8]
    assert Classification.objects.count() == 4
    assert verify(earlier_head=head).sequence == 8
    record(7).delete()
    with pytest.raises(Tampered, match="record 7 is missing"):
        verify()


def test_retention_that_runs_during_a_verification_is_not_taken_for_tampering(head, monkeypatch):
    is_genuine = chain.is_genuine

    def prune_once_the_chain_is_read(*arguments):
        chain.prune(before=timezone.now())
        return is_genuine(*arguments)

    monkeypatch.setattr(chain, "is_genuine", prune_once_the_chain_is_read)
    assert verify() == head
    assert AuditRecord.objects.get().event == "AUDIT_PRUNED"


def test_retention_keeps_recent_records(head):
    chain.prune(before=timezone.now() - timedelta(days=1))
    assert AuditRecord.objects.count() == 5


def test_a_missing_key_is_not_replaced(head, settings):
    settings.AUDIT_KEY_FILE.unlink()
    with pytest.raises(keys.AuditKeyError, match="key is missing"):
        keys.check_ring()
    assert not settings.AUDIT_KEY_FILE.exists()


def test_a_wrong_key_neither_starts_nor_writes(head, settings):
    settings.AUDIT_KEYS = [keys.new_secret()]
    for use in (keys.check_ring, lambda: trail.write(trail.Event.EXPORT, actor="tests")):
        with pytest.raises(keys.AuditKeyError, match="not in SLUICE_AUDIT_KEYS"):
            use()
