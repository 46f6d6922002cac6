"""A column of cells, read as numbers."""

import math
from collections import Counter
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from featrace.data.table.cells import MISSING_NUMBER, STORED_NUMBER, Cells, tidy
from featrace.data.table.spelling import is_money, parse_either, parse_number
from featrace.jobs import Job

STRAY = math.inf  # no fit can use an infinity, so it can stand for any cell that is no number
_WORDS_KEPT = 100
_USUAL_BLANKS = frozenset({"", "NA", "N/A", "#N/A", "?"})


class NumberReader:
    """Reads a column in one decimal mark and one unit: NaN where empty, infinite where stray."""

    def __init__(self, decimal: str, sample: list[str]) -> None:
        self.decimal = decimal
        units = Counter(number.unit for number in map(parse_either, sample) if number)
        self.unit = max(units, key=units.__getitem__, default="")
        # 5 among dollars is $5, but 0.5 among percentages may be 50%, and 500 among kg may be g.
        self.needs_unit = bool(self.unit) and not is_money(self.unit)
        self.words: set[str] = set()  # some of the different stray cells

    def read(self, cells: Cells) -> Job[NDArray[np.float64]]:
        values = np.empty(cells.count)
        done = 0
        for block in cells.blocks:
            part = self._read_block(block)
            values[done : done + len(part)] = part
            done += len(part)
            yield done / cells.count
        return values

    def _read_block(self, block: str) -> NDArray[np.float64]:
        if not self.needs_unit and (plain := self._plain(block)) is not None:
            cells = plain.split("\n")
            with suppress(ValueError):
                return np.array(cells, np.float64)
            with suppress(ValueError):
                return np.array(["nan" if c in _USUAL_BLANKS else c for c in cells], np.float64)
        cells = block.split("\n")
        value_of = {cell: self._read_cell(cell) for cell in dict.fromkeys(cells)}
        return np.fromiter(map(value_of.__getitem__, cells), np.float64, len(cells))

    def _plain(self, text: str) -> str | None:
        """The text as float() should see it, or None where float() would misread it."""
        if "_" in text:
            return None
        if self.decimal == ".":
            return text
        return None if "." in text else text.replace(",", ".")

    def _read_cell(self, cell: str) -> float:
        plain = cell if cell.startswith(STORED_NUMBER) else self._plain(cell)
        if plain and not self.needs_unit:
            try:
                return float(plain)
            except ValueError:
                pass
        text = tidy(cell)
        if text.lower() in MISSING_NUMBER:
            return math.nan
        number = parse_number(text, self.decimal)
        if number and (number == (0, "") or self._accepts(number.unit)):
            return number.value
        if len(self.words) < _WORDS_KEPT:
            self.words.add(text.casefold())
        return STRAY

    def _accepts(self, unit: str) -> bool:
        if not self.unit and is_money(unit):
            self.unit = unit
        return unit == self.unit or not (unit or self.needs_unit)
