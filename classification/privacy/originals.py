"""What masking took out of a round: kept encrypted for its go-ahead, and hashed with a key to tell it from another.

Both use the audit trail's keys, which are backed up and rotated already, and are never in the database.
"""

import copy
import json

from classification.audit.keys import Key, ring
from classification.engine.terms import Json
from classification.models import Classification

HASH_CHARACTERS = 32


def put_aside(classification: Classification, masked: Json) -> None:
    """Give a round these masked fields, and keep encrypted what was in those that change."""
    changed = {name: sent for name in masked if (sent := getattr(classification, name)) != masked[name]}
    if changed:
        key = _newest_key()
        encrypted = key.encrypt(json.dumps(changed).encode(), about=classification.id.bytes)
        classification.originals = f"{key.id}:".encode() + encrypted
    for name in changed:
        setattr(classification, name, masked[name])


def as_sent(classification: Classification) -> Classification:
    """Return a copy of the round with its text, context and metadata unmasked. Never save or show it."""
    if not classification.originals:
        return classification
    key_id, _, encrypted = bytes(classification.originals).partition(b":")
    sent = copy.copy(classification)
    sent.originals = None
    for name, value in json.loads(ring()[key_id.decode()].decrypt(encrypted, about=classification.id.bytes)).items():
        setattr(sent, name, value)
    return sent


def keyed_hash(text: str) -> str:
    """Hash a text so that nobody without the key can test guesses at a secret in it."""
    return _hash(text, _newest_key())


def is_keyed_hash_of(text: str, stored: str) -> bool:
    """Tell whether `stored` is the text's hash under any key, since it may date from before a rotation."""
    return any(stored == _hash(text, key) for key in ring().values())


def _hash(text: str, key: Key) -> str:
    return key.sign(b"secret", text.encode())[:HASH_CHARACTERS]


def _newest_key() -> Key:
    return next(iter(ring().values()))
