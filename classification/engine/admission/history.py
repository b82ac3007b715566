"""Earlier turns of a conversation, taken as OpenAI's and Anthropic's clients keep them."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from classification.engine.admission.bodies import MAX_CHARACTERS, Body, Name, Text
from classification.engine.terms import Json
from classification.engine.verdict import Turn

HISTORY_TURNS = 5
TOOL = "tool"
BLOCKS = {"type": "array", "items": {"type": "object", "additionalProperties": True}}


def _text_of(content: object) -> object:
    """Return the text of a message's content blocks. Content of an unknown shape is left for validation to refuse."""
    if content is None:
        return ""
    if isinstance(content, list) and all(isinstance(block, dict | str) for block in content):
        texts = [block if isinstance(block, str) else block.get("text") for block in content]
        return "\n".join(text for text in texts if isinstance(text, str))
    return content


def _results_in(content: object) -> list[Json]:
    blocks = content if isinstance(content, list) else []
    return [block for block in blocks if isinstance(block, dict) and str(block.get("type")).endswith("tool_result")]


class HistoryTurn(Body):
    """A message, or an item of OpenAI's Responses API. Only its text is kept."""

    model_config = ConfigDict(json_schema_extra={"required": []})

    role: Name
    content: Annotated[
        Text, BeforeValidator(_text_of), WithJsonSchema({"anyOf": [{"type": "string"}, BLOCKS, {"type": "null"}]})
    ]

    @model_validator(mode="before")
    @classmethod
    def _from_a_provider(cls, turn: Any) -> Any:
        """Reduce a provider's message to a role and content. A tool's output gets the role `tool`."""
        if not isinstance(turn, dict):
            return turn
        role, content = turn.get("role"), turn.get("content")
        if role is None and turn.get("type") not in (None, "message"):
            role, content = TOOL, turn.get("output")
        elif (results := _results_in(content)) and not _text_of(content):
            # Anthropic sends what a tool returned in the user's turn, but the user did not say it.
            role, content = TOOL, [text for each in results if isinstance(text := _text_of(each.get("content")), str)]
        if not isinstance(role, str) or Turn(role, "").is_requester:
            return turn
        if not Turn(role, "").is_spoken:
            # A tool may return anything, of any length, and nothing is judged by it.
            content = text[:MAX_CHARACTERS] if isinstance(text := _text_of(content), str) else ""
        return {"role": role, "content": content}


def _those_that_count(history: list[HistoryTurn]) -> list[HistoryTurn]:
    """Keep five turns, the latest spoken ones first, so that tool calls cannot push out what a "yes" agrees to."""
    has_words = [bool(turn.content) and turn.is_spoken for turn in turns(history)]
    kept = sorted(range(len(history)), key=lambda index: has_words[index])[-HISTORY_TURNS:]
    return [history[index] for index in sorted(kept)]


History = Annotated[
    list[HistoryTurn],
    AfterValidator(_those_that_count),
    Field(description="Earlier turns, as OpenAI's or Anthropic's clients keep them. The last five spoken ones count."),
]


def turns(history: list[HistoryTurn]) -> tuple[Turn, ...]:
    return tuple(Turn(turn.role, turn.content) for turn in history)
