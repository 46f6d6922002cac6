"""Read a file or pasted cells into a Table."""

from collections.abc import Sequence

from featrace.data.table.cells import Cells, Sentence, tidy
from featrace.data.table.columns import Column, Table
from featrace.data.table.delimited import open_text
from featrace.data.table.kinds import judge_cells
from featrace.data.table.layout import Grid, read_grid, skipped
from featrace.data.table.limits import Limits, check_size
from featrace.data.table.marks import ambiguity, assumption, choose_marks
from featrace.data.table.names import unique_names
from featrace.data.table.source import Source
from featrace.data.table.totals import ends_in_sums, subtotal_warnings
from featrace.jobs import Job, portion
from featrace.messages import InputError, _

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OTHER_FORMATS = {
    b"%PDF-": "PDF",
    b"\x1f\x8b": "gzip",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"PAR1\x15": "Parquet",
    b"SQLite format 3": "SQLite",
    b"{\\rtf": "RTF",
    b"<?xml": "XML",
    b"<!DOCTYPE": "HTML",
    b"<!doctype": "HTML",
    b"<html": "HTML",
    b"<table": "HTML",
    b'{"': "JSON",
    b"[{": "JSON",
    b"{\n": "JSON",
    b"[\n": "JSON",
}


def read_table(
    data: bytes | str, limits: Limits, *, decimal: str | None = None, sheet: str | None = None
) -> Job[Table]:
    """Read a table. `decimal`, "." or ",", settles the columns whose own cells do not."""
    if decimal not in (None, ".", ","):
        raise InputError(_('The decimal mark must be "." or ",".'))
    check_size(len(data), limits)
    source = _open(data, limits, sheet)
    split = 0.4 if source.separator else 0.9
    grid = yield from portion(read_grid(source, limits), 0, split)
    # Programs that put commas between cells put points in numbers.
    usual = "." if source.separator == "," else None
    columns, remarks = yield from portion(_judge(grid, decimal, usual), split, 0.99)
    if ends_in_sums(columns):
        last = [cells[cells.count - 1] for cells in grid.columns]
        grid.remarks.append(skipped([(grid.row_numbers.pop(), last)]))
        for cells in grid.columns:
            cells.drop_last()
        columns, remarks = yield from portion(_judge(grid, decimal, usual), 0.99, 1)
    remarks += subtotal_warnings(columns, grid.row_numbers)
    return Table(
        tuple(columns),
        len(grid.row_numbers),
        limits,
        source.sheets,
        source.sheet,
        (*source.remarks, *grid.remarks, *remarks),
    )


def _open(data: bytes | str, limits: Limits, sheet: str | None) -> Source:
    if isinstance(data, bytes):
        if data.startswith(_ZIP):
            from featrace.data.table.workbook import open_workbook  # openpyxl is slow to import

            return open_workbook(data, limits, sheet)
        _refuse_other_formats(data)
    if sheet is not None:
        raise InputError(_("Only a workbook has sheets, and this table is text. Choose no sheet."))
    return open_text(data, limits)


def _refuse_other_formats(data: bytes) -> None:
    if data.startswith(_OLD_OFFICE):
        raise InputError(
            _(
                "The file is an old .xls workbook, or has a password. "
                "Save it as xlsx or CSV, without a password."
            )
        )
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InputError(
                _(
                    "The file is in {kind} format, which cannot be read. "
                    "Save the table as CSV or xlsx.",
                    kind=kind,
                )
            )


def _judge(
    grid: Grid, decimal: str | None, usual: str | None
) -> Job[tuple[list[Column], list[Sentence]]]:
    titles, texts = _without_blank_columns(grid)
    marks = yield from portion(choose_marks(texts, decimal, usual), 0, 0.05)
    columns, remarks = [], []
    share = 0.95 / len(texts)
    for place, name in enumerate(unique_names(titles)):
        cells, mark = texts[place], marks[place]
        # pandas and R save their row labels too, and give that column alone no title.
        title = titles[place] or ("rownames" if titles.count("") == 1 else "")
        job = judge_cells(name, title, cells, mark.decimal, grid.row_numbers)
        column = yield from portion(job, 0.05 + place * share, 0.05 + (place + 1) * share)
        columns.append(column)
        if column.values is not None or column.kind == "faulty":
            if mark.doubtful:
                row = _row_of(mark.doubtful, cells, grid.row_numbers)
                raise ambiguity(row, name, mark.doubtful)
            if mark.assumed:
                remarks.append(assumption(name, mark.assumed))
    return columns, remarks[:1]


def _without_blank_columns(grid: Grid) -> tuple[list[str], list[Cells]]:
    pairs = zip(grid.titles, grid.columns, strict=True)
    kept = [(title, cells) for title, cells in pairs if title or not cells.is_blank()]
    if len(kept) < 2:
        raise InputError(
            _(
                "Only one column was found, and a race needs a target and a feature. "
                "Put commas, semicolons or tabs between the columns."
            )
        )
    return [title for title, _cells in kept], [cells for _title, cells in kept]


def _row_of(cell: str, cells: Cells, row_numbers: Sequence[int]) -> int:
    return next(row for row, text in zip(row_numbers, cells, strict=True) if tidy(text) == cell)
