"""Rows of cells from an xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import openpyxl

from featrace.data.table.cells import Row, as_cell, shown, tidy
from featrace.data.table.limits import MEGABYTE, Limits, check_cells, check_columns
from featrace.data.table.names import quoted_list
from featrace.data.table.number_formats import is_number
from featrace.data.table.source import Source
from featrace.messages import InputError, Message

_LAST_ROW = 1_048_576  # of the format
_HIGHEST_PACKING = 100  # real sheets pack by a factor of 5 to 30
_BYTES_PER_CELL = 15  # the least that a filled cell takes: <c><v>1</v></c>
_ROWS_COMPARED = 30


def open_workbook(data: bytes, limits: Limits, name: str | None) -> Source:
    with _damage_reported():
        unpacked = _check_archive(data, limits)
        book = openpyxl.load_workbook(
            io.BytesIO(data), read_only=True, data_only=True, keep_links=False
        )
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        claims = {t: (s.max_row or 0, s.max_column or 0) for t, s in sheets.items()}
        for sheet in sheets.values():
            sheet.reset_dimensions()  # some programs write false ones, which would cut rows off
        title = _likeliest(sheets, limits) if name is None else _named(name, list(sheets))
    height, width = claims[title]
    if height * width * _BYTES_PER_CELL <= unpacked:  # the claim is credible
        check_cells((height - _ROWS_COMPARED) * width, limits)
    reached = 0

    def rows() -> Iterator[Row]:
        nonlocal reached
        for row in _rows(sheets[title], limits):
            reached = row[0]
            yield row

    return Source(
        rows(),
        lambda: reached / (height if height >= reached else reached + 10_000),
        sheets=tuple(sheets),
        sheet=title,
        notes=_sheet_remarks(title) if name is None and len(sheets) > 1 else (),
    )


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            yield
    except (InputError, MemoryError, ImportError):
        raise
    except Exception as error:  # openpyxl meets damage with almost every kind of exception
        raise InputError(
            Message(
                "The workbook is damaged. "
                "Open it in a spreadsheet and save it again as xlsx or CSV."
            )
        ) from error


def _check_archive(data: bytes, limits: Limits) -> int:
    """The unpacked size, from the directory: zipfile never unpacks more than that says."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    unpacked = sum(part.file_size for part in parts)
    swollen = sum(p.file_size for p in parts if p.file_size > _HIGHEST_PACKING * p.compress_size)
    allowed = min(limits.unpacked_bytes, _HIGHEST_PACKING * len(data) + 10 * MEGABYTE)
    if unpacked > allowed or swollen > 10 * MEGABYTE:
        raise InputError(
            Message(
                "The workbook unpacks to {size:,} MB, which is too large. "
                "Save the sheet as CSV, or with fewer rows.",
                size=unpacked // MEGABYTE,
            )
        )
    if not any(part.filename.endswith("workbook.xml") for part in parts):
        raise InputError(
            Message(
                "The file is a zip archive or a document such as ods or numbers, not an xlsx "
                "workbook. Unpack it, or save the table as xlsx or CSV."
            )
        )
    return unpacked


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


def _likeliest(sheets: dict[str, Any], limits: Limits) -> str:
    """The first visible sheet that looks like data, and not like a cover or notes."""
    titles = [t for t, sheet in sheets.items() if sheet.sheet_state == "visible"] or list(sheets)
    if len(titles) == 1:
        return titles[0]
    counts = [_numeric_rows(sheets[title], limits) for title in titles]
    return next(t for t, count in zip(titles, counts, strict=True) if 3 * count >= max(counts))


def _numeric_rows(sheet: Any, limits: Limits) -> int:
    try:
        rows = list(islice(_rows(sheet, limits), _ROWS_COMPARED))
    except InputError:
        return 0  # a fault in one sheet does not stand in the way of the others
    filled = ([tidy(cell) for cell in cells if cell] for _number, cells in rows)
    return sum(len(cells) > 1 and any(map(is_number, cells)) for cells in filled)


def _sheet_remarks(title: str) -> tuple[Message, ...]:
    return (Message('Of several sheets, "{name}" was read.', name=shown(title)),)


def _rows(sheet: Any, limits: Limits) -> Iterator[Row]:
    numbered = enumerate(sheet.iter_rows(values_only=True), 1)
    visited = 0
    while True:
        # A batch at a time, so that warnings are silenced only while openpyxl runs.
        with _damage_reported():
            batch = list(islice(numbered, 50))
            if batch and batch[-1][0] > _LAST_ROW:
                raise ValueError("a row past the end of the sheet")
        if not batch:
            return
        for number, values in batch:
            visited += len(values)
            if values.count(None) < len(values):
                cells = _cells(values, limits)
                if any(map(tidy, cells)):
                    yield number, cells
        check_cells(visited - _ROWS_COMPARED * limits.columns, limits)


def _cells(values: tuple[object, ...], limits: Limits) -> list[str]:
    beyond = values[limits.columns :]
    if beyond.count(None) < len(beyond):
        check_columns(len(values), limits)
    cells = list(map(as_cell, values[: limits.columns]))
    while cells and not cells[-1]:
        cells.pop()
    return cells
