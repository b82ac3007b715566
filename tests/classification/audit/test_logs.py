import gzip
import json
import logging
import subprocess
import sys
from datetime import date

import pytest

from classification.audit import log_files, logs
from tests.support.requests import FOREIGN, TWO_JOBS
from tests.support.server import ROOT

COMMON = """log_id timestamp log_level event classification_id clarification_id input_hash
    request_id traceparent primary_category secondary_tags
    complexity_level risk_level confidence_score state_transition processing_time_ms"""
EVENTS = {
    "CLASSIFICATION_STARTED": ("DEBUG", "input_length"),
    "CATEGORY_EVALUATION": ("DEBUG", "category keyword_matches keyword_count match_score"),
    "TIE_BREAKING_APPLIED": ("DEBUG", "tied_categories tie_breaking_step winner"),
    "CLASSIFICATION_COMPLETE": ("INFO", ""),
    "LOW_CONFIDENCE_WARNING": ("WARNING", "threshold contributing_factors"),
    "ESCALATION_TRIGGERED": ("WARNING", "escalation_reason candidate_categories"),
    "CLASSIFICATION_FAILED": ("ERROR", "failure_type failure_code error_message"),
}


@pytest.fixture
def logged(api, tmp_path, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(logs.logger, "handlers", [log_files.JsonLinesHandler(tmp_path)])

    def logged():
        with django_capture_on_commit_callbacks(execute=True):
            api.submit(TWO_JOBS + " for zebra-project")
            api.submit(FOREIGN)
            api.submit("zebra\x00")
        return "".join(path.read_text() for path in tmp_path.glob("*.jsonl"))

    return logged


def test_every_event_has_its_fields_and_no_request_text(api, logged, caplog):
    with caplog.at_level(logging.DEBUG, logs.logger.name):
        text = logged()
    entries = {entry["event"]: entry for entry in map(json.loads, text.splitlines())}
    assert entries.keys() == EVENTS.keys()
    for event, (level, own) in EVENTS.items():
        assert (entries[event]["log_level"], entries[event].keys()) == (level, {*COMMON.split(), *own.split()})
    assert not any(private in text for private in ("zebra", "trimestriel", api.key))


def test_debug_is_off_by_default(logged):
    assert {json.loads(line)["log_level"] for line in logged().splitlines()} == {"INFO", "WARNING", "ERROR"}


def test_processes_writing_together_keep_their_lines_whole(tmp_path):
    script = """if True:
        import logging, pathlib, sys
        from classification.audit.log_files import JsonLinesHandler
        logging.root.addHandler(JsonLinesHandler(pathlib.Path(sys.argv[1])))
        for number in range(300):
            logging.error("", {"padding": "x" * 20_000})
    """
    writers = [subprocess.Popen([sys.executable, "-c", script, tmp_path], cwd=ROOT) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len([json.loads(line) for path in tmp_path.iterdir() for line in path.read_text().splitlines()]) == 900


def test_logs_can_go_to_stdout(capfd):
    log_files.JsonLinesHandler(None).emit(logging.makeLogRecord({"args": {"event": "X"}}))
    assert capfd.readouterr().out == '{"event": "X"}\n'


def test_files_are_compressed_after_a_week_and_removed_by_level(tmp_path):
    names = "debug-2030-06-20 info-2030-06-25 info-2030-06-20 info-2030-05-01 warning-2030-05-01 error-2029-01-01"
    for name in names.split():
        (tmp_path / f"{name}.jsonl").write_text(name)
    log_files.tidy(tmp_path, today=date(2030, 6, 30))
    assert {path.name for path in tmp_path.iterdir()} == {
        "info-2030-06-25.jsonl",
        "info-2030-06-20.jsonl.gz",
        "warning-2030-05-01.jsonl.gz",
    }
    assert gzip.decompress((tmp_path / "info-2030-06-20.jsonl.gz").read_bytes()) == b"info-2030-06-20"
