"""Read a file or pasted cells into a Table."""

from dataclasses import replace

from featrace.data.table.choices import check_word
from featrace.data.table.columns import RawColumn, Table
from featrace.data.table.delimited import open_text
from featrace.data.table.layout import Grid, read_grid
from featrace.data.table.limits import Limits, check_size
from featrace.data.table.names import unique_names
from featrace.data.table.source import Source
from featrace.data.table.table_body import make_table
from featrace.jobs import Job, portion
from featrace.messages import InputError, Message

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
    data: bytes | str,
    limits: Limits,
    *,
    source: str = "",
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    hidden_rows: str | None = None,
) -> Job[Table]:
    """Read a table, which results will call `source`.

    `decimal`, "." or ",", settles the columns whose own cells do not. `hidden_rows`, "skip" or
    "use", settles the rows that a workbook hides.
    """
    if decimal not in (None, ".", ","):
        raise InputError(Message('The decimal mark must be "." or ",".'))
    check_word("hidden_rows", hidden_rows, ("skip", "use"))
    check_size(len(data), limits)
    opened = yield from portion(_open(data, limits, sheet, encoding, hidden_rows), 0, 0)
    split = 0.4 if opened.separator else 0.9
    grid = yield from portion(read_grid(opened, limits), 0, split)
    # Programs that put commas between cells put points in numbers.
    usual = "." if opened.separator == "," else None
    table = yield from portion(make_table(_raw_columns(grid), limits, decimal, usual), split, 1)
    notes = (*opened.notes, *grid.notes, *table.notes)
    return replace(table, source=source, sheets=opened.sheets, sheet=opened.sheet, notes=notes)


def _open(
    data: bytes | str,
    limits: Limits,
    sheet: str | None,
    encoding: str | None,
    hidden_rows: str | None,
) -> Job[Source]:
    if isinstance(data, bytes):
        if data.startswith(_ZIP):
            from featrace.data.table.workbook import open_workbook

            return (yield from open_workbook(data, limits, sheet, hidden_rows))
        _refuse_other_formats(data)
    if sheet is not None:
        raise InputError(
            Message("Only a workbook has sheets, and this table is text. Choose no sheet.")
        )
    return (yield from open_text(data, limits, encoding))


def _refuse_other_formats(data: bytes) -> None:
    if data.startswith(_OLD_OFFICE):
        raise InputError(
            Message(
                "The file is an old .xls workbook, or has a password. "
                "Save it as xlsx or CSV, without a password."
            )
        )
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InputError(
                Message(
                    "The file is in {kind} format, which cannot be read. "
                    "Save the table as CSV or xlsx.",
                    kind=kind,
                )
            )


def _raw_columns(grid: Grid) -> list[RawColumn]:
    pairs = zip(grid.titles, grid.columns, strict=True)
    kept = [(title, cells) for title, cells in pairs if title or not cells.is_blank()]
    if len(kept) < 2:
        raise InputError(
            Message(
                "Only one column was found, and a race needs a target and a feature. "
                "Put commas, semicolons or tabs between the columns."
            )
        )
    titles = [title for title, _cells in kept]
    # pandas and R save their row labels too, and give that column alone no title.
    untitled = "rownames" if titles.count("") == 1 else ""
    return [
        RawColumn(name, title or untitled, cells, grid.row_numbers)
        for name, (title, cells) in zip(unique_names(titles), kept, strict=True)
    ]
