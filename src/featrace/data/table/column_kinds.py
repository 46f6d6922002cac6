"""What a column is: numbers, a category, something to set aside, or numbers with a fault."""

from collections import Counter
from dataclasses import replace
from typing import Literal

import numpy as np

from featrace.data.dataset import EMPTY, CellFormat
from featrace.data.table.cells import Cells, is_missing_number, is_nearly_all, shown
from featrace.data.table.columns import Column, RawColumn
from featrace.data.table.dates import is_date
from featrace.data.table.identifiers import are_ids, may_name_kinds, number_labels
from featrace.data.table.levels import Levels, distinct_numbers, number_label, text_levels
from featrace.data.table.missing_codes import missing_codes
from featrace.data.table.number_formats import parse_either, parse_number
from featrace.data.table.numbers import (
    NumberReader,
    padded_code,
    stray_cell,
    usual_unit,
    without_codes,
)
from featrace.data.table.questions import unless_as_is
from featrace.engine.arrays import Floats
from featrace.jobs import Job, portion
from featrace.messages import Counted, Message, in_quotes, listing

PREVIEW_ROWS = 5
USUAL_LEVELS = 100  # a category with more is used only when the user asks
BLANK = Message("It is empty.")
CONSTANT = Message("It has the same value in every row.")
NAMES = Message("It holds names, IDs or free text: few of its values repeat.")
UNCOUNTED = Message("It holds names, IDs or free text: it has hundreds of different values.")
MANY_LEVELS = Message(
    "It has more than {limit} different values, too many for a category.", limit=USUAL_LEVELS
)
_LABELS = {"ids": Message("It holds IDs."), "dates": Message("It holds dates or times.")}


def classify(raw: RawColumn, as_is: bool = False, na: frozenset[str] = frozenset()) -> Job[Column]:
    """Read a column. `na` holds values that the user says are missing."""
    named = (parse_number(text, ".") or parse_number(text, raw.decimal) for text in na)
    codes = frozenset(number.value for number in named if number)
    form = CellFormat(raw.decimal, raw.unit, na, codes, exact=as_is or raw.declared == "category")
    if not isinstance(raw.content, Cells):
        return (yield from _classify_numbers(raw, raw.content, form))
    cells = yield from raw.content.without(na)
    column = yield from _classify_cells(raw, cells, form)
    return replace(column, preview=raw.content.first(PREVIEW_ROWS))


def _classify_cells(raw: RawColumn, cells: Cells, form: CellFormat) -> Job[Column]:
    sample = cells.sample()
    counts = Counter(sample)
    dated = 2 * sum(n for cell, n in counts.items() if is_date(cell)) > len(sample)
    reader = NumberReader(raw.decimal, usual_unit(sample))
    values = np.full(1, np.inf)
    numeric = not dated and (cells.has_digit() or all(map(is_missing_number, counts)))
    if numeric:
        values = yield from portion(reader.read(cells), 0, 0.8)
    all_numbers = not np.isinf(values).any()
    code = padded_code(cells, sample) if all_numbers and not form.exact else None
    if all_numbers and not code and raw.declared != "category":
        # Text takes more memory than numbers, and no choice needs it again.
        raw = raw if form.missing_words else raw._replace(content=values, unit=reader.unit)
        classifying = _classify_numbers(raw, values, form._replace(unit=reader.unit))
        return (yield from portion(classifying, 1, 1))
    levels = yield from portion(text_levels(cells, exact=form.exact), 0.8, 1)
    empty = np.isnan(values) if levels is None else levels.codes < 0
    column = Column(raw, "category", int(empty.sum()), text=levels, format=form)
    if levels and levels.merged:
        column = replace(column, note=unless_as_is(_merged(raw.name, levels), raw.name))
    if all_numbers:
        note = unless_as_is(_padded(raw.name, code), raw.name) if code else None
        return _classify_text(replace(column, values=values, note=note))
    position = int(np.isinf(values).argmax() if numeric else empty.argmin())
    row, cell = raw.row_numbers[position], cells[position]
    if numeric and _is_meant_as_numbers(values, reader) and raw.declared != "category":
        fault = stray_cell(row, raw.name, cell, raw.decimal)
        column = replace(
            column, kind="faulty", reason=fault, not_numbers=fault, partial_values=values
        )
        return _labels(column, "ids") if raw.title and _holds_ids(column) else column
    column = replace(column, not_numbers=_text_target(row, raw.name, cell))
    return _labels(column, "dates") if dated and not form.exact else _classify_text(column)


def _classify_numbers(raw: RawColumn, values: Floats, form: CellFormat) -> Job[Column]:
    """`values` are finite, or NaN where a cell is empty."""
    values, note = without_codes(values, form.missing_codes), None
    filled = _filled(values)
    if len(filled) and not form.exact and (codes := (yield from missing_codes(filled))):
        form = form._replace(missing_codes=form.missing_codes.union(codes))
        before, values = len(filled), without_codes(values, form.missing_codes)
        filled = _filled(values)
        note = unless_as_is(_coded(raw.name, codes, before - len(filled)), raw.name)
    column = Column(raw, "number", len(values) - len(filled), values=values, note=note, format=form)
    if raw.declared == "date":
        return _labels(column, "dates")
    if len(filled) == 0:
        return _aside(column, BLANK)
    if filled[0] == filled[-1] and filled.min() == filled.max():
        return _one_value(column)
    holds = None if form.exact or raw.declared else (yield from number_labels(raw.title, filled))
    return _labels(column, holds) if holds else column


def _filled(values: Floats) -> Floats:
    empty = np.isnan(values)
    return values[~empty] if empty.any() else values


def _is_meant_as_numbers(values: Floats, reader: NumberReader) -> bool:
    """Whether the words are strays among numbers, or the numbers are labels among words."""
    numbers, strays = int(np.isfinite(values).sum()), int(np.isinf(values).sum())
    # "1 Low" and "2 High" look like numbers in two units.
    if distinct_numbers(values, 2 if reader.needs_unit else 1) is not None:
        return False
    # Codes, of which some lack a letter.
    if len(reader.words) > 20 and not is_nearly_all(numbers, numbers + strays):
        return all(map(parse_either, reader.words))
    # One word may fill most of the rows, as "call us" does among prices.
    return numbers >= strays or distinct_numbers(values, 2 + 2 * len(reader.words)) is None


def _classify_text(column: Column) -> Column:
    if column.missing == column.rows:
        return _aside(column, BLANK)
    if column.levels == 1:
        return _one_value(column)
    if column.raw.title and _holds_ids(column):
        return _labels(column, "ids")
    numbers = column.values is not None  # padded with zeros
    if column.text is None:
        return _aside(column, UNCOUNTED, can_return=numbers)
    if column.format.exact and column.can_be_category:
        return column
    if 2 * column.levels > column.rows - column.missing + 1:
        return _aside(column, NAMES, can_return=numbers or column.can_be_category)
    if column.levels > USUAL_LEVELS:
        return _aside(column, MANY_LEVELS, can_return=True)
    return column


def _holds_ids(column: Column) -> bool:
    filled = column.rows - column.missing
    if column.text is None:
        return are_ids(column.raw.title, filled, filled)
    labels = column.text.labels
    few_words = len(labels) < 12 and not any(map(str.isdigit, "".join(labels)))
    kinds = few_words and max(map(len, labels)) > 2 and may_name_kinds(column.raw.title)
    return not kinds and are_ids(column.raw.title, len(labels), filled)


def _one_value(column: Column) -> Column:
    """Beside gaps it is a tick box, whose empty cell is the other answer and is not missing."""
    levels = column.as_levels()
    if levels is None or not 0 < column.missing < column.rows - 1:
        return _aside(column, NAMES if column.missing else CONSTANT)
    return replace(column, kind="category", missing=0, text=levels.with_gaps_as(EMPTY))


def _labels(column: Column, holds: Literal["ids", "dates"]) -> Column:
    can_return = column.values is not None or (column.kind != "faulty" and column.can_be_category)
    column = _aside(column, _LABELS[holds], can_return=can_return)
    return replace(column, holds=holds)


def _aside(column: Column, reason: Message, *, can_return: bool = False) -> Column:
    return replace(column, kind="aside", reason=reason, can_return=can_return)


def _text_target(row: int, name: str, cell: str) -> Message:
    return Message(
        'Column "{name}" cannot be the target: row {row} has "{cell}", and a target holds '
        "numbers, or just two different values such as yes and no. Choose another column.",
        row=row,
        name=shown(name),
        cell=shown(cell),
    )


def _coded(name: str, codes: list[float], count: int) -> Message:
    return Counted(
        "In {name}, {codes} is far from the other values, and is read as missing ({n} cell).",
        "In {name}, {codes} is far from the other values, and is read as missing ({n} cells).",
        count,
        name=in_quotes(name),
        codes=" / ".join(map(number_label, codes)),
    )


def _merged(name: str, levels: Levels) -> Message:
    return Message(
        "In {name}, spellings such as {spellings} are read as one level.",
        name=in_quotes(name),
        spellings=listing(in_quotes(shown(text)) for text in levels.merged),
    )


def _padded(name: str, code: str) -> Message:
    return Message(
        "In {name}, numbers such as {code} start with a zero, so they are read as labels.",
        name=in_quotes(name),
        code=code,
    )
