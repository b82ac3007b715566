"""The command line of `sluice-hook`. A mistake in it exits 2, as argparse does, which blocks the tool."""

import argparse
import sys

from sluice_client.errors import SluiceError
from sluice_client.hook.agents import AGENTS
from sluice_client.hook.checking import check_and_exit, remember_prompt, report_run
from sluice_client.options import add_shared_flags


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="sluice-hook",
        description="Submit the tool call on stdin to Sluice, and exit 0 only on a go-ahead, "
        "or to have the agent ask its user. "
        "`install` writes the agent's settings so that it runs this before each tool, "
        "`remember`, which keeps the person's request for the reviewer, after each prompt, "
        "and `report`, which says whether a held call ran, after each tool.",
    )
    parser.add_argument("action", nargs="?", choices=["install", "uninstall", "remember", "report"])
    parser.add_argument("agent", choices=AGENTS)
    file = parser.add_mutually_exclusive_group()
    file.add_argument("--settings", metavar="FILE", help="the settings file to change, in place of the user's")
    file.add_argument("--managed", metavar="FILE", help="the machine's managed settings: fix the address, save no key")
    parser.add_argument(
        "--all-events",
        action="store_true",
        help="the hook runs at every event that `install` adds: Cursor's MCP calls are then checked once, "
        "and Claude Code may ask its user to confirm a call",
    )
    add_shared_flags(parser)
    options = parser.parse_args()
    if not options.action:
        check_and_exit(AGENTS[options.agent], options)
    if options.action == "remember":
        remember_prompt(AGENTS[options.agent])
        return
    if options.action == "report":
        report_run(options)
        return

    # Imported late, to keep it out of the time that every tool call takes.
    from sluice_client.hook import installing

    try:
        (installing.install if options.action == "install" else installing.uninstall)(AGENTS[options.agent], options)
    except (SluiceError, OSError) as error:
        sys.exit(f"sluice-hook: {error}")
