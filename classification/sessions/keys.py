"""The keys under which sessions and totals are stored. Those made of names are hashes, and keep none of the words."""

import hashlib
import json
from datetime import datetime
from uuid import UUID


def session_key(client_id: int, requester: str, session: str) -> UUID:
    return UUID(bytes=_hash(client_id, requester, session)[:16])


def tool_key(client_id: int, tool: str) -> int:
    """Return the key of one client's tool. A worded request counts as a call of the tool "", as in a house rule."""
    return int.from_bytes(_hash(client_id, tool)[:8], signed=True)


def minute_of(moment: datetime) -> int:
    return int(moment.timestamp() // 60)


def _hash(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()
