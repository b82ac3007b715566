"""Put Sluice's questions to the requester until there is nothing left to ask.

SLUICE_URL=http://127.0.0.1:8000 SLUICE_KEY=... python examples/clarification.py "Deploy the search service"
"""

import sys

from sluice_client import Sluice

sluice = Sluice()
result = sluice.submit(sys.argv[1])
while result.needs_answer:
    # Each answer starts a new round, with an id of its own.
    result = sluice.answer(result.id, input(f"{result.user_message} "))
print(result.user_message)
