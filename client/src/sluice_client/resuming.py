"""How a run that was paused finds its hold again, with nothing stored beside the framework's own state."""

import hashlib
import json
from pathlib import Path

from sluice_client.describing import git_context, request_text
from sluice_client.results import Json


def resumable(tool_call: Json, *, request: str, context: Json, place: object) -> Json:
    """Build the submission of a call, with an idempotency key that is the same whenever the run is at this `place`.

    The call and the request are part of the key, so one that was edited during the pause gets no earlier approval.
    The repository and the branch are not, since another process may resume the run.
    """
    text = request_text(request)
    key = hashlib.sha256(json.dumps([tool_call, text, place], sort_keys=True, default=str).encode()).hexdigest()
    context = git_context(str(Path.cwd())) | context
    return {"text": text, "tool_call": tool_call, "context": context, "idempotency_key": key}
