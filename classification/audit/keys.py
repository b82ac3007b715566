"""The keys that encrypt the trail and masked requests' originals. The first in the ring writes, and all read."""

import hmac
import os
import re
import secrets
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db.models import QuerySet

from classification.common.compiled_sql import compiled
from classification.common.private_files import create_private, replace_private
from classification.models import AuditKey

NONCE_BYTES = 12


class AuditKeyError(ImproperlyConfigured):
    pass


@dataclass(frozen=True)
class Key:
    id: str
    cipher: AESGCM
    signing_key: bytes

    def encrypt(self, plaintext: bytes, *, about: bytes) -> bytes:
        """Encrypt with AES-GCM. `about` is not stored, and decrypting needs the same: it ties the result to its row."""
        nonce = os.urandom(NONCE_BYTES)
        return nonce + self.cipher.encrypt(nonce, plaintext, about)

    def decrypt(self, ciphertext: bytes, *, about: bytes) -> bytes:
        return self.cipher.decrypt(ciphertext[:NONCE_BYTES], ciphertext[NONCE_BYTES:], about)

    def sign(self, *parts: bytes) -> str:
        # Length prefixes keep bytes from moving between parts unnoticed.
        return hmac.digest(self.signing_key, b"".join(len(p).to_bytes(8) + p for p in parts), "sha256").hex()


def ring() -> dict[str, Key]:
    """Return the keys by id. Their file is looked at on each use, so that running processes follow a rotation."""
    keys = map(_derive, settings.AUDIT_KEYS or _secrets_in(settings.AUDIT_KEY_FILE))
    return {key.id: key for key in keys}


def _secrets_in(path: Path) -> list[str]:
    """Read the key file. A new installation has none, and gets one here."""
    try:
        status = path.stat()
    except FileNotFoundError:
        if AuditKey.objects.exists():
            raise AuditKeyError(
                f"The database holds an audit trail, but its key is missing. Restore {path} or set SLUICE_AUDIT_KEYS."
            ) from None
        create_private(path, new_secret())
        status = path.stat()
    return _read(path, (status.st_ino, status.st_size, status.st_ctime_ns))


@lru_cache(maxsize=1)
def _read(path: Path, version: tuple[int, ...]) -> list[str]:
    if not (found := path.read_text().split()):
        raise AuditKeyError(f"{path} holds no audit key. Restore it from a backup.")
    return found


def writing_key() -> Key:
    """Return the first key, having noted in the database that it will be needed from now on."""
    keys = ring()
    key = next(iter(keys.values()))
    if not _registered(key.id):
        check_ring()
        AuditKey.objects.get_or_create(id=key.id)
    return key


@compiled
def _registered(id: str) -> QuerySet[AuditKey, tuple[str]]:
    return AuditKey.objects.filter(id=id).values_list("id")


def check_ring() -> None:
    """Raise AuditKeyError unless the ring has every key that has written to this database."""
    if missing := AuditKey.objects.exclude(id__in=ring()).values_list("id", flat=True):
        source = "SLUICE_AUDIT_KEYS" if settings.AUDIT_KEYS else settings.AUDIT_KEY_FILE
        raise AuditKeyError(
            f"The audit trail was written with a key that is not in {source} (fingerprint {', '.join(missing)}). "
            "Restore that key. To rotate, put the new key first and keep the old ones after it."
        )


def new_secret() -> str:
    return secrets.token_hex(32)


def add_key_to_file() -> None:
    path: Path = settings.AUDIT_KEY_FILE
    replace_private(path, f"{new_secret()}\n{path.read_text()}")


@cache
def _derive(secret: str) -> Key:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", secret):
        raise AuditKeyError("An audit key must be 64 hexadecimal digits, as from `openssl rand -hex 32`.")
    fingerprint, cipher, signing = (
        hmac.digest(bytes.fromhex(secret), use, "sha256") for use in (b"fingerprint", b"encrypt", b"sign")
    )
    return Key(fingerprint.hex()[:16], AESGCM(cipher), signing)
