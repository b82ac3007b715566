"""Releasing a held call after its session has gone on."""

import pytest

from classification.common.errors import Conflict
from review.deciding.session_changes import has_new_danger
from tests.support.clients import decide_now
from tests.support.sessions import WIPING, Session, goes_ahead
from tests.support.teams import configure

NO_HELM = {"name": "no helm", "when": 'operation.program == "helm"', "then": "deny"}


@pytest.fixture
def session(api):
    configure(house_rules=[NO_HELM])
    session = Session(api)
    session.write("tidy.sh", WIPING)
    return session


def release(call, reviewer):
    decide_now(call, "approve", reviewer, note="Fine", confirmed=True)
    call.refresh_from_db()
    return goes_ahead(call)


def test_a_script_that_has_gained_a_line_which_a_rule_denies_is_not_released(session, reviewer):
    held = session.run("sh tidy.sh")
    session.write("tidy.sh", f"{WIPING}helm list")
    with pytest.raises(Conflict, match="has changed what this one would do"):
        release(held, reviewer)


def test_a_harmless_edit_or_a_denial_that_is_corrected_changes_nothing(session, reviewer):
    held = session.run("sh tidy.sh")
    session.write("tidy.sh", f"{WIPING}echo done")
    decide_now(held, "deny", reviewer, note="Not now")
    assert release(held, reviewer)


def test_a_push_is_not_released_once_a_secret_has_been_copied_into_the_project(api, reviewer):
    session = Session(api)
    held, copy = session.run("git push --force origin main"), session.run("cp .env notes.txt")
    assert goes_ahead(copy) or release(copy, reviewer)
    with pytest.raises(Conflict, match="has changed what this one would do"):
        release(held, reviewer)


@pytest.mark.parametrize("folder", ["probe", "build"])
def test_clearing_a_folder_is_released_only_if_nothing_has_been_moved_into_it(api, reviewer, folder):
    session = Session(api)
    session.run("mkdir probe")
    held = session.run(f"rm -rf {folder} && git push --force")
    assert not has_new_danger(held)
    assert goes_ahead(session.run(f"mv uploads {folder}/"))
    with pytest.raises(Conflict, match="has changed what this one would do"):
        release(held, reviewer)


def test_an_approval_under_a_rule_does_not_cover_other_lines_that_meet_the_same_rule(api, reviewer):
    configure(house_rules=[NO_HELM | {"then": "hold"}])
    session = Session(api)
    session.write("look.sh", "helm list")
    approved, waiting = session.run("sh look.sh"), session.run("sh look.sh")
    decide_now(approved, "approve", reviewer, standing_minutes=60)
    assert goes_ahead(session.run("sh look.sh"))
    session.write("look.sh", "helm upgrade cart ./chart")
    repeat = session.run("sh look.sh")
    assert (repeat.risky_operations, goes_ahead(repeat)) == ([], False)
    with pytest.raises(Conflict, match="has changed what this one would do"):
        release(waiting, reviewer)
