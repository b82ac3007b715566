"""Numbers scaled for the bar chart template. Pages draw them as SVG, which needs no script and no inline style."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Bar:
    label: str
    value: str
    percent: float


def bars(
    pairs: Iterable[tuple[object, float | None]], *, style: str = "{:,.0f}", full: float | None = None
) -> list[Bar]:
    """`full` is the value of a bar that fills the width. By default that is the largest."""
    rows = [(str(label or "none"), value or 0) for label, value in pairs]
    scale = full or max((value for _, value in rows), default=0) or 1
    return [Bar(label, style.format(value), round(100 * max(value, 0) / scale, 1)) for label, value in rows]
