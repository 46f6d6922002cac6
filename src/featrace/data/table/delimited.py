"""Rows of cells from a text file or from pasted cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from featrace.data.table.cells import Row, shown, tidy
from featrace.data.table.limits import Limits, check_cells, check_columns
from featrace.data.table.number_formats import is_number
from featrace.data.table.questions import Question, TwoReadings, Way
from featrace.data.table.source import Source
from featrace.jobs import Job
from featrace.messages import InputError, Message

# A table is mostly digits, and has too few letters to tell one code page from another.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
_OTHER_ENCODINGS = (
    Way(Message("Cyrillic"), "encoding", "cp1251"),
    Way(Message("Central European"), "encoding", "cp1250"),
    Way(Message("Greek"), "encoding", "cp1253"),
    Way(Message("Turkish"), "encoding", "cp1254"),
    Way(Message("Western (Mac)"), "encoding", "mac_roman"),
    Way(Message("Japanese"), "encoding", "cp932"),
    Way(Message("Simplified Chinese"), "encoding", "gb18030"),
    Way(Message("Korean"), "encoding", "cp949"),
)
_ASSUMED_ENCODING = Question(
    Message(
        "The text was read as Windows-1252. If some letters look wrong, choose another encoding."
    ),
    _OTHER_ENCODINGS,
)
# A comma comes last, since it is also found inside the numbers of files that use the others.
_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 200_000
_LONGEST_LINE = 1_000_000
_DECLARATION = re.compile(r'\s*"?sep=(\S|\t)"?[,;\s]*', re.IGNORECASE)


def open_text(data: bytes | str, limits: Limits, encoding: str | None) -> Job[Source]:
    notes: tuple[Message, ...] = ()
    if isinstance(data, str):
        data, encoding = data.encode("utf-8", "replace"), "utf_8"
    elif encoding is None:
        encoding = yield from _encoding(data)
        notes = (_ASSUMED_ENCODING,) if encoding == "cp1252" else ()
    try:
        stream = io.TextIOWrapper(io.BytesIO(data), encoding)
    except (LookupError, ValueError):
        raise InputError(
            Message(
                'There is no text encoding "{name}". Use a name such as utf-8 or cp1251.',
                name=shown(encoding),
            )
        ) from None
    lines = _lines(stream)
    sample = _sample(lines)
    if sample and (declared := _DECLARATION.fullmatch(sample[0])):
        separator, sample[0] = declared[1], "\n"
    else:
        separator = _separator(sample, limits)
    _check_extent(data, separator, sample, limits)
    return Source(
        _rows(chain(sample, lines), separator),
        lambda: stream.buffer.tell() / len(data),
        separator,
        notes=notes,
    )


def _encoding(data: bytes) -> Job[str]:
    from charset_normalizer import from_bytes

    yield 0
    # With longer chunks, valid UTF-8 that is rich in signs such as − and € is taken for noise.
    match = from_bytes(
        data, steps=1, chunk_size=1, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        cause = Message(
            "The file is not xlsx, nor text in UTF-8, UTF-16 or Windows-1252. "
            "Choose its encoding, or save it as CSV (UTF-8) or xlsx."
        )
        raise TwoReadings(Question(cause, _OTHER_ENCODINGS))
    yield 0
    return match.encoding


def _lines(stream: io.TextIOBase) -> Iterator[str]:
    try:
        line = stream.readline(_LONGEST_LINE).removeprefix("\ufeff")
        while line:
            if len(line) >= _LONGEST_LINE - 1:
                raise InputError(
                    Message(
                        "A line has more than {limit:,} characters. "
                        "Save the table with one row on each line.",
                        limit=_LONGEST_LINE,
                    )
                )
            yield line
            line = stream.readline(_LONGEST_LINE)
    except UnicodeError:
        raise InputError(
            Message(
                "The file is not all in the expected text encoding, or is damaged. "
                "Save it again as CSV (UTF-8)."
            )
        ) from None


def _sample(lines: Iterator[str]) -> list[str]:
    sample: list[str] = []
    size = 0
    for line in islice(lines, _SAMPLE_LINES):
        sample.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(sample) >= 10:
            break
    return sample


def _split(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":  # any run of white space
        lines = (line.strip().replace("\t", " ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(sample: list[str], limits: Limits) -> str:
    """The first separator that gives numbers under a header; spaces, where none splits the rows."""
    text = "".join(sample)
    merits = {mark: _merit(sample, mark, limits) for mark in _SEPARATORS if mark in text}
    best = max(merits, key=merits.__getitem__, default=",")
    if not all(merits.get(best, (False,))[:2]) and all(_merit(sample, " ", limits)[:2]):
        return " "
    return best


def _merit(sample: list[str], separator: str, limits: Limits) -> tuple[bool, bool, bool]:
    """Whether most rows are split, whether they hold numbers, and whether a header is split."""
    try:
        rows = [row[: limits.columns] for row in _split(sample, separator) if "".join(row).strip()]
    except csv.Error:
        return False, False, False
    numeric = [len(row) > 1 and any(is_number(tidy(cell)) for cell in row) for row in rows]
    start = numeric.index(True) if any(numeric) else 0
    splits = 2 * sum(len(row) > 1 for row in rows[start:]) > len(rows) - start
    return splits, any(numeric), any(len(row) > 1 for row in rows[:start][-1:])


def _check_extent(data: bytes, separator: str, sample: list[str], limits: Limits) -> None:
    """Refuse by counting separators, which takes far less time than reading cells."""
    if len(data) <= limits.all_cells:
        return
    try:
        width = max(map(len, _split(sample, separator)), default=0)
    except csv.Error:
        return  # reading will say where
    check_columns(width, limits)
    lines = data.count(b"\n") or data.count(b"\r")
    lines -= _SAMPLE_LINES  # titles and notes are not cells of the table
    if lines * width > limits.all_cells:
        check_cells(data.count(separator.encode()) + lines, limits)


def _rows(lines: Iterator[str], separator: str) -> Iterator[Row | None]:
    record: list[str] = []  # the lines of the row that is being read

    def recorded() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    number = 1
    try:
        for cells in _split(recorded(), separator):
            # A stray quote swallows the rows below it, so a row of several lines must be exact.
            if len(record) > 1:
                list(_split(record, separator, strict=True))
            record.clear()
            yield (number, cells) if any(map(tidy, cells)) else None
            number += 1
    except csv.Error:
        raise InputError(
            Message(
                'Row {row}: a quotation mark (") is not closed, or a cell is too long. '
                "Correct the cell.",
                row=number,
            )
        ) from None
