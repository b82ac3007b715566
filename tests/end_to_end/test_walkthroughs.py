"""Follows each page in docs/walkthroughs as its reader would, with a shell, a browser and a real server.

An `sh` block is pasted into the shell, and must print the `text` block after it, where … stands for any word. A
quotation is done in the console: each *phrase* is clicked, and each `phrase` is typed, except that the first signs in.
"""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
from django.conf import settings

from tests.conftest import missing
from tests.support.browser import fill_in_sign_in
from tests.support.server import ROOT, eventually

PAGES = sorted(page for page in (ROOT / "docs/walkthroughs").glob("*.md") if page.name != "README.md")
STEP = re.compile(r"^```sh\n(?P<paste>(?s:.*?))^```|^```text\n(?P<expect>(?s:.*?))^```|(?P<review>(?:^> .*\n)+)", re.M)
HOOK = "from sluice_client.hook.command import main; main()"


class Terminal:
    """A shell in the state that the walk-throughs' set-up leaves it in."""

    def __init__(self, folder, server):
        programs = {"sluice": server.program, "sluice-hook": (sys.executable, "-c", HOOK), "python": (sys.executable,)}
        (folder / "bin").mkdir()
        for name, command in programs.items():
            (folder / "bin" / name).write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
            (folder / "bin" / name).chmod(0o755)
        env = server.env | {
            "HOME": str(folder),
            "PATH": f"{folder / 'bin'}:{server.env['PATH']}",
            "PYTHONPATH": str(ROOT / "client/src"),
            "SLUICE_CACHE": str(settings.CACHE_FOLDER),
            "SLUICE_URL": server.url,
        }
        self.screen, self.done = folder / "screen", folder / "done"
        self.done.touch()
        with self.screen.open("a") as screen:
            self.shell = subprocess.Popen(
                ["bash"], stdin=subprocess.PIPE, stdout=screen, stderr=screen, cwd=folder, env=env, text=True
            )

    def paste(self, commands):
        assert self.read() == "", "The page does not show what its commands print."
        self.done.unlink()
        print(f"{commands}touch {shlex.quote(str(self.done))}", file=self.shell.stdin, flush=True)

    def read(self):
        """Wait for the commands to end, and give what they printed."""
        eventually(self.done.exists, seconds=120, what="the commands' end")
        printed = self.screen.read_text()
        self.screen.write_text("")
        return printed


def review(page, instructions):
    (_, person), (request, _), *steps = re.findall(r"\*(.+?)\*|`(.+?)`", instructions.replace("\n> ", " "))
    page.goto("/review/")
    fill_in_sign_in(page, person)
    link = page.get_by_role("link", name=request)
    eventually(lambda: page.reload() and link.count(), what=f"a hold of {request}")
    with page.expect_navigation():
        link.click()
    for clicked, typed in steps[:-1]:
        if clicked:
            page.get_by_text(clicked).filter(visible=True).click()
        else:
            page.keyboard.type(typed)
    with page.expect_navigation():
        page.get_by_role("button", name=steps[-1][0]).click()


@pytest.fixture
def terminal(tmp_path, running):
    for program in ("curl", "jq"):
        if not shutil.which(program):
            missing(program)
    terminal = Terminal(tmp_path, running)
    with terminal.shell:
        yield terminal
        terminal.shell.kill()


@pytest.mark.parametrize("walkthrough", PAGES, ids=lambda page: page.stem)
def test_a_walkthrough_goes_as_written(walkthrough, terminal, running, chromium):
    steps = list(STEP.finditer(walkthrough.read_text().replace("http://127.0.0.1:8000", running.url)))
    assert {step.lastgroup for step in steps} == {"paste", "expect", "review"}
    for step in steps:
        if step["paste"]:
            terminal.paste(step["paste"])
        elif step["review"]:
            with chromium.new_context(base_url=running.url) as browser:
                review(browser.new_page(), step["review"])
        else:
            printed = terminal.read()
            assert re.fullmatch(re.escape(step["expect"]).replace("…", r"\S+"), printed), printed
    assert terminal.read() == ""
