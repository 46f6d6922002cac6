"""Cells as text: how they are tidied, quoted in a message, and stored by the million."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice
from typing import TypeAlias

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.jobs import Job
from featrace.plain_text import printable, shortened

# A row's number, as a spreadsheet shows it, and its cells.
Row: TypeAlias = tuple[int, list[str]]

CELLS_PER_STEP = 16_000  # a few milliseconds of work
_FIRST_CELLS = 64
# Starts a cell that its source held as a number, so that no decimal mark applies to it.
# It is white space, which float() and tidy() pass over.
STORED_NUMBER = "\v"

_MISSING = frozenset({"", "?", "na", "n/a", "n.a.", "nan", "-nan", "null", "<na>"})
# In every language a spreadsheet's errors look like #DIV/0!, #NAME? or #N/A, or are one of a few.
_ERROR = re.compile(r"#[^\s#]+[!?]|#\w{1,2}/\w|#(?:n[av]|yok|getting_data|#+)|err:\d{3}")
# Among words these can be levels: a garage of "None", a grade of "-". Stata writes .a to .z.
_NO_NUMBER = frozenset({"none", "-", "--", "–", "—", ".", "..", "...", "…"}).union(
    "." + letter for letter in "abcdefghijklmnopqrstuvwxyz"
)
_DIGIT = re.compile(r"\d")
_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f\u202a\u202c\u2060\x1a"))


def tidy(cell: str) -> str:
    """A cell without the differences that a person cannot see."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    return " ".join(cell.split())


def is_missing(text: str) -> bool:
    """Whether a tidy cell says that it has no value."""
    text = text.lower()
    return text in _MISSING or (text.startswith(("#", "err:")) and bool(_ERROR.fullmatch(text)))


def is_missing_number(text: str) -> bool:
    return text.lower() in _NO_NUMBER or is_missing(text)


def is_plain_number(text: str) -> bool:
    """The usual cell, such as -12.5, which needs no closer look."""
    return text.removeprefix("-").replace(".", "", 1).isdecimal()


def is_nearly_all(count: int, total: int) -> bool:
    """A column is what four fifths of its cells are, and the rest are exceptions."""
    return 5 * count >= 4 * total


def each_cell(block: str, read: Callable[[str], float]) -> Floats:
    """A number for each line. A cell that repeats is read only once."""
    cells = block.split("\n")
    value_of = {cell: read(cell) for cell in dict.fromkeys(cells)}
    return np.fromiter(map(value_of.__getitem__, cells), np.float64, len(cells))


def shown(text: str, longest: int = 60) -> str:
    """Text that fits in a message, with control characters spelled out."""
    return printable(shortened(text, longest))


def as_cell(value: object) -> str:
    """A value from a workbook or a data frame, as the text of a cell."""
    if value is None:
        return ""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):
        return STORED_NUMBER + float.__repr__(value).removesuffix(".0") if value == value else ""
    text = str(value)
    return "" if text in ("NaT", "<NA>") else text


class Cells:
    """One column's cells, joined into blocks of lines: a string for each would take 50 bytes."""

    def __init__(self) -> None:
        self.count = 0
        self._blocks: list[str] = []
        self._open: list[str] = []  # the pieces of the last block
        self._open_count = 0

    def extend(self, cells: Sequence[str]) -> None:
        piece = "\n".join(cells)
        if piece.count("\n") >= len(cells):
            piece = "\n".join(cell.replace("\n", " ") for cell in cells)
        self._open.append(piece)
        self._open_count += len(cells)
        self.count += len(cells)
        if self._open_count >= CELLS_PER_STEP:
            self._close()

    def _close(self) -> None:
        if self._open:
            self._blocks.append("\n".join(self._open))
            self._open, self._open_count = [], 0

    @property
    def blocks(self) -> list[str]:
        self._close()
        return self._blocks

    def read(self, read_block: Callable[[str], Floats]) -> Job[Floats]:
        values, done = np.empty(self.count), 0
        for block in self.blocks:
            part = read_block(block)
            values[done : done + len(part)] = part
            done += len(part)
            yield done / self.count
        return values

    def numbered(self, key: Callable[[str], str] = str) -> Job[tuple[Floats, list[str]]]:
        """(row,) each cell's place among the different keys, or NaN if it is empty; those keys."""
        places: dict[str, int] = {}

        def place(cell: str) -> float:
            text = tidy(cell)
            return np.nan if is_missing(text) else places.setdefault(key(text), len(places))

        numbers = yield from self.read(lambda block: each_cell(block, place))
        return numbers, list(places)

    def at(self, kept: Flags) -> Job["Cells"]:
        cells, done = Cells(), 0
        for block in self.blocks:
            lines = block.split("\n")
            if wanted := list(compress(lines, kept[done : done + len(lines)].tolist())):
                cells.extend(wanted)
            done += len(lines)
            yield 0
        return cells

    def without(self, words: frozenset[str]) -> Job["Cells"]:
        """These cells, but blank where they hold one of the words."""
        if not words:
            return self
        folded = {tidy(word).casefold() for word in words}
        cells = Cells()
        for block in self.blocks:
            lines = block.split("\n")
            blank = {line for line in set(lines) if tidy(line).casefold() in folded}
            cells.extend(["" if line in blank else line for line in lines])
            yield 0
        return cells

    def __iter__(self) -> Iterator[str]:
        for block in self.blocks:
            # Most callers want only a few cells, so the rest of a block is split when reached.
            lines = block.split("\n", _FIRST_CELLS)
            yield from lines[:-1]
            yield from lines[-1].split("\n")

    def __getitem__(self, position: int) -> str:
        for block in self.blocks:
            size = block.count("\n") + 1
            if position < size:
                return tidy(block.split("\n", position + 1)[position])
            position -= size
        raise IndexError(position)

    def first(self, count: int) -> tuple[str, ...]:
        return tuple(map(tidy, islice(self, count)))

    def sample(self, count: int = 40) -> list[str]:
        """The first cells that hold something."""
        filled = (cell for cell in map(tidy, filter(None, self)) if not is_missing(cell))
        return list(islice(filled, count))

    def outermost(self, count: int) -> dict[int, str]:
        """The first and the last cells as they were typed, by their positions."""
        last = "\n".join(self.blocks[-2:]).rsplit("\n", count)[-count:]
        ends = dict(enumerate(last, self.count - len(last)))
        return dict(enumerate(islice(self, count))) | ends

    def occurrences(self, cell: str) -> int:
        return sum(block.split("\n").count(cell) for block in self.blocks if cell in block)

    def has_digit(self) -> bool:
        return any(map(_DIGIT.search, self.blocks))

    def is_blank(self) -> bool:
        return not any(block.strip() for block in self.blocks)
