"""`Sluice`, the client for code that can block."""

from typing import TYPE_CHECKING

from sluice_client.blocking import BlockingClient

if TYPE_CHECKING:
    from sluice_client.guarding import Guard


class Sluice(BlockingClient):
    """A client of one Sluice server. `defaults` go with every submission.

    `timeout` is for each try of a request, and `retry` is how long a request waits for a server that is down.
    """

    @property
    def guard(self) -> "Guard":
        """A decorator: each call of the function is submitted as a tool call, and runs only on a go-ahead."""
        # Imported late, because importing asyncio would slow every start of the hook.
        from sluice_client.async_client import AsyncSluice

        return AsyncSluice.around(self).guard
