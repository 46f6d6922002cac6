"""A column of cells, read as numbers."""

import math
import re
from collections import Counter
from contextlib import suppress

import numpy as np

from featrace.data.table.cells import (
    STORED_NUMBER,
    Cells,
    each_cell,
    is_missing_number,
    shown,
    tidy,
)
from featrace.data.table.number_formats import is_money, parse_either, parse_number
from featrace.engine.arrays import Floats
from featrace.jobs import Job
from featrace.messages import N_, Message

STRAY = math.inf  # no fit can use an infinity, so it can stand for any cell that is no number
_WORDS_KEPT = 100
_USUAL_BLANKS = frozenset({"", "NA", "N/A", "#N/A", "?"})
_PADDED = re.compile(r"^ *'?(0\d+) *$", re.MULTILINE)

_NOT_A_NUMBER = N_(
    'Row {row}, column "{name}": "{cell}" is not a number. '
    "Correct the cell or leave the column out."
)
_OTHER_MARK = N_(
    'Row {row}, column "{name}": "{cell}" does not have the decimal mark of the other cells. '
    "Correct the cell or leave the column out."
)
_OTHER_UNIT = N_(
    'Row {row}, column "{name}": "{cell}" does not have the unit of the other cells. '
    "Correct the cell or leave the column out."
)


def usual_unit(sample: list[str]) -> str:
    units: Counter[str] = Counter()
    for cell, count in Counter(sample).items():
        if number := parse_either(cell):
            units[number.unit] += count
    return max(units, key=units.__getitem__, default="")


def padded_code(cells: Cells, sample: list[str]) -> str | None:
    """A cell such as 020, where zeros pad whole numbers to one width."""
    digits = [cell.removeprefix("'") for cell in sample]
    if len(set(map(len, digits))) != 1 or not all(map(str.isdecimal, digits)):
        return None
    padded = (match[1] for block in cells.blocks for match in _PADDED.finditer(block))
    next(padded, None)  # one alone is a slip
    return next(padded, None)


def without_codes(values: Floats, codes: frozenset[float]) -> Floats:
    for code in codes:
        values = np.where(values == code, np.nan, values)
    return values


def stray_cell(row: int, name: str, cell: str, decimal: str) -> Message:
    """Why a cell cannot stand among its column's numbers."""
    if number := parse_number(cell, decimal):
        fault = _OTHER_UNIT if math.isfinite(number.value) else _NOT_A_NUMBER
    else:
        fault = _OTHER_MARK if parse_either(cell) else _NOT_A_NUMBER
    return Message(fault, row=row, name=shown(name), cell=shown(cell))


class NumberReader:
    """Reads a column in one decimal mark and one unit: NaN where empty, infinite where stray."""

    def __init__(self, decimal: str, unit: str) -> None:
        self.decimal, self.unit = decimal, unit
        # 5 among dollars is $5, but 0.5 among percentages may be 50%, and 500 among kg may be g.
        self.needs_unit = bool(self.unit) and not is_money(self.unit)
        self.words: set[str] = set()  # some of the different stray cells

    def read(self, cells: Cells) -> Job[Floats]:
        return cells.read(self._read_block)

    def _read_block(self, block: str) -> Floats:
        if not self.needs_unit and (plain := self._plain(block)) is not None:
            cells = plain.split("\n")
            with suppress(ValueError):
                return np.array(cells, np.float64)
            with suppress(ValueError):
                return np.array(["nan" if c in _USUAL_BLANKS else c for c in cells], np.float64)
        return each_cell(block, self._read_cell)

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
        if is_missing_number(text):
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
