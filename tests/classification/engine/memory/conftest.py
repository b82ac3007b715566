"""An agent's session, played against the real engine. No command in these tests is ever run."""

import json
from dataclasses import replace

import pytest

from classification.engine.memory.facts import Change, Facts
from classification.engine.operations.calls import CallContext, ToolCall
from classification.engine.terms import State
from classification.engine.verdict import Request
from classification.privacy.masking import masked

PROJECT = "/home/dev/shop"


class Session:
    """Keeps its facts as JSON, as a database would. A held call adds none until it is approved or denied."""

    def __init__(self, engine):
        self.engine, self.context, self.stored = engine, CallContext(cwd=PROJECT), "{}"

    @property
    def facts(self):
        return Facts.model_validate_json(self.stored)

    def call(self, name, arguments, **context):
        context = replace(self.context, **context)
        verdict = self.engine.judge(
            Request("", tool_call=ToolCall(name, arguments), call_context=context, facts=self.facts)
        )
        assert "its reader failed" not in str([verdict.operations, verdict.change])
        if verdict.state is State.CLASSIFIED:
            self.settle(verdict)
        return verdict

    def settle(self, verdict, denied_as=None):
        change = Change.model_validate_json(json.dumps(verdict.change.as_json(masked)))
        self.stored = json.dumps(self.facts.after(change, denied_as=denied_as).as_json())

    def bash(self, command, **context):
        return self.call("Bash", {"command": command}, **context)

    def holds(self, command, **context):
        return self.bash(command, **context).state is State.ESCALATED

    def passes(self, *commands):
        assert [command for command in commands if self.holds(command)] == []

    def write(self, name, content):
        assert self.call("Write", {"file_path": f"{PROJECT}/{name}", "content": content}).state is State.CLASSIFIED

    def edit(self, name, old, new, **more):
        arguments = {"file_path": f"{PROJECT}/{name}", "old_string": old, "new_string": new, **more}
        assert self.call("Edit", arguments).state is State.CLASSIFIED


@pytest.fixture(scope="session")
def default_engine(under):
    return under().engine


@pytest.fixture
def session(default_engine):
    return Session(default_engine)
