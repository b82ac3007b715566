"""Real graphs on a scripted model. Each `run` builds its graph anew on a SQLite file, as after a restart."""

import asyncio
import subprocess

import pytest
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition
from langgraph.types import Command

from client.tests.support.reviewing import NOTE
from sluice_client import Sluice
from sluice_client.langchain import SluiceMiddleware, guarded_tool_node

FORCE_PUSH, RESET = "git push --force", "git reset --hard"


class ScriptedModel(BaseChatModel):
    """It runs the commands that the user lists, with the same ids every time, and then repeats the last result."""

    _llm_type = "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None):
        last = messages[-1]
        commands = last.content.split(", ") if last.type == "human" else []
        calls = [{"name": "shell", "args": {"command": each}, "id": str(id)} for id, each in enumerate(commands)]
        return ChatResult(generations=[ChatGeneration(message=AIMessage(last.content, tool_calls=calls))])


def agent(tools, checkpointer, **options):
    return create_agent(ScriptedModel(), tools, middleware=[SluiceMiddleware(**options)], checkpointer=checkpointer)


def graph(tools, checkpointer, **options):
    builder = StateGraph(MessagesState)
    builder.add_node("model", lambda state: {"messages": [ScriptedModel().invoke(state["messages"])]})
    builder.add_node("tools", guarded_tool_node(tools, **options))
    builder.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    return builder.compile(checkpointer=checkpointer)


@pytest.fixture
def ran():
    return []


@pytest.fixture(params=["agent", "graph", "async agent", "async graph"])
def run(request, ran, tmp_path):
    build = agent if "agent" in request.param else graph
    path = str(tmp_path / "checkpoints")

    @tool
    def shell(command: str) -> str:
        """Run a command."""
        ran.append(command)
        return f"ran {command}"

    async def run_async(input, config, options):
        async with AsyncSqliteSaver.from_conn_string(path) as checkpointer:
            return await build([shell], checkpointer, **options).ainvoke(input, config)

    def run(input, *, back_at=None, **options):
        config = {"configurable": {"thread_id": "1"} | ({"checkpoint_id": back_at} if back_at else {})}
        input = {"messages": [("user", input)]} if isinstance(input, str) else input
        if "async" in request.param:
            return asyncio.run(run_async(input, config, options))
        with SqliteSaver.from_conn_string(path) as checkpointer:
            return build([shell], checkpointer, **options).invoke(input, config)

    return run


def test_a_paused_run_resumes_on_its_one_hold_and_the_approval_is_not_used_again(run, ran, reviewer):
    (pause,) = run(FORCE_PUSH)["__interrupt__"]
    (hold,) = reviewer.holds(1)
    assert [each["review_url"] for each in pause.value["sluice"]] == [hold["review_url"]]
    assert (reviewer.details()["original_input"], reviewer.details()["context"]["session"]) == (FORCE_PUSH, "1")
    assert run(None)["__interrupt__"]
    assert run(Command(resume="approve"))["__interrupt__"]
    assert ran == []

    reviewer.approve()
    assert run(None)["messages"][-1].content == f"ran {FORCE_PUSH}"
    assert len(reviewer.results()) == 1

    assert run(FORCE_PUSH)["__interrupt__"]
    reviewer.deny()
    assert NOTE in run(None)["messages"][-1].content
    assert ran == [FORCE_PUSH]


def test_calls_of_one_turn_that_are_decided_apart_each_run_once(run, ran, reviewer):
    run(f"ls, {FORCE_PUSH}, {RESET}")
    first, second = reviewer.holds(2)
    reviewer.approve(first)
    assert run(None)["__interrupt__"]
    reviewer.approve(second)
    assert "__interrupt__" not in run(None)
    assert sorted(ran) == [FORCE_PUSH, RESET, "ls"]


def test_going_back_to_before_an_approved_call_needs_a_new_approval(run, ran, reviewer, tmp_path):
    run(FORCE_PUSH)
    with SqliteSaver.from_conn_string(str(tmp_path / "checkpoints")) as checkpointer:
        paused = checkpointer.get({"configurable": {"thread_id": "1"}})["id"]
    reviewer.approve()
    run(None)
    assert run(None, back_at=paused)["__interrupt__"]
    assert ran == [FORCE_PUSH]


def test_a_run_says_which_checkout_it_is_in_and_can_resume_from_another(run, ran, reviewer, tmp_path, monkeypatch):
    subprocess.run(["git", "init", "--quiet", "--initial-branch", "next", tmp_path / "shop"], check=True)
    monkeypatch.chdir(tmp_path / "shop")
    run(FORCE_PUSH)
    assert reviewer.details()["context"] == {"session": "1", "branch": "next"}
    reviewer.approve()
    monkeypatch.chdir(tmp_path)
    run(None)
    assert ran == [FORCE_PUSH]


def test_with_a_wait_the_run_does_not_pause(run, ran, reviewer):
    assert "nobody decided in time" in run(FORCE_PUSH, wait=0.1)["messages"][-1].content
    assert (ran, reviewer.ends()) == ([], ["CANCELLED"])


def test_an_error_reaches_the_model_in_place_of_the_result(run, ran):
    refusal = run("ls", sluice=Sluice(key="wrong"))["messages"][-2]
    assert (refusal.status, ran) == ("error", [])
    assert "401" in refusal.content
