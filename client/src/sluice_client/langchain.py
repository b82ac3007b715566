"""LangChain and LangGraph: a held call interrupts the run, and `invoke(None, config)` resumes it."""

import uuid
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.messages import AIMessage, HumanMessage, ToolCall, ToolMessage
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langchain_core.tools import BaseTool
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt

from sluice_client.async_client import AsyncSluice, in_thread
from sluice_client.client import Sluice
from sluice_client.errors import NotAllowed, SluiceError, refusal_line
from sluice_client.results import Json, Result
from sluice_client.resuming import resumable

Reply = ToolMessage | Command[Any]


class SluiceMiddleware(AgentMiddleware):
    """Gates the tools of `create_agent`. Put it last, so that it sees each call as other middleware left it.

    With `wait`, a held call blocks for up to that many seconds and is then withdrawn, and the run never pauses.
    """

    def __init__(self, sluice: Sluice | None = None, *, wait: float | None = None) -> None:
        self._sluice, self._wait = sluice or Sluice(), wait

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Reply]) -> Reply:
        submission = _submission(self._sluice, request.tool_call, request.tool, request.state, request.runtime.config)
        try:
            if self._wait is None:
                _go_ahead_or_pause(self._sluice.submit(**submission), submission)
            else:
                self._sluice.require(wait=self._wait, **submission)
        except SluiceError as error:
            return _refusal(request.tool_call, error)
        return handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Reply]]
    ) -> Reply:
        submission = _submission(self._sluice, request.tool_call, request.tool, request.state, request.runtime.config)
        try:
            if self._wait is None:
                _go_ahead_or_pause(await in_thread(partial(self._sluice.submit, **submission)), submission)
            else:
                await AsyncSluice.around(self._sluice).require(wait=self._wait, **submission)
        except SluiceError as error:
            return _refusal(request.tool_call, error)
        return await handler(request)


def guarded_tool_node(
    tools: Sequence[BaseTool | Callable[..., Any]], sluice: Sluice | None = None, *, wait: float | None = None
) -> Runnable[Any, Any]:
    """Build a gated replacement for `ToolNode(tools)`, for a graph whose state has `messages`."""
    client = sluice or Sluice()
    middleware = SluiceMiddleware(client, wait=wait or 0)
    node = ToolNode(tools, wrap_tool_call=middleware.wrap_tool_call, awrap_tool_call=middleware.awrap_tool_call)

    def pause_while_any_is_held(state: Any, config: RunnableConfig) -> Any:
        """Pause before any call runs. A resumed node starts over, so a call that had run would run twice."""
        calls = next(message for message in reversed(_messages(state)) if isinstance(message, AIMessage)).tool_calls
        holds = []
        for call in calls:
            submission = _submission(client, call, node.tools_by_name.get(call["name"]), state, config)
            # The middleware asks again before the call runs, and reports what went wrong.
            with suppress(SluiceError):
                if (result := client.submit(**submission)).is_held:
                    holds.append(_hold(result, submission))
        if holds:
            _pause(holds)
        return state

    return node if wait is not None else RunnableLambda(pause_while_any_is_held) | node


def _messages(state: Any) -> Sequence[Any]:
    messages = state.get("messages") if isinstance(state, dict) else getattr(state, "messages", state)
    return messages if isinstance(messages, Sequence) else ()


def _submission(sluice: Sluice, call: ToolCall, tool: BaseTool | None, state: Any, config: RunnableConfig) -> Json:
    tool_call = {"name": call["name"], "arguments": call["args"], "description": tool.description if tool else ""}
    run = config.get("configurable", {})
    # The namespace ends in the task's id, which a resumed step keeps and no other step has.
    # The call's own id would not do: some models number their calls from 0 in every turn.
    step = run.get("checkpoint_ns") or uuid.uuid4()
    said = [message for message in _messages(state) if isinstance(message, HumanMessage)]
    context = dict(sluice.default_context)
    if "thread_id" in run:
        context["session"] = str(run["thread_id"])
    elif said and said[0].id:
        # With no thread, a conversation is known by its first message.
        context.setdefault("session", said[0].id)
    return resumable(tool_call, request=said[-1].text if said else "", context=context, place=(step, call["id"]))


def _go_ahead_or_pause(result: Result, submission: Json) -> None:
    if result.is_held:
        _pause([_hold(result, submission)])
    if not result.is_allowed:
        raise NotAllowed(result)


def _pause(holds: list[Json]) -> None:
    # `interrupt` returns once for each value that the run was resumed with. None of them is a decision of Sluice's.
    while True:
        interrupt({"sluice": holds})


def _hold(result: Result, submission: Json) -> Json:
    return {"id": result.id, "review_url": result.review_url, "tool_call": submission["tool_call"]}


def _refusal(call: ToolCall, error: SluiceError) -> ToolMessage:
    return ToolMessage(refusal_line(error), name=call["name"], tool_call_id=call["id"], status="error")
