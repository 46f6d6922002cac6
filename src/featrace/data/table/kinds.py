"""What a column is: numbers, a category, something to set aside, or numbers with a fault."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from featrace.data.table.cells import Cells, Sentence, shown
from featrace.data.table.columns import Column
from featrace.data.table.identifiers import DATES, DISTINCT_IDS, IDS, is_id_title, label_reason
from featrace.data.table.levels import Levels, distinct_numbers, text_levels
from featrace.data.table.numbers import NumberReader
from featrace.data.table.spelling import is_date, parse_either, parse_number
from featrace.jobs import Job, portion
from featrace.messages import N_, _

PREVIEW_ROWS = 5
USUAL_LEVELS = 100  # a category with more is used only when the user asks
EMPTY = N_("It is empty.")
CONSTANT = N_("It has the same value in every row.")
MOSTLY_EMPTY = N_("It is empty in {missing:,} of {rows:,} rows.")
NAMES = N_("It holds names, IDs or free text: few of its values repeat.")
UNCOUNTED = N_("It holds names, IDs or free text: it has hundreds of different values.")
MANY_LEVELS = N_("It has more than {limit} different values, too many for a category.")

NOT_A_NUMBER = N_(
    'Row {row}, column "{name}": "{cell}" is not a number. '
    "Correct the cell or leave the column out."
)
OTHER_MARK = N_(
    'Row {row}, column "{name}": "{cell}" does not have the decimal mark of the other cells. '
    "Correct the cell or leave the column out."
)
OTHER_UNIT = N_(
    'Row {row}, column "{name}": "{cell}" does not have the unit of the other cells. '
    "Correct the cell or leave the column out."
)
TEXT_TARGET = N_(
    'Column "{name}" cannot be the target, since it does not hold numbers: row {row} has "{cell}". '
    "Choose a column of numbers."
)


def judge_cells(
    name: str, title: str, cells: Cells, decimal: str, row_numbers: Sequence[int]
) -> Job[Column]:
    """Judge a column of text. `title` is its name as the source gave it, perhaps empty."""
    sample = cells.sample()
    preview = cells.first(PREVIEW_ROWS)
    dated = sum(map(is_date, sample)) > 0.7 * len(sample)
    reader = NumberReader(decimal, sample)
    values = np.full(1, np.inf)
    if not dated:
        values = yield from portion(reader.read(cells), 0, 0.8)
        if not np.isinf(values).any():
            return replace(judge_numbers(name, title, values), preview=preview)
    levels = yield from portion(text_levels(cells), 0.8, 1)
    empty = np.isnan(values) if levels is None else levels.codes < 0
    column = Column(name, "category", cells.count, int(empty.sum()), preview, text=levels)
    position = int(np.isinf(values).argmax() if not dated else empty.argmin())
    row, cell = row_numbers[position], cells[position]
    if _is_meant_as_numbers(values, reader):
        fault = cell_message(_fault_in(cell, decimal), row, name, cell)
        column = replace(column, kind="faulty", why=fault, not_numbers=fault)
        distinct = levels is None or column.levels >= DISTINCT_IDS * (column.rows - column.missing)
        if title and is_id_title(title) and distinct:  # such as 14, 15A, 15B
            return _aside(column, IDS, can_return=False)
        return _unless_mostly_empty(column, can_return=False)
    column = replace(column, not_numbers=cell_message(TEXT_TARGET, row, name, cell))
    if dated:
        return _aside(column, DATES, can_return=column.can_be_category)
    return _judge_text(column, levels)


def judge_numbers(name: str, title: str, values: NDArray[np.float64]) -> Column:
    """Judge a column of numbers that are finite, or NaN where a cell is empty."""
    empty = np.isnan(values)
    missing = int(np.count_nonzero(empty))
    column = Column(name, "number", len(values), missing, values=values)
    filled = values[~empty] if missing else values
    if len(filled) == 0:
        return _aside(column, EMPTY, can_return=False)
    if filled[0] == filled[-1] and filled.min() == filled.max():
        return _constant(column)
    if not column.mostly_empty and (reason := label_reason(title, filled)):
        return _aside(column, reason, can_return=True)
    return _unless_mostly_empty(column, can_return=True)


def cell_message(message: str, row: int, name: str, cell: str) -> Sentence:
    return lambda: _(message, row=row, name=shown(name), cell=shown(cell))


def _is_meant_as_numbers(values: NDArray[np.float64], reader: NumberReader) -> bool:
    """Whether the words are strays among numbers, or the numbers are labels among words."""
    numbers, strays = int(np.isfinite(values).sum()), int(np.isinf(values).sum())
    # "1 Low" and "2 High" look like numbers in two units.
    if distinct_numbers(values, 2 if reader.needs_unit else 1) is not None:
        return False
    if len(reader.words) > 20 and 4 * strays >= numbers:  # codes, of which some lack a letter
        return all(map(parse_either, reader.words))
    # One word may fill most of the rows, as "call us" does among prices.
    return numbers >= strays or distinct_numbers(values, 2 + 2 * len(reader.words)) is None


def _fault_in(cell: str, decimal: str) -> str:
    if not parse_either(cell):
        return NOT_A_NUMBER
    number = parse_number(cell, decimal)
    if number is None:
        return OTHER_MARK
    return OTHER_UNIT if np.isfinite(number.value) else NOT_A_NUMBER


def _judge_text(column: Column, levels: Levels | None) -> Column:
    filled = column.rows - column.missing
    if column.levels == 1:
        return _constant(column)
    if column.mostly_empty:
        return _unless_mostly_empty(column, can_return=column.can_be_category)
    if levels is None:
        return _aside(column, UNCOUNTED, can_return=False)
    if 2 * column.levels > filled + 1:
        return _aside(column, NAMES, can_return=column.can_be_category)
    if column.levels > USUAL_LEVELS:
        return _aside(column, MANY_LEVELS, can_return=column.can_be_category)
    return column


def _constant(column: Column) -> Column:
    return _aside(column, MOSTLY_EMPTY if column.mostly_empty else CONSTANT, can_return=False)


def _unless_mostly_empty(column: Column, *, can_return: bool) -> Column:
    if column.mostly_empty:
        return _aside(column, MOSTLY_EMPTY, can_return=can_return)
    return column


def _aside(column: Column, reason: str, *, can_return: bool) -> Column:
    fields = {"missing": column.missing, "rows": column.rows, "limit": USUAL_LEVELS}
    return replace(column, kind="aside", why=lambda: _(reason, **fields), can_return=can_return)
