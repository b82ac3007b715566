"""An agent that works only on what Sluice lets through. Any error, and any timeout, stops it.

SLUICE_URL=http://127.0.0.1:8000 SLUICE_KEY=... python examples/gated_agent.py "Add tests for the date parser"
"""

import os
import sys
import time

import httpx

PATIENCE_SECONDS = float(os.environ.get("PATIENCE_SECONDS", 900))


def outcome_for(task: str, sluice: httpx.Client) -> dict:
    deadline = time.monotonic() + PATIENCE_SECONDS
    result = sluice.post("classifications/", json={"text": task}).raise_for_status().json()
    address = f"classifications/{result['classification_id']}/"
    while result["outcome"] is None:
        if (left := deadline - time.monotonic()) <= 0:
            # Nobody should spend time reviewing work that will no longer be done.
            sluice.post(f"{address}cancel/")
            raise TimeoutError("nobody reviewed the request in time")
        # A busy server answers at once instead of waiting, so do not ask again straight away.
        time.sleep(min(left, 1))
        result = sluice.get(address, params={"wait": min(left, 30)}).raise_for_status().json()
    if result["outcome"]["state"] != "CLASSIFIED":
        raise PermissionError(result["user_message"])
    return result["outcome"]


def main(task: str) -> None:
    headers = {"Authorization": f"Bearer {os.environ['SLUICE_KEY']}"}
    try:
        with httpx.Client(base_url=f"{os.environ['SLUICE_URL']}/api/v1/", headers=headers, timeout=40) as sluice:
            outcome = outcome_for(task, sluice)
    except (httpx.HTTPError, TimeoutError, PermissionError) as error:
        sys.exit(f"Stopped: {error}")
    print(f"Working on it as {outcome['primary_category']}: {task}")


if __name__ == "__main__":
    main(sys.argv[1])
