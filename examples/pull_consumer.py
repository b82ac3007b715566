"""Empty the decomposition queue. The key needs the scope `consume`.

SLUICE_URL=http://127.0.0.1:8000 SLUICE_KEY=... python examples/pull_consumer.py
"""

from sluice_client import Sluice

# Keep this in your database: messages can come twice, and out of order.
revisions: dict[str, int] = {}

sluice = Sluice()
while messages := sluice.pull("decomposition"):
    for message in messages:
        id, revision = message.data["classification_id"], message.data["revision"]
        if revision > revisions.get(id, 0):
            print(f"Start: {message.data['clarified_input']}" if message.type == "request.classified" else f"Stop {id}")
            revisions[id] = revision
    # Only after the work: a message that is never acknowledged comes back when its lease ends.
    sluice.ack("decomposition", messages)
