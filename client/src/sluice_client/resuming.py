"""How a run that was paused finds its hold again, with nothing stored beside the framework's own state."""

import hashlib
import json

from sluice_client.results import Json


def key_for(tool_call: Json, *place: object) -> str:
    """The idempotency key of this call at this place in a run.

    The call is part of it, so one that was edited during the pause is judged anew and gets no earlier approval.
    """
    return hashlib.sha256(json.dumps([tool_call, place], sort_keys=True, default=str).encode()).hexdigest()
