"""Rows of cells from an xlsx workbook, as a spreadsheet shows them."""

from collections.abc import Iterator
from itertools import islice

from openpyxl.utils.escape import unescape

from featrace.data.table.cells import Row, as_cell, shown, tidy
from featrace.data.table.limits import Limits, check_cells, check_columns
from featrace.data.table.names import quoted_list
from featrace.data.table.number_formats import is_number
from featrace.data.table.questions import Question, TwoReadings, Way
from featrace.data.table.sheets import SheetRow, Survey, Workbook
from featrace.data.table.source import Source
from featrace.jobs import Job
from featrace.messages import Counted, InputError, Joined, Message

_ROWS_COMPARED = 30
_SKIP_HIDDEN = Way(Message("Use only the visible rows"), "hidden_rows", "skip")
_USE_HIDDEN = Way(Message("Use all the rows"), "hidden_rows", "use")


def open_workbook(
    data: bytes, limits: Limits, name: str | None, hidden_rows: str | None
) -> Job[Source]:
    yield 0
    book = Workbook(data, limits)
    yield from book.read_strings()
    title = (yield from _likeliest(book, limits)) if name is None else _named(name, book.titles)
    survey = yield from book.survey(title)
    check_cells(survey.values - _ROWS_COMPARED * limits.columns, limits)
    notes: list[Message] = []
    if name is None and len(book.titles) > 1:
        notes.append(Message('Of several sheets, "{name}" was read.', name=shown(title)))
    share = 0.0

    def rows() -> Iterator[Row | None]:
        nonlocal share
        noted = False
        for row in _unmerged(book.rows(title), survey):
            share, cells = row.share, _cells(row, limits)
            if row.hidden and not noted and _holds_data(cells):
                notes.append(_about_hidden(survey.hidden, row.number, hidden_rows))
                noted = True
            wanted = not (row.hidden and hidden_rows == "skip") and any(map(tidy, cells))
            yield (row.number, cells) if wanted else None

    return Source(rows(), lambda: share, sheets=tuple(book.titles), sheet=title, notes=notes)


def _about_hidden(count: int, first: int, hidden_rows: str | None) -> Question:
    cause = Counted(
        "Row {row} of the sheet is hidden, perhaps by a filter.",
        "{n} rows of the sheet, such as row {row}, are hidden, perhaps by a filter.",
        max(count, 1),
        row=first,
    )
    if hidden_rows == "skip":
        return Question(Joined([cause, Message("Only the visible rows are used.")]), [_USE_HIDDEN])
    if hidden_rows == "use":
        return Question(Joined([cause, Message("All the rows are used.")]), [_SKIP_HIDDEN])
    question = Joined([cause, Message("Choose which rows to use.")])
    raise TwoReadings(Question(question, [_SKIP_HIDDEN, _USE_HIDDEN]))


def _unmerged(rows: Iterator[SheetRow], survey: Survey) -> Iterator[SheetRow]:
    """A merged cell holds for each of its rows, though only the first stores it."""
    waiting = sorted(survey.merged, key=lambda cells: -cells[1])
    running: dict[int, tuple[int, object]] = {}  # column: the last row, and the value
    for row in rows:
        while waiting and waiting[-1][1] <= row.number:
            column, first, last = waiting.pop()
            if first == row.number and column in row.values:
                running[column] = last, row.values[column]
        running = {column: cell for column, cell in running.items() if cell[0] >= row.number}
        if row.values:
            row.values.update((column, value) for column, (_last, value) in running.items())
        yield row


def _named(name: str, titles: list[str]) -> str:
    if name not in titles:
        raise InputError(
            Message(
                'There is no sheet "{name}". The sheets are: {names}.',
                name=shown(name),
                names=quoted_list(titles),
            )
        )
    return name


def _likeliest(book: Workbook, limits: Limits) -> Job[str]:
    """The first visible sheet that looks like data, and not like a cover or notes."""
    counts = dict.fromkeys(book.visible, 0)
    for title in book.visible if len(book.visible) > 1 else ():
        try:
            filled = (row for row in islice(book.rows(title), 200) if row.values)
            rows = islice(filled, _ROWS_COMPARED)
            counts[title] = sum(_holds_data(_cells(row, limits)) for row in rows)
        except InputError:
            pass  # a fault in one sheet does not stand in the way of the others
        yield 0
    return next(title for title, count in counts.items() if 3 * count >= max(counts.values()))


def _holds_data(cells: list[str]) -> bool:
    filled = [tidy(cell) for cell in cells if cell]
    return len(filled) > 1 and any(map(is_number, filled))


def _cells(row: SheetRow, limits: Limits) -> list[str]:
    width = max(row.values, default=-1) + 1
    check_columns(width, limits)
    cells = [""] * width
    for column, value in row.values.items():
        # A line break inside a cell is stored as _x000D_.
        cells[column] = as_cell(unescape(value) if isinstance(value, str) else value)
    while cells and not cells[-1]:
        cells.pop()
    return cells
