"""How a call is laid out on its page and in a list."""

import re
from html import unescape

import pytest

from review.display import listings, marked_calls
from review.display.dangers import Run
from tests.support.clients import decide_now, page_of, signed_in
from tests.support.sessions import PROJECT, Session
from tests.support.teams import Token, client_of, configure, person, rule

CI = f"{PROJECT}/.github/workflows/ci.yml"
OLD, NEW = (
    "steps:\n  - run: make test --with-a-long-option\n  - run: make lint",
    "steps:\n  - run: true\n  - run: make lint",
)
CHANGED = ["-  - run: make test --with-a-long-option", "+  - run: true"]
PATCH = f"*** Begin Patch\n*** Update File: {CI}\n@@\n steps:\n{CHANGED[0]}\n{CHANGED[1]}\n*** End Patch"


def changes_in(html):
    lines = re.findall(r'<div class="line (?:added|removed)">.*?class="sign">(.*?)</div>', html)
    return [unescape(re.sub("<.*?>", "", line)) for line in lines]


def text_of(line):
    return "".join(run.text for run in line.runs)


@pytest.mark.parametrize(
    ("name", "arguments", "changes"),
    [
        ("Edit", {"file_path": CI, "new_string": NEW, "old_string": OLD}, CHANGED),
        ("mcp__fs__edit_file", {"path": CI, "edits": [{"oldText": OLD, "newText": NEW}]}, CHANGED),
        ("apply_patch", {"command": PATCH}, CHANGED),
        ("Write", {"file_path": CI, "content": "on: push\n<b>\u202e\n"}, ["+on: push", r"+<b>\u202e"]),
        ("Edit", {"file_path": CI, "old_string": "gone\n", "new_string": ""}, ["-gone", "-"]),
    ],
)
def test_a_change_to_a_file_is_a_diff_on_its_page_and_in_the_queue(api, reviewer, name, arguments, changes):
    round, browser = Session(api).call(name, arguments), signed_in(reviewer)
    for html in (browser.get(page_of(round)).text, browser.get("/review/").text):
        assert changes_in(html) == changes
        assert "ci.yml" in html
        assert "<b>" not in html


def test_the_gravest_dangers_are_quoted_first_and_no_danger_is_folded_away(api):
    lines = [f"git push --force origin topic{n}; git reset --hard" if n % 2 else "echo next" for n in range(20)]
    round = Session(api).run("\n".join([*lines, *["echo waiting"] * 19, "rm -rf /"]))
    shown = marked_calls.shown(round)
    assert len(shown["passages"]) == 8
    assert (shown["passages"][0].place, shown["passages"][0].text) == ("command, line 40", "rm -rf /")
    (fold,) = [stretch for stretch in shown["arguments"][0].stretches if stretch.is_folded]
    assert {text_of(line) for line in fold.lines} == {"echo waiting"}


PRINTS = "print(1)\n" * 30
BUILT = [f"build/{number}.o" for number in range(30)]


@pytest.mark.parametrize(
    "command",
    [
        f"python - <<'END'\n{PRINTS}import shutil; shutil.rmtree('/etc')\n{PRINTS}END",
        f"echo \"{PRINTS}import shutil; shutil.rmtree('/etc')\n{PRINTS}\" | python",
        ["rm", "-rf", *BUILT, "/etc", *BUILT],
    ],
    ids=["here-document", "pipe", "list of words"],
)
def test_a_danger_that_has_no_mark_of_its_own_is_not_folded_away(api, command):
    round = Session(api).call("shell", {"command": command})
    (argument,) = marked_calls.shown(round)["arguments"]
    assert round.is_held
    assert any("/etc" in text_of(line) for each in argument.stretches if not each.is_folded for line in each.lines)


@pytest.mark.parametrize("filler", ["\n" * 100_000, "x" * 100_000, "ls\n" * 5000], ids=["blank", "one line", "long"])
def test_a_huge_text_is_laid_out_whole_in_a_bounded_number_of_lines(filler):
    runs = [Run(filler), Run("rm -rf /", "risk", "danger-1"), Run(filler)]
    stretches = listings.folded(listings.numbered(runs))
    lines = [line for stretch in stretches for line in stretch.lines]
    assert len(lines) < 3000
    assert "".join(map(text_of, lines)).replace("\n", "") == f"{filler}rm -rf /{filler}".replace("\n", "")
    (marked,) = [line for stretch in stretches if not stretch.is_folded for line in stretch.lines if line.is_marked]
    assert marked.number == (filler.count("\n") + 1 if "\n" in filler else None)


def test_the_page_tells_what_led_up_to_a_call_but_nothing_of_another_teams(db):
    configure(house_rules=[rule(team="finance")])
    ours, _ = person("ana", "ops"), person("bo", "finance")
    api = client_of("ops")
    session = Session(api, context={"session": "s-1", "repository": "github.com/acme/shop", "branch": "fix-totals"})
    session.run("cat notes-first.md")
    session.run("cat ledger.csv", metadata={"rule": "finance"})
    Session(api, requester="lee").run("cat elsewhere.md")
    held = session.run("git push --force origin main", text="Publish the fix")
    session.run("cat notes-later.md")

    page = signed_in(ours).get(page_of(held)).text
    assert all(words in page for words in ("Publish the fix", "github.com/acme/shop", "fix-totals", "notes-first.md"))
    assert not any(words in page for words in ("ledger.csv", "elsewhere.md", "notes-later.md"))
    whole = signed_in(ours).get(f"{page_of(held)}session/").text
    assert ("notes-later.md" in whole, "ledger.csv" in whole) == (True, False)


def test_every_list_filters_by_session(api, reviewer, administrator):
    for name in ("first", "second"):
        decide_now(Session(api, name).run(f"git push --force origin {name}-done"), "deny", reviewer, note="No")
        Session(api, name).run(f"git push --force origin {name}-open")
    browser, only = signed_in(administrator), {"session": "first"}
    pages = [
        browser.get(path, only) for path in ("/review/", "/review/history/", "/admin/classification/classification/")
    ]
    for page in (*pages, Token(reviewer).get("reviews/", **only), api.get("classifications/", **only)):
        assert ("origin first-" in page.text, "origin second-" in page.text) == (True, False), page.request["PATH_INFO"]
    for odd in ("", "\0", "x" * 300):
        assert browser.get("/admin/classification/classification/", {"session": odd}).status_code == 200
        assert browser.get("/review/", {"session": odd}).status_code == 200
