"""Every way of not getting a go-ahead. Catching `SluiceError` catches them all."""

from sluice_client.results import Result


class SluiceError(Exception):
    def __init__(self, message: str, *, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Unavailable(SluiceError):
    """Sluice was unreachable, busy or failing. A later try may work."""


class NotAllowed(SluiceError):
    """Sluice answered, and the answer was not a go-ahead."""

    def __init__(self, result: Result) -> None:
        super().__init__(result.reason)
        self.result = result

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle by the result. Process pools and task queues would otherwise rebuild this from its message."""
        return type(self), (self.result,)


def refusal_line(error: BaseException) -> str:
    """Word an error as the one line that an agent gets in place of its tool's result."""
    cause = str(error) if isinstance(error, SluiceError) else f"{type(error).__name__}: {error}"
    return " ".join(f"Sluice did not let this call run. {cause}".split())
