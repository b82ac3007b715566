"""A client for Sluice. It fails closed: an error, a timeout or an unknown reply means no."""

from typing import TYPE_CHECKING

from sluice_client.client import Sluice
from sluice_client.errors import NotAllowed, SluiceError, Unavailable
from sluice_client.results import Message, Operation, Outcome, Result

if TYPE_CHECKING:
    from sluice_client.async_client import AsyncSluice
else:

    def __getattr__(name):
        # Importing asyncio would slow every start of the hook, which has no use for it.
        if name != "AsyncSluice":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from sluice_client.async_client import AsyncSluice

        return AsyncSluice


__all__ = [
    "AsyncSluice",
    "Message",
    "NotAllowed",
    "Operation",
    "Outcome",
    "Result",
    "Sluice",
    "SluiceError",
    "Unavailable",
]
