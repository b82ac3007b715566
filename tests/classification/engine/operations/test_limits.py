"""Whatever is past a limit is held. Nothing here is timed: a parser with no limit would not return."""

import sys
from pathlib import Path

import pytest

from classification.engine.operations import limits, timed_re
from classification.engine.operations.operation import Asset
from tests.classification.engine.operations.reading import call, check, rules, shell

INTRICATE_SQL = [
    "DELETE FROM t WHERE id IN (SELECT 1 FROM a" + " JOIN b" * 30 + ")",
    "UPDATE t SET a = " + "date(" * 30 + "b" + ")" * 30 + " WHERE id = 1",
]


def reasons(operations):
    return [operation.target for operation in operations if operation.asset is Asset.UNREADABLE]


@pytest.fixture
def no_deadline(monkeypatch):
    monkeypatch.setattr(limits, "CPU_SECONDS", 600)


@pytest.mark.parametrize(
    "command",
    [
        "sudo " * 100 + "ls",
        "echo " + "$(" * 500 + "ls" + ")" * 500,
        "ls;" * 20_000,
        "a|" * 3_000,
        "cat <<END\nEND\n" + "a|\n" * 3_000,
        "a=(" * 3_000,
        "acme " + "a " * 60_000,
        "python - <<'END'\n" + "a = 1\n" * 20_000 + "END",
        "psql -c '" + "".join(f"$a{tag}$ " for tag in range(30)) + "'",
        "echo " + "{a,b}" * 30,
        "A=aaaaaaaa;" + "A=$A$A$A$A;" * 40,
        "cat " + "a/" * 3_000 + "; rm " + "a/" * 3_000,
        "psql -c 'DELETE FROM a WHERE " + "(" * 3_000 + "1" + ")" * 3_000 + "'",
    ],
    ids=lambda command: command[:20],
)
def test_a_call_past_a_limit_is_held(command):
    assert "runs code that could not be read" in rules(shell(command))


def test_a_megabyte_of_file_contents_passes():
    content = "| rm -rf / | it's (only) `data` |\n" * 29_000
    check(call("Write", {"file_path": "notes.md", "content": content}), "passes")
    check(shell(f"cat > notes.md <<'END'\n{content}END"), "passes")
    check(shell(f"@'\n{content}'@ | Set-Content notes.md"), "passes")


@pytest.mark.parametrize("query", INTRICATE_SQL, ids=["joins", "functions"])
def test_sql_that_backtracks_is_stopped_by_counting_and_not_by_the_clock(no_deadline, query):
    tracer = sys.gettrace()
    assert reasons(call("run_sql", {"sql": query})) == ["it is too intricate to parse"]
    assert reasons(shell(f"psql -c '{query}'")) == ["it is too intricate to parse"]
    assert sys.gettrace() is tracer


def test_a_long_list_of_keys_is_within_the_parsers_budget(no_deadline):
    keys = ", ".join(map(str, range(1_000, 4_000)))
    check(call("run_sql", {"sql": f"DELETE FROM carts WHERE id IN ({keys})"}), "passes")


def test_the_commands_of_a_worded_request_share_one_budget(under, no_deadline):
    verdict = under()("".join(f"Run `{INTRICATE_SQL[0]} -- {number}`\n" for number in range(100)))
    assert verdict.reason == "HIGH_RISK_LEVEL"
    assert 0 < sum("too intricate" in operation["target"] for operation in verdict.operations) <= 2


def test_a_worded_command_is_read_to_the_end_of_its_line(under):
    verdict = under()(f"Run `rm -rf {'node_modules ' * 200}photos`")
    assert "deletes files in bulk" in [rule["name"] for rule in verdict.explanation["risk"]["rules"]]


def test_a_regular_expression_stops_when_the_time_is_up(monkeypatch):
    monkeypatch.setattr(limits, "CPU_SECONDS", 0.01)
    with pytest.raises(TimeoutError):
        timed_re.search(r"(a|aa|a?a)+\1$", "a" * 200 + "!")


def test_only_modules_with_linear_patterns_use_the_untimed_re():
    folder = Path(limits.__file__).parent
    readers = [path for path in folder.rglob("*.py") if path.parent.name != "words"]
    untimed = {path.stem for path in readers if "import re" in path.read_text().splitlines()}
    assert untimed == {"catalogue", "knowledge", "money", "names"}


def test_what_runs_out_of_time_is_held(under, monkeypatch):
    gate = under()
    monkeypatch.setattr(limits, "CPU_SECONDS", 0)
    assert reasons(shell("ls")) == ["it takes too long to parse"]
    assert gate.bash("ls").reason == gate("Run `ls -l`").reason == "HIGH_RISK_LEVEL"


@pytest.mark.parametrize(
    "command",
    [
        "A=" + "a" * 90_000 + "; echo " + '"$A" ' * 1_000,
        "sh -c '" + "$0" * 40_000 + "' '" + "a" * 500_000 + "'",
        "xargs -I% echo '" + "%" * 40_000 + "' <<< '" + "a" * 500_000 + "'",
    ],
    ids=["variables", "parameters", "xargs"],
)
def test_text_that_would_fill_the_memory_is_never_made(no_deadline, command):
    assert reasons(shell(command)) == ["it expands to more than 20,000,000 characters"]


def test_a_policys_pattern_sees_the_whole_of_a_long_command(under):
    gate = under(risk={"commands": [{"name": "own", "programs": "shipit", "pattern": "--now"}]})
    assert gate.bash(f"shipit {'a' * 3_000}").state == "CLASSIFIED"
    assert gate.bash(f"shipit {'a' * 3_000} --now").state == "ESCALATED"


@pytest.mark.parametrize("large", ["0" * 60 + "5000", 10**40, "1e999"])
def test_an_amount_that_is_too_long_to_read_is_not_taken_for_a_small_one(large):
    [payment] = call("refund", {"amount": large, "fee_amount": 1})
    assert (payment.effect, payment.amount) == ("pay", None)
