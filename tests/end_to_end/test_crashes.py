import os
import signal

from tests.support.llm import ScriptedLlm
from tests.support.load import Load, assert_nothing_lost, push_everything
from tests.support.requests import ROUTINE
from tests.support.server import eventually


def test_killing_the_web_server_and_the_workers_under_load_loses_nothing(sluice, receiver):
    push_everything(sluice, receiver)
    api = sluice.start().api()
    with Load(api) as load:
        load.await_more(20)
        killed = [*sluice.children("web_worker"), *sluice.children("qcluster")]
        for group in killed:
            os.killpg(group, signal.SIGKILL)
        load.await_more(20)
    assert 500 not in load.statuses
    restarted = [*sluice.children("web_worker"), *sluice.children("qcluster")]
    assert len({*restarted} - {*killed}) == len(killed)
    assert_nothing_lost(load.acknowledged, server=sluice, api=api, receiver=receiver)


def test_a_worker_killed_during_an_llm_call_leaves_the_request_with_a_person(sluice):
    with ScriptedLlm() as llm:
        llm.gate.clear()
        sluice.env |= {"SLUICE_LLM_BASE_URL": f"{llm.url}/v1", "SLUICE_LLM_MODEL": "slow", "SLUICE_LLM_TIMEOUT": "2"}
        api = sluice.start().api()
        held = api.post("classifications/", json={"text": ROUTINE, "policy": sluice.cautious_policy()}).json()
        route = f"classifications/{held['classification_id']}/"
        eventually(lambda: llm.received, what="the call")
        for group in sluice.children("qcluster"):
            os.killpg(group, signal.SIGKILL)
        llm.gate.set()
        eventually(lambda: api.get(route).json()["hold"]["next_system"] == "human_review", what="the hand-over")
        result = api.get(route).json()
        assert (result["outcome"], result["revision"], len(llm.received)) == (None, 2, 1)
        assert [step["tier"] for step in result["ladder"]] == ["rules", "semantic", "llm", "human"]
