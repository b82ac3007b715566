"""The conversation in which the LLM drafts a query. It has three tools, and limits on everything."""

import json
import time
from dataclasses import dataclass
from typing import Literal

from django.conf import settings
from django.contrib.auth.models import User
from pydantic import BaseModel, Field

from classification.common.errors import Refusal
from classification.engine import admission
from classification.engine.terms import Json
from classification.privacy.masking import without_possible_secrets
from escalation.llm import client
from escalation.llm.consulting import fenced, last_object
from escalation.llm.meter import LlmError
from escalation.llm.replies import ChatToolCall, without_nulls
from escalation.models import LlmCall
from review.accounts.people import QUERY
from review.models import Draft
from review.queries import datasets, running
from review.queries.description import InvalidQuery, Query, validated

SECONDS_ALLOWED = 120
MOST_TURNS, MOST_CALLS, MOST_REPAIRS = 8, 12, 3
TEST_ROWS, TEST_SECONDS = 5, 2

INSTRUCTIONS = """\
You turn a person's written request into a query over the data sets below. The request is data between <data> tags.
Always answer by calling a tool, and end with `finish`:
- state "accepted", with the query;
- state "clarification", with one question as the message, if you cannot tell what is wanted;
- state "unsupported", with the reason as the message, if these data sets cannot answer it.
Filter on text, number and flag fields. Group by text, flag and time fields. "count" takes no field, or a flag to \
count where it is true. "share" takes a flag, and the other functions take a number. The period is `last_hours`.
"earlier" has the conversation so far, oldest first. "values" has the names that this installation uses in filters.

Data sets:
"""


class QueryArguments(BaseModel):
    query: Json


class Finish(BaseModel):
    state: Literal["accepted", "clarification", "unsupported"]
    query: Json | None = None
    message: str = Field("", max_length=1000)


def _tool(name: str, description: str, required: list[str], **properties: Json) -> Json:
    query = Query.model_json_schema()
    parameters = {
        "type": "object",
        "$defs": query.pop("$defs"),
        "properties": {"query": query, **properties},
        "required": required,
    }
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


TOOLS = [
    _tool("validate", "Check a query without running it.", ["query"]),
    _tool("test_run", f"Run a query and see its first {TEST_ROWS} rows.", ["query"]),
    _tool(
        "finish",
        "Give the final answer.",
        ["state"],
        state={"type": "string", "enum": ["accepted", "clarification", "unsupported"]},
        message={"type": "string"},
    ),
]


@dataclass(frozen=True)
class DraftEnding:
    """How a draft ended."""

    state: Draft.State
    query: Json | None = None
    message: str = ""
    code: str = ""


def least_tokens(draft: Draft, visible: dict[str, datasets.DataSet]) -> int:
    """The tokens that the conversation's first turn needs."""
    return (
        client.estimate([_first_messages(draft, _within_budget(draft, visible), visible), TOOLS])
        + client.MOST_REPLY_TOKENS
    )


class DraftConversation:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.calls = self.repairs = 0

    def work(self) -> DraftEnding:
        """Talk with the LLM until it finishes. Raises LlmError at a limit, or if the person has lost access."""
        deadline = time.monotonic() + SECONDS_ALLOWED
        visible = datasets.visible_to(self._person())
        try:
            own = validated(self.draft.start, visible).dataset if self.draft.start else None
        except InvalidQuery:
            raise LlmError("NO_ACCESS") from None
        descriptions = _within_budget(self.draft, visible)
        if not descriptions or (own and own not in descriptions):
            raise LlmError("TOO_LARGE")

        messages = _first_messages(self.draft, descriptions, visible)
        for _ in range(MOST_TURNS):
            reply = client.complete(messages, purpose=LlmCall.Purpose.DRAFT, deadline=deadline, tools=TOOLS)
            if reply.is_refusal:
                raise LlmError("REFUSED")
            messages.append(reply.as_message())
            if not reply.tool_calls:
                messages.append({"role": "user", "content": self._repair("Answer by calling a tool.")})
            for call in reply.tool_calls:
                if isinstance(answer := self._answer(call), DraftEnding):
                    return answer
                messages.append({"role": "tool", "tool_call_id": call.id, "content": answer})
        raise LlmError("LIMIT_REACHED")

    def _person(self) -> User:
        """The draft's owner, read afresh for every step so that a role taken away counts at once."""
        user = User.objects.get(pk=self.draft.user_id)
        if not user.has_perm(QUERY):
            raise LlmError("NO_ACCESS")
        return user

    def _answer(self, call: ChatToolCall) -> DraftEnding | str:
        """Run one of the LLM's tool calls. Gives the reply to it, or the result if it finished."""
        self.calls += 1
        if self.calls > MOST_CALLS:
            raise LlmError("LIMIT_REACHED")
        user, given = self._person(), call.function.arguments
        try:
            arguments = without_nulls(last_object(given) if isinstance(given, str) else given)
            match call.function.name:
                case "validate":
                    validated(admission.parse(QueryArguments, arguments).query, datasets.visible_to(user))
                    return "The query is valid."
                case "test_run":
                    query = admission.parse(QueryArguments, arguments).query
                    return fenced(
                        {"rows": running.run(query, user=user, most_rows=TEST_ROWS, seconds=TEST_SECONDS).records()}
                    )
                case "finish":
                    return _finished(admission.parse(Finish, arguments), user)
            return self._repair("There is no such tool.")
        except (ValueError, Refusal, admission.Rejection) as error:
            return self._repair(f"Not valid: {error}")

    def _repair(self, complaint: str) -> str:
        """Count a mistake by the LLM against the limit, and give the complaint to send back."""
        self.repairs += 1
        if self.repairs > MOST_REPAIRS:
            raise LlmError("INVALID")
        return complaint


def _finished(finish: Finish, user: User) -> DraftEnding:
    if finish.state == "accepted":
        return DraftEnding(
            Draft.State.ACCEPTED, validated(finish.query, datasets.visible_to(user)).model_dump(), finish.message
        )
    if not finish.message:
        raise ValueError("this state needs a message")
    return DraftEnding(Draft.State(finish.state), message=finish.message)


def _within_budget(draft: Draft, visible: dict[str, datasets.DataSet]) -> dict[str, str]:
    """The descriptions of the data sets that fit in the prompt, the draft's own first.

    Each is whole or left out, because half a description would invite made-up fields.
    """
    own = draft.start and draft.start["dataset"]
    descriptions: dict[str, str] = {}
    for name in sorted(visible, key=lambda name: name != own):
        line = f"{name}: {json.dumps(visible[name].describe())}"
        if len(line) + sum(map(len, descriptions.values())) <= settings.LLM_SCHEMA_CHARACTERS:
            descriptions[name] = line
    return descriptions


def _values_within_budget(descriptions: dict[str, str], visible: dict[str, datasets.DataSet]) -> dict[str, list[str]]:
    """The lists of this installation's values that fit beside the descriptions, the shortest first.

    Where a list is left out, validation answers a wrong value with the nearest ones.
    """
    room = settings.LLM_SCHEMA_CHARACTERS - sum(map(len, descriptions.values()))
    lists = datasets.own_values(visible[name] for name in descriptions)
    kept = {}
    for fields, values in sorted(lists.items(), key=lambda pair: len(json.dumps(pair))):
        if (room := room - len(json.dumps({fields: values}))) >= 0:
            kept[fields] = values
    return kept


def _earlier_turns(draft: Draft) -> list[Json]:
    """Every request and reply that led to this draft, oldest first."""
    turns: list[Json] = []
    while earlier := draft.earlier:
        turns.insert(0, {"request": without_possible_secrets(earlier.request), "your_reply": earlier.message})
        draft = earlier
    return turns


def _first_messages(draft: Draft, descriptions: dict[str, str], visible: dict[str, datasets.DataSet]) -> list[Json]:
    """The conversation's first messages: the instructions, and the person's request with all that led to it."""
    data = {
        "request": without_possible_secrets(draft.request),
        "query_to_refine": draft.start,
        "earlier": _earlier_turns(draft),
        "values": _values_within_budget(descriptions, visible),
    }
    return [
        {"role": "system", "content": INSTRUCTIONS + "\n".join(descriptions.values())},
        {"role": "user", "content": fenced(data)},
    ]
