"""When a first approval, a standing approval or a claim stops counting, and when it must not."""

import pytest
from django.contrib.auth.models import Group

from classification.models import Classification, Team
from review.display import timeline
from review.models import StandingApproval
from tests.support.clients import decide_now, page_of, signed_in
from tests.support.events import assert_events_give_the_stored_state
from tests.support.requests import RISKY, RISKY_CALL, ROUTINE
from tests.support.teams import NO_INLINES, client_of, configure, person


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ("warning", "a warning came after it"),
        ("leaving", "its giver has left"),
        ("role", "its giver is no longer a reviewer"),
        ("team", "its giver is no longer in its team"),
        ("team, in a shell", "its giver is no longer in its team"),
    ],
)
def test_a_first_approval_lapses_for_good_with_one_event_that_says_why(administrator, how, cause):
    configure(approvals={"HIGH": 2})
    kim, lee, api = person("kim", "finance"), person("lee", "finance"), client_of("finance")
    team, admin = Team.objects.get(), signed_in(administrator)
    decide_now(held := api.store(RISKY), "approve", kim)
    as_before = {
        "username": "kim",
        "is_active": "on",
        "groups": Group.objects.get(name="reviewer").pk,
        "teams": team.pk,
    }

    def edit_kim(**changes):
        assert admin.post(f"/admin/auth/user/{kim.pk}/change/", as_before | changes | NO_INLINES).status_code == 302

    if how == "warning":
        api.act("escalate", held, reason="Phished")
        api.act("escalate", held, reason="Still phished")
    elif how == "team":
        admin.post(f"/admin/classification/team/{team.pk}/change/", {"members": lee.pk, **NO_INLINES})
    elif how == "team, in a shell":
        kim.teams.clear()
    else:
        edit_kim(**{"is_active": ""} if how == "leaving" else {"groups": []})
    if how != "team, in a shell":
        edit_kim()

    assert decide_now(held, "approve", lee).occasion == "first_approval"
    lapses = [(entry.what, entry.detail) for entry in timeline.entries_of(held) if entry.kind == "approval_lapsed"]
    assert lapses == [("The first approval by kim lapsed", cause)]
    assert_events_give_the_stored_state()


def test_revoking_one_standing_approval_ends_all_for_that_call(api, reviewer, colleague):
    for held, giver in [(api.call(RISKY_CALL), reviewer), (api.call(RISKY_CALL), colleague)]:
        decide_now(held, "approve", giver, standing_minutes=60)
    signed_in(reviewer).post(f"/review/standing/{StandingApproval.objects.first().pk}/revoke/")
    assert api.call(RISKY_CALL)["outcome"] is None


def test_a_refused_standing_approval_comes_back_as_it_was_filled_in(api, reviewer, colleague):
    held = Classification.objects.get(id=api.call(RISKY_CALL)["classification_id"])
    signed_in(colleague).get(page_of(held))
    sent = {"action": "approve", "revision": 1, "standing_minutes": 480, "note": "Release day"}
    page = signed_in(reviewer).post(page_of(held), sent)
    opened = page.text.split('<details name="action" open>')[1].partition("</details>")[0]
    assert (page.status_code, '"480" selected' in opened, ">Release day<" in opened) == (409, True, True)


def test_a_claim_outlasts_other_tabs_and_a_reload_and_ends_when_its_page_closes(api, reviewer):
    held, browser = api.store(RISKY), signed_in(reviewer)
    before_reload, until = (browser.get(page_of(held)).context["claimed_until"] for _ in range(2))
    browser.get("/review/")
    browser.get(page_of(api.store(ROUTINE)))
    for stale in (before_reload, "", "nonsense"):
        assert browser.post(f"{page_of(held)}leave/", {"until": stale}).status_code == 204
    assert held.escalations.get().claimed_by == reviewer
    browser.post(f"{page_of(held)}leave/", {"until": until})
    assert held.escalations.get().claimed_by is None
