"""Which of the point and the comma is a column's decimal mark."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from featrace.data.table.cells import STORED_NUMBER, Cells, shown, tidy
from featrace.data.table.spelling import parse_number
from featrace.words import InputError, _

_VOTERS = 25
# 1.234 or 1,234, with or without a sign and a unit.
_EITHER_WAY = r"[^\d\n.,]*[1-9]\d{0,2}[.,]\d{3}(?![\d.,]|[eE][-+]?\d).*$"
_AMBIGUOUS = re.compile(rf"^(?!{STORED_NUMBER}){_EITHER_WAY}", re.MULTILINE)
_TELLING = re.compile(rf"^(?!{STORED_NUMBER}|{_EITHER_WAY}).*[.,]\d.*$", re.MULTILINE)


class AmbiguousNumbers(InputError):
    """Nothing in the table says whether 1,234 is about one or about a thousand."""


def own_mark(cells: Cells) -> str | None:
    """The mark that a column's own cells prove, as 12,5 or 1,234.5 do."""
    votes: Counter[str] = Counter()
    for cell in islice(_matches(_TELLING, cells), _VOTERS):
        votes.update(mark for mark in ".," if parse_number(cell, mark))
    if votes["."] == votes[","] == 0:
        return None
    return "." if votes["."] >= votes[","] else ","


def ambiguous_cell(cells: Cells) -> str | None:
    """The first cell whose value depends on the mark."""
    found = islice(_matches(_AMBIGUOUS, cells), _VOTERS)
    return next((cell for cell in found if parse_number(cell, ".")), None)


def ambiguity(row: int, name: str, cell: str) -> AmbiguousNumbers:
    return AmbiguousNumbers(
        _(
            'Row {row}, column "{name}": the mark in "{cell}" may set off decimals or thousands, '
            "and the table does not show which. Choose the decimal mark: point or comma.",
            row=row,
            name=shown(name),
            cell=shown(cell),
        )
    )


def _matches(pattern: re.Pattern[str], cells: Cells) -> Iterator[str]:
    for block in cells.blocks:
        if "." in block or "," in block:
            for match in pattern.finditer(block):
                yield tidy(match[0])
