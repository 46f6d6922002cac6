"""Rows of totals that no known label gives away."""

import math
import re
from collections.abc import Sequence

import numpy as np

from featrace.data.table.cells import shown
from featrace.data.table.columns import Column
from featrace.data.table.header import TOTAL
from featrace.messages import Message

_FEWEST_TERMS = 3


def ends_in_sums(columns: Sequence[Column]) -> bool:
    """Whether the last row adds up the rows above it, in most of the columns that it fills."""
    filled = [c.values for c in columns if c.values is not None and not math.isnan(c.values[-1])]
    sums = 0
    for values in filled:
        with np.errstate(over="ignore", invalid="ignore"):
            total = float(np.nansum(values[:-1]))
        if total != 0 and math.isclose(total, values[-1], rel_tol=1e-4):
            sums += int(np.count_nonzero(np.nan_to_num(values[:-1]))) >= _FEWEST_TERMS
    # One column can add up by chance, unless the row is also emptier than a row of data.
    has_gap = any(_only_last_is_empty(column) for column in columns)
    return 2 * sums >= len(filled) and sums >= (1 if has_gap else 2)


def _only_last_is_empty(column: Column) -> bool:
    if column.missing != 1:
        return False
    if column.text:
        return bool(column.text.codes[-1] < 0)
    return column.values is not None and math.isnan(column.values[-1])


def subtotal_warnings(columns: Sequence[Column], row_numbers: Sequence[int]) -> list[Message]:
    """Point to a row among the data that calls itself a total. It may be a level, so it stays."""
    for column in columns:
        for code, label in enumerate(column.text.labels if column.text else ()):
            if column.text and re.fullmatch(rf"(?i)(?:{TOTAL}):?|.* total|total .*", label):
                return [_subtotal(row_numbers[int((column.text.codes == code).argmax())], label)]
    return []


def _subtotal(row: int, label: str) -> Message:
    return Message(
        'Row {row} says "{label}", and is read as data. If it adds up other rows, delete it.',
        row=row,
        label=shown(label),
    )
