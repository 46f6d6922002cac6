"""Which of the point and the comma is a column's decimal mark."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from featrace.data.table.cells import (
    STORED_NUMBER,
    Cells,
    is_nearly_all,
    is_plain_number,
    shown,
    tidy,
)
from featrace.data.table.number_formats import parse_either, parse_number
from featrace.data.table.questions import Question, TwoReadings, Way
from featrace.jobs import Job
from featrace.messages import Message

_VOTERS = 25
# 1.234 or 1,234, with or without a sign and a unit.
_EITHER_WAY = r"[^\d\n.,]*[1-9]\d{0,2}[.,]\d{3}(?![\d.,]|[eE][-+]?\d).*$"
_AMBIGUOUS = re.compile(rf"^(?!{STORED_NUMBER}){_EITHER_WAY}", re.MULTILINE)
_TELLING = re.compile(rf"^(?!{STORED_NUMBER}|{_EITHER_WAY}).*[.,]\d.*$", re.MULTILINE)


_POINT = Way(Message("Point: 1.5"), "decimal", ".")
_COMMA = Way(Message("Comma: 1,5"), "decimal", ",")


class Mark(NamedTuple):
    decimal: str
    doubtful: str | None = None  # a cell that the user must settle, if the column is numbers
    assumed: str | None = None  # a cell whose comma is taken to group thousands, unproven


def choose_marks(
    columns: Sequence[Cells], chosen: str | None, usual: str | None
) -> Job[list[Mark]]:
    """Each column's mark: its own cells decide, then the user, then the other columns."""
    own = []
    for place, cells in enumerate(columns):
        own.append(own_mark(cells))
        if len(cells.blocks) > 1:
            yield place / len(columns)
    # A list such as "1,2" in a column of text proves nothing.
    proven = {mark for mark, cells in zip(own, columns, strict=True) if mark and _is_numeric(cells)}
    marks = []
    for mark, cells in zip(own, columns, strict=True):
        marks.append(_settled(cells, mark, chosen, proven, usual))
        if len(cells.blocks) > 1:
            yield 1
    return marks


def own_mark(cells: Cells) -> str | None:
    """The mark that a column's own cells prove, as 12,5 or 1,234.5 do."""
    votes: Counter[str] = Counter()
    for cell in islice(_matches(_TELLING, cells), _VOTERS):
        if is_plain_number(cell):
            votes["."] += 1
        else:
            votes.update(mark for mark in ".," if parse_number(cell, mark))
    if votes["."] == votes[","] == 0:
        return None
    return "." if votes["."] >= votes[","] else ","


def _settled(
    cells: Cells, own: str | None, chosen: str | None, proven: set[str], usual: str | None
) -> Mark:
    signs = proven | {mark for mark in (own, chosen or usual) if mark}
    mark = own or chosen or (min(proven) if len(proven) == 1 else None if proven else usual)
    if mark and (own or chosen or proven) and signs == {mark}:
        return Mark(mark)
    cell = _ambiguous_cell(cells)
    if mark is None:
        return Mark(".", doubtful=cell)
    if cell is None or mark in cell:
        return Mark(mark)
    if signs == {mark}:
        return Mark(mark, assumed=cell)
    # One mistyped 12,5 must not turn every 1.234 in its column into a thousand.
    return Mark(chosen) if chosen else Mark(mark, doubtful=cell)


def _is_numeric(cells: Cells) -> bool:
    sample = cells.sample(10)
    return is_nearly_all(sum(parse_either(cell) is not None for cell in sample), len(sample))


def _ambiguous_cell(cells: Cells) -> str | None:
    found = islice(_matches(_AMBIGUOUS, cells), _VOTERS)
    return next((cell for cell in found if parse_number(cell, ".")), None)


def ambiguity(row: int, name: str, cell: str) -> TwoReadings:
    cause = Message(
        'Row {row}, column "{name}": the mark in "{cell}" may set off decimals or thousands, '
        "and the table does not show which. Choose the decimal mark: point or comma.",
        row=row,
        name=shown(name),
        cell=shown(cell),
    )
    return TwoReadings(Question(cause, [_POINT, _COMMA]))


def assumption(name: str, cell: str) -> Question:
    cause = Message(
        'In column "{name}", the comma in "{cell}" is read as a thousands mark.',
        name=shown(name),
        cell=shown(cell),
    )
    return Question(cause, [Way(Message("Read the comma as a decimal mark"), "decimal", ",")])


def _matches(pattern: re.Pattern[str], cells: Cells) -> Iterator[str]:
    for block in cells.blocks:
        all_stored = block.count(STORED_NUMBER) > block.count("\n")
        if not all_stored and ("." in block or "," in block):
            for match in pattern.finditer(block):
                yield tidy(match[0])
