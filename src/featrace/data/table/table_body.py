"""From raw columns, of a file or a data frame, to classified columns without summary rows."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np

from featrace.data.table.cells import Cells, shown, tidy
from featrace.data.table.column_kinds import PREVIEW_ROWS, classify
from featrace.data.table.columns import Column, RawColumn, Table
from featrace.data.table.decimal_marks import ambiguity, assumption, choose_marks
from featrace.data.table.levels import number_label
from featrace.data.table.limits import Limits
from featrace.data.table.summary_rows import MOST_AT_AN_END, summary_rows
from featrace.engine.arrays import Flags, Floats, Ints
from featrace.jobs import Job, portion
from featrace.messages import Counted, Message, listing

# Rows of data hold such values too, so arithmetic alone often cannot tell.
_STATISTIC = re.compile(
    r"(?i)\W*(?:mean|average|avg|m[eé]di(?:a|an\w?)|mittelwert|moyenne|promedio"
    r"|m[ií]n(?:im\w+)?|m[aá]x(?:im\w+)?)\W*"
)


def make_table(
    raws: Sequence[RawColumn], limits: Limits, decimal: str | None, usual: str | None
) -> Job[Table]:
    """`decimal` is the mark that the user chose, and `usual` the one that the format suggests."""
    columns, notes = yield from portion(_classified(raws, decimal, usual), 0, 0.9)
    yield 0.9
    summaries = yield from portion(_summaries(columns, _labelled(raws)), 0.9, 0.92)
    row_numbers = np.array(raws[0].row_numbers, np.intp)
    if summaries:
        notes.append(_skipped(raws, summaries))
        kept = np.ones(len(row_numbers), bool)
        kept[summaries] = False
        row_numbers = row_numbers[kept]
        rows = array("i", row_numbers.astype(np.intc).tobytes())
        for place, column in enumerate(columns):
            columns[place] = yield from portion(
                _of_rows(column, raws[place], kept, rows), 0.92, 0.92
            )
    return Table(tuple(columns), row_numbers, limits, notes=tuple(notes))


def _summaries(columns: Sequence[Column], labelled: set[int]) -> Job[list[int]]:
    gaps = [_gaps(c) for c in columns if c.missing or c.partial_values is not None]
    measured = list(filter(_measures, columns))
    read = [numbers for numbers in map(_numbers, measured) if numbers is not None]
    found = yield from summary_rows(read, gaps, labelled)
    if found or not any(column.format.missing_codes for column in measured):
        return found
    # A spreadsheet's formula counts 999 as it does any number.
    given = (column.raw.content for column in measured)
    typed = [n if isinstance(cells, Cells) else cells for cells, n in zip(given, read, strict=True)]
    return (yield from summary_rows(typed, gaps, labelled))


def _labelled(raws: Sequence[RawColumn]) -> set[int]:
    """The outer rows that name a statistic, in a word that is no level of its column."""
    texts = [raw.content for raw in raws[:4] if isinstance(raw.content, Cells)]
    return {
        place
        for cells in texts
        for place, cell in cells.outermost(MOST_AT_AN_END).items()
        if _STATISTIC.fullmatch(cell) and cells.occurrences(cell) == 1
    }


def _of_rows(column: Column, given: RawColumn, kept: Flags, rows: Sequence[int]) -> Job[Column]:
    """Without the other rows, it may be of another kind."""
    yield 0
    cells = column.raw.content
    cells = (yield from cells.at(kept)) if isinstance(cells, Cells) else cells[kept]
    column = yield from classify(column.raw._replace(content=cells, row_numbers=rows))
    typed = given.content if isinstance(given.content, Cells) else ()
    return replace(column, preview=tuple(map(tidy, islice(compress(typed, kept), PREVIEW_ROWS))))


def _numbers(column: Column) -> Floats | None:
    return column.partial_values if column.values is None else column.values


def _measures(column: Column) -> bool:
    return column.kind in ("number", "faulty") and column.raw.declared != "number"


def _gaps(column: Column) -> Ints:
    """The rows that have no value, or a word where the others have a number."""
    if (numbers := _numbers(column)) is not None:
        return np.flatnonzero(~np.isfinite(numbers))
    return np.flatnonzero(column.text.codes < 0 if column.text else [])


def _skipped(raws: Sequence[RawColumn], positions: list[int]) -> Message:
    first, contents = positions[0], [raw.content for raw in raws[:8]]
    cells = [c[first] if isinstance(c, Cells) else number_label(float(c[first])) for c in contents]
    return Counted(
        'Row {rows} ("{text}") sums up other rows, and is skipped.',
        'Rows {rows} (the first is "{text}") sum up other rows, and are skipped.',
        len(positions),
        rows=listing([raws[0].row_numbers[position] for position in positions], most=8),
        text=shown(tidy(" ".join(cells)), 40),
    )


def _classified(
    raws: Sequence[RawColumn], decimal: str | None, usual: str | None
) -> Job[tuple[list[Column], list[Message]]]:
    """Each column under its decimal mark, and a note if one was assumed."""
    texts = [raw.content if isinstance(raw.content, Cells) else Cells() for raw in raws]
    marks = yield from portion(choose_marks(texts, decimal, usual), 0, 0.05)
    columns: list[Column] = []
    notes: list[Message] = []
    share = 0.95 / len(raws)
    for place, (raw, cells, mark) in enumerate(zip(raws, texts, marks, strict=True)):
        job = classify(raw._replace(decimal=mark.decimal))
        column = yield from portion(job, 0.05 + place * share, 0.05 + (place + 1) * share)
        columns.append(column)
        if column.values is not None or column.kind == "faulty":
            if mark.doubtful:
                row = _row_of(mark.doubtful, cells, raw.row_numbers)
                raise ambiguity(row, raw.name, mark.doubtful)
            if mark.assumed:
                notes.append(assumption(raw.name, mark.assumed))
    return columns, notes[:1]


def _row_of(cell: str, cells: Cells, row_numbers: Sequence[int]) -> int:
    return next(row for row, text in zip(row_numbers, cells, strict=True) if tidy(text) == cell)
