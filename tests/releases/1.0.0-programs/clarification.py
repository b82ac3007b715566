"""Put Sluice's questions to the requester until there is nothing left to ask.

SLUICE_URL=http://127.0.0.1:8000 SLUICE_KEY=... python examples/clarification.py "Deploy the search service"
"""

import os
import sys

import httpx


def main(task: str) -> None:
    headers = {"Authorization": f"Bearer {os.environ['SLUICE_KEY']}"}
    with httpx.Client(base_url=f"{os.environ['SLUICE_URL']}/api/v1/", headers=headers) as sluice:
        result = sluice.post("classifications/", json={"text": task}).raise_for_status().json()
        while result["outcome"] and result["outcome"]["state"] == "NEEDS_CLARIFICATION":
            answer = {"text": input(f"{result['user_message']} ")}
            # Each answer starts a new round, with an id of its own.
            route = f"classifications/{result['classification_id']}/answer/"
            result = sluice.post(route, json=answer).raise_for_status().json()
    print(result["user_message"])


if __name__ == "__main__":
    main(sys.argv[1])
