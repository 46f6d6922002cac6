"""A table whose cells are already text, so that the page and the terminal show the same one."""

from collections.abc import Sequence
from typing import NamedTuple

NOTHING = "–"


class TextTable(NamedTuple):
    titles: Sequence[str]
    rows: Sequence[Sequence[str]]


def without_empty_columns(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> TextTable:
    """Leave out each column that has nothing in any row."""
    kept = [c for c in range(len(titles)) if any(row[c] not in ("", NOTHING) for row in rows)]
    return TextTable([titles[c] for c in kept], [[row[c] for c in kept] for row in rows])


def figure(number: float | None, digits: int = 4) -> str:
    """To so many significant digits, with no exponent for numbers of an everyday size."""
    if number is None:
        return NOTHING
    if 10 ** (digits - 1) <= abs(number) < 1e9:
        return f"{number:.0f}".replace("-", "−")
    return f"{number + 0.0:#.{digits}g}".replace("-", "−").removesuffix(".") if number else "0"
