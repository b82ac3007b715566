import pytest

from classification.engine.operations.calls import CallContext, ToolCall
from classification.engine.policy.definition import define
from classification.engine.verdict import Request, Turn
from classification.policies import active_policies


class Gate:
    """An engine under a config, asked in a test's few words."""

    def __init__(self, config):
        self.engine = active_policies.build(define(config=config))

    def __call__(self, text, *history, **fields):
        """The history ends with the assistant's turn, and the speakers take turns before it."""
        roles = [("assistant", "user")[back % 2] for back in range(len(history))][::-1]
        return self.engine.judge(Request(text, history=tuple(map(Turn, roles, history)), **fields))

    def call(self, name, arguments, *, environment=None, **fields):
        context = CallContext(cwd="/srv/shop", environment=environment)
        return self.engine.judge(Request("", tool_call=ToolCall(name, arguments), call_context=context, **fields))

    def bash(self, command, **fields):
        return self.call("Bash", {"command": command}, **fields)


@pytest.fixture(scope="session")
def under():
    return lambda **config: Gate(config)
