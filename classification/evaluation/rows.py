"""A row of a file as a request, for the commands that judge without storing."""

from contextlib import suppress

from classification.engine import admission
from classification.engine.admission.bodies import loads
from classification.engine.terms import Json
from classification.engine.verdict import Request
from classification.models import Client


def request_in(cells: Json) -> Request:
    """Build the engine's request from a row's cells, or raise a Rejection.

    A `history`, `context` or `metadata` column of another type than the API takes is the file's own, and is ignored.
    """
    kinds = {"history": list, "context": dict, "metadata": dict}
    body = {name: value for name, kind in kinds.items() if isinstance(value := _structured(cells.get(name)), kind)}
    if (call := cells.get("tool_call")) not in (None, ""):
        body["tool_call"] = loads(call, "tool_call") if isinstance(call, str) else call
    admitted = admission.admit(body | {"text": cells.get("text")})
    name = str(cells.get("client") or "")
    client = Client.objects.filter(name=name).first() if name else None
    return Request(
        admitted.clarified_input,
        history=admission.turns(admitted.history),
        tool_call=admitted.tool_call,
        call_context=admitted.context.for_engine(),
        client=name,
        client_environment=client.environment if client else "",
        requester=str(cells.get("requester") or ""),
        metadata=admitted.metadata,
    )


def _structured(cell: object) -> object:
    """Parse a cell that is text as JSON, which is how a spreadsheet holds a list or an object. None if it is not."""
    with suppress(admission.Rejection):
        return loads(cell, "") if isinstance(cell, str) else cell
    return None
