"""Reading a chat completion, in the forms that OpenAI-compatible servers give it."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, Field, model_validator

from classification.engine.admission import UNSTORABLE
from classification.engine.terms import Json

Count = Annotated[int | None, Field(ge=0, lt=2**30)]


def without_nulls(value: Any) -> Any:
    """JSON without its null fields, at any depth. Models write null for "none", and mean the field's default."""
    if isinstance(value, dict):
        return {name: without_nulls(part) for name, part in value.items() if part is not None}
    return [without_nulls(part) for part in value] if isinstance(value, list) else value


class NullIsAbsent(BaseModel):
    """A part of a completion in which a null field gets its default."""

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        return {name: part for name, part in data.items() if part is not None} if isinstance(data, dict) else data


class Function(NullIsAbsent):
    name: str
    arguments: str | Json = ""


class ChatToolCall(NullIsAbsent):
    id: str = "call"
    function: Function
    extra_content: Any = None
    """Gemini's thought signature."""

    def as_sent(self) -> Json:
        given = self.function.arguments
        function = {"name": self.function.name, "arguments": given if isinstance(given, str) else json.dumps(given)}
        return self.model_dump(exclude_none=True) | {"type": "function", "function": function}


class ChatMessage(BaseModel):
    content: str | list[Json] | None = None
    refusal: str | None = None
    tool_calls: list[ChatToolCall] | None = None
    # The model's reasoning, as Gemini, DeepSeek and OpenRouter each want it back.
    extra_content: Any = None
    reasoning_content: Any = None
    reasoning_details: Any = None


class ChatReply(NullIsAbsent):
    message: ChatMessage = ChatMessage()
    finish_reason: str | None = None

    @property
    def text(self) -> str:
        """What the model said, without its reasoning."""
        said = self.message.content if isinstance(self.message.content, str) else self._parts("text")
        # Local servers leave reasoning in the text, and their templates may have written the opening tag already.
        answer = said.split("</think>", 1)[-1].partition("<think>")[0]
        return UNSTORABLE.sub("\ufffd", answer or self._refusal)

    @property
    def tool_calls(self) -> list[ChatToolCall]:
        return self.message.tool_calls or []

    @property
    def is_cut_off(self) -> bool:
        return self.finish_reason == "length"

    @property
    def is_refusal(self) -> bool:
        return bool(self._refusal) or self.finish_reason == "content_filter"

    def as_message(self) -> Json:
        """Return the reply as a message for the next turn, with its reasoning, which some servers insist on."""
        calls = {"tool_calls": [call.as_sent() for call in self.tool_calls]} if self.tool_calls else {}
        said = self.message.model_dump(exclude_none=True, exclude={"refusal", "tool_calls"})
        return {"role": "assistant", "content": "", **said, **calls}

    @property
    def _refusal(self) -> str:
        return self.message.refusal or self._parts("refusal")

    def _parts(self, kind: str) -> str:
        parts = self.message.content if isinstance(self.message.content, list) else []
        return "".join(str(part.get(kind) or "") for part in parts if part.get("type") == kind)


class Completion(BaseModel):
    choices: list[ChatReply] = Field(min_length=1)


class Usage(BaseModel):
    total_tokens: Count = None
    prompt_tokens: Count = None
    completion_tokens: Count = None

    @property
    def tokens(self) -> int:
        return self.total_tokens or (self.prompt_tokens or 0) + (self.completion_tokens or 0)


class Bill(BaseModel):
    """A completion's token use. It is parsed apart from the choices, since an unreadable reply still costs."""

    usage: Usage
