from enum import StrEnum


def choices(names: type[StrEnum]) -> list[tuple[str, str]]:
    """Show the engine's names as callers see them."""
    return [(name.value, name.value) for name in names]
