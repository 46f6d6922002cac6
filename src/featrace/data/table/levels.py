"""A column of cells or numbers, read as the levels of a category."""

import unicodedata
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from featrace.data.table.cells import CELLS_PER_STEP, MISSING, Cells, tidy
from featrace.jobs import Job

MOST_LEVELS = 300  # past this a column is never a category, so its cells need not be kept
_TRUTH = {"true": "True", "false": "False"}


class Levels(NamedTuple):
    labels: tuple[str, ...]  # in order
    codes: NDArray[np.int16]  # (row,) a position in labels, or -1 where the cell is empty


def text_levels(cells: Cells) -> Job[Levels | None]:
    """Levels that ignore spaces and letter case, or None where there are too many."""
    spellings: dict[str, Counter[str]] = {}
    seen: dict[str, int] = {}  # level: its code in the order of appearance
    codes = np.empty(cells.count, np.int16)
    done = 0
    for block in cells.blocks:
        lines = block.split("\n")
        code_of = {}
        for cell, count in Counter(lines).items():
            text = tidy(cell)
            if text.lower() in MISSING:
                code_of[cell] = -1
                continue
            level = level_key(text)
            code_of[cell] = seen.setdefault(level, len(seen))
            spellings.setdefault(level, Counter())[text] += count
            if len(seen) > MOST_LEVELS:
                return None
        codes[done : done + len(lines)] = list(map(code_of.__getitem__, lines))
        done += len(lines)
        yield done / cells.count
    order = sorted(seen)
    rank = {level: position for position, level in enumerate(order)}
    recode = np.array([*map(rank.__getitem__, seen), -1], np.int16)
    labels = (_TRUTH.get(level) or _commonest(spellings[level]) for level in order)
    return Levels(tuple(labels), recode[codes])


def level_key(text: str) -> str:
    """What the spellings of one level share: "High", "high." and full-width letters are one."""
    key = unicodedata.normalize("NFKC", text).casefold()
    return key[:-1] if key.endswith(".") and key[:-1][-1:].isalpha() else key


def _commonest(spellings: Counter[str]) -> str:
    return min(spellings, key=lambda text: (-spellings[text], text))


def distinct_numbers(values: NDArray[np.float64], most: int = MOST_LEVELS) -> list[float] | None:
    """A column's different finite values in order, or None where there are more than `most`."""
    seen: set[float] = set()
    start, size = 0, 2 * most + 2  # a short first look settles most columns
    while start < len(values):
        part = values[start : start + size]
        part = np.sort(part[np.isfinite(part)])
        seen.update(part[:1].tolist(), part[1:][part[1:] != part[:-1]].tolist())
        if len(seen) > most:
            return None
        start, size = start + size, CELLS_PER_STEP
    return sorted(seen)


def number_levels(values: NDArray[np.float64], distinct: list[float]) -> Levels:
    codes = np.searchsorted(distinct, values).astype(np.int16)
    codes[np.isnan(values)] = -1
    return Levels(tuple(repr(value + 0.0).removesuffix(".0") for value in distinct), codes)
