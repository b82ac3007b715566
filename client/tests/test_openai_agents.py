"""Real runs on the SDK's scripted model. Each builds its agent anew, and resumes from a string, as after a restart."""

import asyncio
import uuid

import pytest
from agents import Agent, Runner, RunState, WebSearchTool, function_tool, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call

from client.tests.support.reviewing import NOTE
from sluice_client import AsyncSluice
from sluice_client.openai_agents import SluiceGate

pytestmark = pytest.mark.anyio
set_tracing_disabled(True)

FORCE_PUSH = "git push --force"


@pytest.fixture
def ran():
    return []


@pytest.fixture
def build(ran):
    prefix = uuid.uuid4()

    def shell(command: str, folder: str = ".") -> str:
        """Run a command."""
        ran.append(command)
        return f"ran {command}"

    def build(*calls, run_id="first", sluice=None, **options):
        gate = SluiceGate(f"{prefix}-{run_id}", sluice)
        steps = [[function_call("shell", each, call_id=f"call_{number}") for number, each in enumerate(calls)]]
        model = ScriptedModel([*(steps if calls else []), [assistant_message("Done.")]])
        return gate, Agent("worker", model=model, tools=gate.guard([function_tool(shell, **options)]))

    return build


def told(result):
    return [item.output for item in result.new_items if item.type == "tool_call_output_item"]


async def resume(build, result, **options):
    gate, agent = build(**options)
    return await gate.run(agent, await RunState.from_string(agent, result.to_state().to_string()))


# Where a default is filled in, the SDK pauses without asking `needs_approval`.
@pytest.mark.parametrize("rest", [{"folder": "."}, {}])
async def test_a_paused_run_resumes_on_its_one_hold_and_another_run_gets_its_own(build, ran, reviewer, rest):
    gate, agent = build({"command": "ls", **rest}, {"command": FORCE_PUSH, **rest})
    latest = {"role": "user", "content": [{"type": "input_text", "text": "Push it"}]}
    paused = await gate.run(agent, [{"role": "user", "content": "Hello"}, latest] if rest else "Push it")
    (hold,) = reviewer.holds(1)
    assert [each.review_url for each in gate.holds] == [hold["review_url"]]
    assert reviewer.details()["original_input"] == "Push it"
    paused = await resume(build, paused)
    assert (len(paused.interruptions), ran) == (1, ["ls"])

    reviewer.approve()
    assert (await resume(build, paused)).final_output == "Done."
    assert (ran, len(reviewer.results())) == (["ls", FORCE_PUSH], 2)

    gate, agent = build({"command": "ls", **rest}, {"command": FORCE_PUSH, **rest}, run_id="second")
    denied, _ = await asyncio.gather(gate.run(agent, "Push it", wait=60), asyncio.to_thread(reviewer.deny))
    assert NOTE in told(denied)[-1]
    assert ran == ["ls", FORCE_PUSH, "ls"]


async def test_a_wait_that_ends_during_a_restart_leaves_the_run_paused(build, ran, reviewer, scripted, pass_on):
    network = scripted(lambda received: (502, b"") if received.method == "GET" else pass_on(received))
    gate, agent = build({"command": FORCE_PUSH, "folder": "."}, sluice=AsyncSluice(network.url))
    paused = await gate.run(agent, "Push it", wait=1)
    assert (len(paused.interruptions), len(gate.holds), ran) == (1, 1, [])
    reviewer.approve()
    await resume(build, paused)
    assert ran == [FORCE_PUSH]


async def test_the_applications_approval_does_not_stand_in_for_a_reviewers(build, ran, reviewer):
    _, agent = build({"command": FORCE_PUSH, "folder": "."})
    state = (await Runner.run(agent, "Push it")).to_state()
    state.approve(state.get_interruptions()[0])
    assert "nobody decided" in told(await Runner.run(agent, state))[0]
    assert (ran, reviewer.ends()) == ([], ["CANCELLED"])


async def test_a_go_ahead_does_not_stand_in_for_the_tools_own_approval(build, ran):
    gate, agent = build({"command": "ls", "folder": "."}, needs_approval=True)
    state = (await gate.run(agent, "Look")).to_state()
    assert (ran, gate.holds) == ([], [])
    state.approve(state.get_interruptions()[0])
    assert told(await gate.run(agent, state)) == ["ran ls"]


async def test_a_held_tool_with_a_check_of_its_own_needs_the_applications_approval_too(build, ran, reviewer):
    async def needs_approval(context, arguments, call_id):
        return False

    gate, agent = build({"command": FORCE_PUSH, "folder": "."}, needs_approval=needs_approval)
    paused, _ = await asyncio.gather(gate.run(agent, "Push it", wait=60), asyncio.to_thread(reviewer.approve))
    assert (ran, gate.holds) == ([], [])
    state = paused.to_state()
    state.approve(state.get_interruptions()[0])
    assert told(await gate.run(agent, state)) == [f"ran {FORCE_PUSH}"]


@pytest.mark.parametrize(("call", "said"), [({"command": "ls", "folder": "."}, "401"), ("{", "not JSON")])
async def test_an_error_reaches_the_model_in_place_of_the_result(build, ran, call, said):
    gate, agent = build(call, sluice=AsyncSluice(key="wrong"))
    assert said in told(await gate.run(agent, "Look"))[0]
    assert ran == []


@pytest.mark.parametrize(("tool", "said"), [(WebSearchTool(), "WebSearchTool"), (told, "not a function")])
def test_a_tool_that_cannot_be_guarded_is_refused(tool, said):
    with pytest.raises(TypeError, match=said):
        SluiceGate("run").guard([tool])


async def test_an_unguarded_tool_of_the_same_name_is_left_to_the_application(build, ran):
    gate, agent = build({"command": "ls"})
    other = function_tool(lambda command: ran.append(command), name_override="shell", needs_approval=True)
    assert len((await gate.run(agent.clone(tools=[other]), "Look")).interruptions) == 1
    assert ran == []
