"""From the rows of a source to the columns of its table."""

import re
from array import array
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from featrace.data.table.cells import CELLS_PER_STEP, Cells, Row, shown, tidy
from featrace.data.table.header import (
    FOOT_ROWS,
    HEAD_ROWS,
    Head,
    find_head,
    footnotes_start,
)
from featrace.data.table.limits import Limits, check_cells, check_columns
from featrace.data.table.source import Source
from featrace.jobs import Job
from featrace.messages import N_, Counted, InputError, Message

_NO_ROWS = N_("The table has a header but no rows of data. Add rows below it.")
_WORKBOOK_SLOWDOWN = 16  # openpyxl against csv, for each cell

NO_HEADER = N_("The table has no row of names, so the columns are named by their places.")
ROW_NAMES = N_("The header is one name short, so the first column is read as row names.")
SHORT_ROW = N_("Row {row} has fewer cells than the header. Such rows are read as ending in blanks.")
REPEATED_HEADER = N_("Row {row} repeats the header. Such rows are skipped.")
BESIDE_TABLE = N_("Row {row} has a cell to the right of the table. Such cells are skipped.")


class Grid(NamedTuple):
    titles: list[str]
    columns: list[Cells]
    row_numbers: "array[int]"
    notes: list[Message]


def read_grid(source: Source, limits: Limits) -> Job[Grid]:
    first = yield from _first_rows(source, limits)
    head = find_head(first)
    body = first[head.start :]
    if not body:
        raise InputError(Message(_NO_ROWS))
    filler = _Filler(source, head, body)
    filler.note_skipped(
        [row for row in first[: head.start] if row not in (head.header, head.upper)]
    )
    step = max(1, CELLS_PER_STEP // filler.width // (1 if source.separator else _WORKBOOK_SLOWDOWN))
    rest = chain(body, source.rows)
    held: list[Row] = []  # the last rows wait, since they may be footnotes
    while batch := list(islice(rest, step)):
        held += filter(None, batch)
        filler.add(held[:-FOOT_ROWS])
        del held[:-FOOT_ROWS]
        check_cells(len(filler.grid.row_numbers) * filler.width, limits)
        yield min(1.0, source.progress())
    end = footnotes_start(held, head, filler.width)
    filler.add(held[:end])
    filler.note_skipped(held[end:])
    check_cells(len(filler.grid.row_numbers) * filler.width, limits)
    if not filler.grid.row_numbers:
        raise InputError(Message(_NO_ROWS))
    return filler.finished()


def _first_rows(source: Source, limits: Limits) -> Job[list[Row]]:
    rows = []
    for count, row in enumerate(source.rows, 1):
        if row:
            check_columns(len(row[1]), limits)
            rows.append(row)
        if len(rows) == HEAD_ROWS:
            break
        if count % HEAD_ROWS == 0:
            yield 0
    if not rows:
        raise InputError(Message("The table is empty. It needs a row of names, then rows of data."))
    return rows


class _Filler:
    """Fills columns with rows of one width, and keeps note of what did not fit."""

    def __init__(self, source: Source, head: Head, body: list[Row]) -> None:
        self.separator = source.separator
        self.header = head.header[1] if head.header else None
        self.oddities: dict[str, int] = {}  # a note, and the first row that it is about
        titles = head.titles
        lengths = sorted(len(cells) for _number, cells in body)
        if not titles:
            self.oddities[NO_HEADER] = 0
        elif self._has_row_names(titles, body):
            self.oddities[ROW_NAMES] = 0
            titles = ["", *titles]
        if self.separator:
            self.width = len(titles) or lengths[len(lengths) // 2]
        else:
            self.width = max(len(titles), lengths[-1])
        self.named = len("".join("x" if title else " " for title in titles).rstrip())
        titles = titles + [""] * (self.width - len(titles))
        self.grid = Grid(titles, [Cells() for _title in titles], array("i"), [])

    def _has_row_names(self, titles: list[str], body: list[Row]) -> bool:
        """R's write.table gives them no title."""
        return (
            bool(self.separator)
            and all(len(cells) == len(titles) + 1 for _number, cells in body)
            and any(cells[-1].strip() for _number, cells in body)
            and len({cells[0] for _number, cells in body}) == len(body)
            and not (self.separator == "," and _may_split_numbers([cells for _n, cells in body]))
        )

    def add(self, rows: list[Row]) -> None:
        if fitted := list(self._fitted(rows)):
            numbers, records = zip(*fitted, strict=True)
            self.grid.row_numbers.extend(numbers)
            for column, cells in zip(self.grid.columns, zip(*records, strict=True), strict=True):
                column.extend(cells)

    def _fitted(self, rows: list[Row]) -> Iterator[Row]:
        for row in rows:
            if row[1] == self.header:
                self.oddities.setdefault(REPEATED_HEADER, row[0])
            else:
                yield row if len(row[1]) == self.width else self._resized(*row)

    def _resized(self, number: int, cells: list[str]) -> Row:
        if any(map(tidy, cells[self.width :])):
            if self.separator:
                raise self._too_long(number, cells)
            self.oddities.setdefault(BESIDE_TABLE, number)
        elif self.separator and len(cells) < self.named:
            self.oddities.setdefault(SHORT_ROW, number)
        return number, cells[: self.width] + [""] * (self.width - len(cells))

    def _too_long(self, number: int, cells: list[str]) -> InputError:
        return InputError(
            Message(
                "Row {row} has {count} cells, but the table has {width} columns. Put quotation "
                'marks around any cell that holds the separator "{separator}", such as a number '
                "with a comma, or add the missing name to the header.",
                row=number,
                count=len(cells),
                width=self.width,
                separator=shown(self.separator),
            )
        )

    def note_skipped(self, rows: list[Row]) -> None:
        if rows:
            self.grid.notes.append(skipped(rows))

    def finished(self) -> Grid:
        self.grid.notes.extend(Message(note, row=row) for note, row in self.oddities.items())
        return self.grid


def _may_split_numbers(rows: list[list[str]]) -> bool:
    """Whether a comma in every row may be that of a number, as in 1,250 or 2,5."""
    has_points = any(re.fullmatch(r"-?\d*\.\d+", cell) for cells in rows for cell in cells)
    number = re.compile(r"\D?\d{1,3},\d{3}(?:\.\d+)?" if has_points else r"\D?\d+,\d+")
    pairs = zip(*(map(",".join, pairwise(cells)) for cells in rows), strict=True)
    return any(all(map(number.fullmatch, column)) for column in pairs)


def skipped(rows: list[Row]) -> Message:
    first, text = rows[0][0], shown(tidy(" ".join(rows[0][1])), 40)
    count = len(rows)
    return Counted(
        'Row {row} ("{text}") is not data, and is skipped.',
        '{n} rows, starting with row {row} ("{text}"), are not data, and are skipped.',
        count,
        row=first,
        text=text,
    )
