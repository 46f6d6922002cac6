"""Read a file or pasted cells into a Table."""

from collections.abc import Sequence

from featrace.data.table.cells import Cells, Sentence, shown, tidy
from featrace.data.table.columns import Column, Table
from featrace.data.table.delimited import open_text
from featrace.data.table.kinds import judge_cells
from featrace.data.table.layout import Grid, read_grid, skipped
from featrace.data.table.limits import Limits, check_size
from featrace.data.table.marks import ambiguity, ambiguous_cell, own_mark
from featrace.data.table.names import unique_names
from featrace.data.table.source import Source
from featrace.data.table.totals import ends_in_sums, subtotal_warnings
from featrace.jobs import Job, portion
from featrace.words import InputError, _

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
    """Judge each column in its own decimal mark, or else the user's, or else the table's."""
    titles, texts = _without_blank_columns(grid)
    marks = []
    for cells in texts:
        marks.append(own_mark(cells))
        if len(cells.blocks) > 1:
            yield 0.0
    proven = set(filter(None, marks))
    shared = decimal or (next(iter(proven)) if len(proven) == 1 else None)
    columns, remarks = [], []
    for place, (name, cells) in enumerate(zip(unique_names(titles), texts, strict=True)):
        mark = marks[place] or shared
        job = judge_cells(name, titles[place], cells, mark or ".", grid.row_numbers)
        column = yield from portion(job, place / len(texts), (place + 1) / len(texts))
        columns.append(column)
        is_numeric = column.values is not None or column.kind == "faulty"
        if mark is None and is_numeric and (cell := ambiguous_cell(cells)):
            if proven or usual is None:
                raise ambiguity(_row_of(cell, cells, grid.row_numbers), name, cell)
            if "," in cell:
                remarks.append(_read_as_thousands(name, cell))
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


def _read_as_thousands(name: str, cell: str) -> Sentence:
    return lambda: _(
        'In column "{name}", the comma in "{cell}" is read as a thousands mark. '
        "If it sets off decimals, choose the comma as the decimal mark.",
        name=shown(name),
        cell=shown(cell),
    )
