"""The OpenAI Agents SDK: a held call becomes one of the run's interruptions."""

import copy
import inspect
import json
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from agents import (
    Agent,
    FunctionTool,
    RunContextWrapper,
    Runner,
    RunResult,
    RunState,
    Tool,
    ToolApprovalItem,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    TResponseInputItem,
)

from sluice_client.async_client import AsyncSluice
from sluice_client.errors import NotAllowed, SluiceError, Unavailable, refusal_line
from sluice_client.results import Json, Result
from sluice_client.resuming import resumable


class SluiceGate:
    """The gate of one run. `run_id` is yours to choose: new for each run, and the same when that run is resumed.

    Some models give the same call ids in every run, so those alone would let one run use another's approval.
    """

    def __init__(self, run_id: str, sluice: AsyncSluice | None = None) -> None:
        self._run_id, self._sluice = run_id, sluice or AsyncSluice()
        self._tools: dict[str, tuple[FunctionTool, FunctionTool]] = {}
        self.holds: list[Result] = []
        """What the run is paused for, as of the last `run` or `settle`."""

    def guard(self, tools: Iterable[Tool]) -> list[Tool]:
        """Copies of the tools that run only on a go-ahead. A tool's own `needs_approval` stays in force."""
        copies: list[Tool] = []
        for tool in tools:
            if not isinstance(tool, FunctionTool):
                raise TypeError(f"Sluice guards what `function_tool` makes, not a {type(tool).__name__}.")
            original, guarded = self._tools.setdefault(tool.qualified_name, (tool, self._guarded(tool)))
            if original is not tool:
                raise ValueError(f"Two different tools are named {tool.qualified_name}.")
            copies.append(guarded)
        return copies

    async def run(
        self,
        agent: Agent[Any],
        input: str | list[TResponseInputItem] | RunState[Any],
        *,
        wait: float = 0,
        **options: Any,
    ) -> RunResult:
        """`Runner.run`, carried on past every call that Sluice has decided. Each pause lasts up to `wait` seconds."""
        if isinstance(input, RunState):
            await self.settle(input, wait=wait)
        while True:
            result = await Runner.run(agent, input, **options)
            self.holds = []
            if not (result.interruptions and await self.settle(input := result.to_state(), wait=wait)):
                return result

    async def settle(self, state: RunState[Any], *, wait: float = 0) -> bool:
        """Pass Sluice's decisions on to a paused run. True if there were any, so that the run can go further."""
        deadline = time.monotonic() + wait
        # All are submitted before any is waited for, so that reviewers see them together.
        for item in state.get_interruptions() if wait else ():
            await self._settle(state, item, wait=0)
        self.holds = []
        return any([await self._settle(state, item, deadline - time.monotonic()) for item in state.get_interruptions()])

    async def _settle(self, state: RunState[Any], item: ToolApprovalItem, wait: float) -> bool:
        """Approve or reject one interruption as Sluice decided, and return whether it did either."""
        tool, guarded = self._tools.get(item.qualified_name or "", (None, None))
        # After a hand-off, another agent may have a tool of that name whose approval is not Sluice's to give.
        if tool is None or not any(each is guarded for each in item.agent.tools):
            return False
        try:
            # This is what a running tool gets as `turn_input`. A paused run has no public name for it.
            submission = self._submission(tool, item.arguments, item.call_id, state._original_input)
            result = await self._sluice.submit(**submission)
            if result.is_held and wait > 0:
                # If the wait ends while Sluice restarts, the call is still held, and the run can be resumed.
                with suppress(Unavailable):
                    result = await self._sluice.wait(result.id, wait)
            if result.is_held:
                self.holds.append(result)
                return False
            if not result.is_allowed:
                raise NotAllowed(result)
        except SluiceError as error:
            state.reject(item, rejection_message=refusal_line(error))
            return True
        # Any other value is the application's own check, which a go-ahead from Sluice does not answer.
        if tool.needs_approval is not False:
            return False
        state.approve(item)
        return True

    def _guarded(self, tool: FunctionTool) -> FunctionTool:
        async def needs_approval(context: RunContextWrapper[Any], arguments: Json, call_id: str) -> bool:
            # The guardrail asks again before the call runs, and reports what went wrong.
            with suppress(SluiceError):
                submission = self._submission(tool, json.dumps(arguments), call_id, context.turn_input)
                if (await self._sluice.submit(**submission)).is_held:
                    return True
            own: Any = tool.needs_approval
            own = own(context, arguments, call_id) if callable(own) else own
            return bool(await own if inspect.isawaitable(own) else own)

        async def check(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
            """Let the call run only on a go-ahead. This runs last, so `state.approve` cannot replace a reviewer."""
            try:
                call = data.context
                submission = self._submission(tool, call.tool_arguments, call.tool_call_id, call.turn_input)
                await self._sluice.require(wait=0, **submission)
            except SluiceError as error:
                return ToolGuardrailFunctionOutput.reject_content(refusal_line(error))
            return ToolGuardrailFunctionOutput.allow()

        guarded = copy.copy(tool)
        guarded.needs_approval = needs_approval
        guarded.tool_input_guardrails = [*(tool.tool_input_guardrails or ()), ToolInputGuardrail(check, "sluice")]
        return guarded

    def _submission(
        self, tool: FunctionTool, arguments: str | None, call_id: str | None, input: str | list[Any]
    ) -> Json:
        try:
            tool_call = {"name": tool.name, "arguments": json.loads(arguments or "{}"), "description": tool.description}
        except ValueError as error:
            raise SluiceError(f"The arguments are not JSON: {error}") from error
        context = self._sluice.default_context | {"session": self._run_id}
        return resumable(tool_call, request=_latest_request(input), context=context, place=(self._run_id, call_id))


def _latest_request(input: str | list[Any]) -> str:
    """Return the text of the last user message in a run's input."""
    if isinstance(input, str):
        return input
    for item in reversed(input):
        match item:
            case {"role": "user", "content": str(text)}:
                return text
            case {"role": "user", "content": [*parts]}:
                return "\n".join(part["text"] for part in parts if "text" in part)
    return ""
