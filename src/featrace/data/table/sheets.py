"""The parts of an xlsx workbook, opened so that no step is long.

openpyxl's `load_workbook` cannot pause, and reads a whole sheet to learn its size where that is
not written down. So its steps are taken one at a time here.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, NamedTuple, TypeVar

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from featrace.data.table.limits import MEGABYTE, Limits
from featrace.jobs import Job
from featrace.messages import InputError, Message

T = TypeVar("T")

_LAST_ROW = 1_048_576  # of the format
_HIGHEST_PACKING = 100  # real sheets pack by a factor of 5 to 30
_STRICT = b"http://purl.oclc.org/ooxml/spreadsheetml/main"
_TAG = f"{{{SHEET_MAIN_NS}}}"
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_HIDDEN = re.compile(rb"""hidden=["'](?:1|true)["'][^<>/]*>\s*<(?:\w+:)?c\b""")


class Survey(NamedTuple):
    """What a sheet says about its rows only after them, or among them."""

    merged: list[tuple[int, int, int]]  # a column from 0, and the first and last row
    hidden: int  # rows
    values: int


class SheetRow(NamedTuple):
    number: int
    values: dict[int, object]  # by column, from 0
    hidden: bool
    share: float  # of the sheet that has been read


class Workbook:
    def __init__(self, data: bytes, limits: Limits) -> None:
        with _damage_reported():
            _check_archive(data, limits)
            self._reader = reader = ExcelReader(io.BytesIO(data), True, keep_links=False)
            reader.read_manifest()
            reader.read_workbook()
            apply_stylesheet(reader.archive, reader.wb)
            sheets = [
                (sheet, part.target)
                for sheet, part in reader.parser.find_sheets()
                if part.target in reader.valid_files and "chartsheet" not in part.Type
            ]
            self._parts = {sheet.name: part for sheet, part in sheets}
            self.titles: list[str] = list(self._parts)
            visible = [sheet.name for sheet, _part in sheets if sheet.state == "visible"]
            self.visible: list[str] = visible or [self.titles[0]]
        self._strings: list[str] = []

    def read_strings(self) -> Job[None]:
        """Text that the sheets share, and point to."""
        if part := self._reader.package.find(SHARED_STRINGS):
            for _text in _guarded(self._each_string(part.PartName[1:]), 1000):
                yield 0

    def _each_string(self, part: str) -> Iterator[None]:
        for _event, node in iterparse(self._open(part)):
            if node.tag == f"{_TAG}si":
                runs = (run.findtext(f"{_TAG}t") or "" for run in node.findall(f"{_TAG}r"))
                self._strings.append(node.findtext(f"{_TAG}t") or "".join(runs))
                node.clear()
                yield

    def survey(self, title: str) -> Job[Survey]:
        """Search the sheet's text, which takes a small part of the time that reading it does."""
        merged, hidden, values = [], 0, 0
        for (chunk,) in _guarded(self._chunks(self._parts[title]), 1):
            with _damage_reported():
                for cells in _MERGED.findall(chunk):
                    column, first, _right, last = range_boundaries(cells.decode())
                    merged.append((column - 1, first, last))
            hidden += len(_HIDDEN.findall(chunk))
            values += chunk.count(b"</v>") + chunk.count(b"</is>")
            yield 0
        return Survey(merged, hidden, values)

    def _chunks(self, part: str) -> Iterator[bytes]:
        stream, rest = self._open(part), b""
        while chunk := stream.read(MEGABYTE):
            chunk = rest + chunk
            end = chunk.rfind(b"<row") if b"<row" in chunk[1:] else chunk.rfind(b"<")
            chunk, rest = chunk[:end], chunk[end:][-MEGABYTE:]
            yield chunk
        yield rest

    def rows(self, title: str) -> Iterator[SheetRow]:
        for batch in _guarded(self._each_row(self._parts[title]), 10):
            yield from batch

    def _each_row(self, part: str) -> Iterator[SheetRow]:
        book, stream = self._reader.wb, self._open(part)
        size = self._reader.archive.getinfo(part).file_size
        formats = book._date_formats, book._timedelta_formats
        parser = WorkSheetParser(stream, self._strings, True, book.epoch, *formats)
        last = 0
        for number, cells in parser.parse():
            if not last < number <= _LAST_ROW:
                raise ValueError("a row out of its place")
            last = number
            values = {c["column"] - 1: c["value"] for c in cells if c["value"] is not None}
            hidden = parser.row_dimensions.pop(str(number), {}).get("hidden") in ("1", "true")
            yield SheetRow(number, values, hidden, stream.tell() / size)

    def _open(self, part: str) -> IO[bytes]:
        stream: IO[bytes] = self._reader.archive.open(part)
        return stream


def _guarded(items: Iterator[T], size: int) -> Iterator[list[T]]:
    """A batch at a time, so that warnings are silenced only while openpyxl runs."""
    while True:
        with _damage_reported():
            batch = list(islice(items, size))
        if not batch:
            return
        yield batch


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


def _check_archive(data: bytes, limits: Limits) -> None:
    """Sizes come from the directory: zipfile never unpacks more than that says."""
    archive = zipfile.ZipFile(io.BytesIO(data))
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
    book = next((part for part in parts if part.filename.endswith("workbook.xml")), None)
    if book is None:
        raise InputError(
            Message(
                "The file is a zip archive or a document such as ods or numbers, not an xlsx "
                "workbook. Unpack it, or save the table as xlsx or CSV."
            )
        )
    if _STRICT in archive.open(book).read(4000):
        raise InputError(
            Message(
                "The workbook is in Strict Open XML format, which cannot be read. "
                "Save it as an ordinary Excel workbook (xlsx), or as CSV."
            )
        )
