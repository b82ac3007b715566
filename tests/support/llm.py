"""An OpenAI-compatible server that says what a test has scripted."""

import json
import threading

from tests.support.receiver import LocalServer


def says(content, *, finish_reason="stop", tokens=100, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice]} | ({"usage": {"total_tokens": tokens}} if tokens else {})


def opinion(**changes):
    fields = {"classification": "CLEAR", "routing_target": "ANALYSIS", "confidence": 0.9, "risk_level": "LOW"}
    return json.dumps(fields | {"reason": "It asks for a view."} | changes)


def calls(name, **arguments):
    call = {"id": "c1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return says(None, finish_reason="tool_calls", tool_calls=[call])


def fails(status, message="no", *, headers=(), **error):
    return status, {"error": {"message": message, **error}}, headers


class ScriptedLlm(LocalServer):
    """Replies are used in order, and the last one again and again. A callable is called first, for its side effects."""

    def __init__(self):
        self.script = [says(opinion())]
        self.gate = threading.Event()
        self.gate.set()
        super().__init__()

    def respond(self, handler, received):
        self.gate.wait(30)
        reply = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        status, body, *headers = reply() if callable(reply) else reply
        handler.send(status, json.dumps(body).encode(), *headers)

    def prompt(self, call=0):
        return self.received[call].json["messages"]
