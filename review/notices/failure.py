"""The error for a notice that did not arrive."""


class Undelivered(Exception):
    """A Slack post or a page failed. The message says why, and holds no secret, because admins are shown it."""

    def __init__(self, why: str, *, retry_after: float = 0) -> None:
        super().__init__(why[:300])
        self.retry_after = retry_after
