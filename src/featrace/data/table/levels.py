"""A column of cells or numbers, read as the levels of a category."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from featrace.data.table.cells import CELLS_PER_STEP, Cells, is_missing, tidy
from featrace.engine.arrays import Floats
from featrace.jobs import Job

MOST_LEVELS = 300  # past this a column is never a category, so its cells need not be kept
_TRUTH = {"true": "True", "false": "False"}
# In pairs of one letter, such as Aa and AaBB, the case is the meaning.
_GENOTYPE = re.compile(r"(?:([a-z])/?\1 ?)+")


class Levels(NamedTuple):
    labels: tuple[str, ...]  # in order
    codes: NDArray[np.int16]  # (row,) a position in labels, or -1 where the cell is empty
    merged: tuple[str, ...] = ()  # the spellings of one level that has several

    def with_gaps_as(self, label: str) -> "Levels":
        labels = self.labels if label in self.labels else (*self.labels, label)
        codes = np.where(self.codes < 0, np.int16(labels.index(label)), self.codes)
        return Levels(labels, codes, self.merged)


def text_levels(cells: Cells, *, exact: bool = False) -> Job[Levels | None]:
    """The levels, or None where there are too many. Unless `exact`, spellings merge."""
    spellings: dict[str, Counter[str]] = {}
    seen: dict[str, int] = {}  # level: its code in the order of appearance
    codes = np.empty(cells.count, np.int16)
    done = 0
    for block in cells.blocks:
        lines = block.split("\n")
        code_of = {}
        for cell, count in Counter(lines).items():
            text = tidy(cell)
            if not text or (not exact and is_missing(text)):
                code_of[cell] = -1
                continue
            level = text if exact else level_key(text)
            code_of[cell] = seen.setdefault(level, len(seen))
            spellings.setdefault(level, Counter())[text] += count
            if len(seen) > MOST_LEVELS:
                return None
        codes[done : done + len(lines)] = list(map(code_of.__getitem__, lines))
        done += len(lines)
        yield done / cells.count
    order = sorted(seen, key=lambda level: (level.casefold(), level))
    rank = {level: position for position, level in enumerate(order)}
    recode = np.array([*map(rank.__getitem__, seen), -1], np.int16)
    labels = (_TRUTH.get(level) or _commonest(spellings[level]) for level in order)
    merged = next((sorted(spellings[level]) for level in order if len(spellings[level]) > 1), ())
    return Levels(tuple(labels), recode[codes], tuple(merged))


def level_key(text: str) -> str:
    """What the spellings of one level share: "High", "high." and full-width letters are one."""
    key = unicodedata.normalize("NFKC", text).casefold()
    if _GENOTYPE.fullmatch(key):
        return text
    return key[:-1] if key.endswith(".") and key[:-1][-1:].isalpha() else key


def _commonest(spellings: Counter[str]) -> str:
    return min(spellings, key=lambda text: (-spellings[text], text))


def distinct_numbers(values: Floats, most: int = MOST_LEVELS) -> list[float] | None:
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


def number_levels(values: Floats, distinct: list[float]) -> Levels:
    codes = np.searchsorted(distinct, values).astype(np.int16)
    codes[np.isnan(values)] = -1
    return Levels(tuple(map(number_label, distinct)), codes)


def number_label(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")
