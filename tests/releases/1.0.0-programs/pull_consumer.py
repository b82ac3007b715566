"""Empty the decomposition queue. The key needs the scope `consume`.

SLUICE_URL=http://127.0.0.1:8000 SLUICE_KEY=... python examples/pull_consumer.py
"""

import os

import httpx

# Keep this in your database: messages can come twice, and out of order.
revisions: dict[str, int] = {}


def handle(type: str, data: dict) -> None:
    if data["revision"] > revisions.get(data["classification_id"], 0):
        starts = type == "request.classified"
        print(f"Start: {data['clarified_input']}" if starts else f"Stop {data['classification_id']}")
        revisions[data["classification_id"]] = data["revision"]


def main() -> None:
    headers = {"Authorization": f"Bearer {os.environ['SLUICE_KEY']}"}
    with httpx.Client(base_url=f"{os.environ['SLUICE_URL']}/api/v1/queues/decomposition/", headers=headers) as queue:
        while messages := queue.post("pull/").raise_for_status().json()["messages"]:
            for message in messages:
                handle(message["type"], message["data"])
            # Only after the work: a message that is never acknowledged comes back when its lease ends.
            queue.post("ack/", json={"ids": [message["id"] for message in messages]}).raise_for_status()


if __name__ == "__main__":
    main()
