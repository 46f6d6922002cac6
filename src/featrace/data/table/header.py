"""What surrounds the data: titles, the header and units above it, footnotes below it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from featrace.data.table.cells import Row, is_missing_number, tidy
from featrace.data.table.number_formats import is_number, is_word

HEAD_ROWS = 100  # the header is among the first of these
FOOT_ROWS = 12
_BODY_SAMPLE = 12
_REMARK = re.compile(r"[#*`©(]|.*: ")
_RULE = re.compile(r"[-=:+ ]*[-=]{3}[-=:+ ]*")


class Head(NamedTuple):
    titles: list[str]  # empty where the table has no header
    header: Row | None
    start: int  # the position of the first row of data
    numeric: frozenset[int]  # the places of the columns that hold numbers
    upper: Row | None = None  # a row above the header that holds some of its names


class _Body(NamedTuple):
    """What the rows look like, well below the header."""

    numeric: frozenset[int]
    filled: int  # cells in a typical row


def find_head(rows: Sequence[Row]) -> Head:
    """The header is the row that puts the most different words above columns of numbers."""
    body = _describe_body(rows)
    top = _top_rows(rows, body)
    merits = [_header_merit(cells, body) for cells in top]
    place = merits.index(max(merits))
    if body.numeric and merits[place][0] == 0:
        start = next((i for i, cells in enumerate(top) if _is_data(cells, body)), 0)
        if _is_numbered_header(rows[start:], body.numeric):
            return Head(_tidied(rows[start]), rows[start], start + 1, body.numeric)
        return Head([], None, start, body.numeric)
    start = place + 1
    while start < min(len(top), place + 4) and _is_subheader(top[start], top[place], body):
        start += 1
    titles = top[place]
    for lower in top[place + 1 : start]:
        titles = _names_of_both(titles, lower, len(titles))
    above = place and rows[place - 1][0] + 1 == rows[place][0] and _filled(top[place - 1]) > 1
    if above and _needs_upper_row(top[place - 1], titles):
        titles = _names_of_both(top[place - 1], titles, len(titles))
        return Head(titles, rows[place], start, body.numeric, rows[place - 1])
    return Head(titles, rows[place], start, body.numeric)


def _needs_upper_row(upper: list[str], lower: list[str]) -> bool:
    """Whether the lower row leaves a column unnamed, or names two alike, under an upper name."""
    counts = Counter(lower)
    unclear = [column for column, cell in enumerate(lower) if not cell or counts[cell] > 1]
    return any(_word_at(upper, column) for column in unclear)


def _names_of_both(upper: list[str], lower: list[str], width: int) -> list[str]:
    """A name that spans several columns gives way to those below it, or goes before them."""
    uppers = [*upper[:width], *[""] * (width + 1 - len(upper[:width]))]
    lowers = [_word_at(lower, column) for column in range(width + 1)]
    names, span = [], ""
    for column in range(width):
        name = lowers[column]
        span = uppers[column] or span
        spans = not uppers[column] or (name and lowers[column + 1] and not uppers[column + 1])
        if not spans:
            name = span
        elif name and lowers.count(name) > 1:
            name = f"{span} {name}".strip()
        names.append(name)
    return names


def _tidied(row: Row) -> list[str]:
    return [tidy(cell) for cell in row[1]]


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _word_at(cells: list[str], column: int) -> str:
    cell = cells[column] if column < len(cells) else ""
    return cell if is_word(cell) and not _RULE.fullmatch(cell) else ""


def _describe_body(rows: Sequence[Row]) -> _Body:
    lower = rows[len(rows) // 2 :]
    sample = [_tidied(row) for row in lower[:: max(1, len(lower) // _BODY_SAMPLE)]]
    sample = [cells for cells in sample if any(map(is_number, cells))] or sample
    balance: dict[int, int] = {}  # numbers less words
    for cells in sample:
        for column, cell in enumerate(cells):
            if not is_missing_number(cell):
                balance[column] = balance.get(column, 0) + (1 if is_number(cell) else -1)
    numeric = frozenset(column for column, lead in balance.items() if lead >= 0)
    return _Body(numeric, sorted(map(_filled, sample))[(len(sample) - 1) // 2])


def _top_rows(rows: Sequence[Row], body: _Body) -> list[list[str]]:
    """The rows down to the third full row of data in succession."""
    top: list[list[str]] = []
    run = 0
    for row in rows:
        top.append(_tidied(row))
        run = run + 1 if _is_data(top[-1], body) and _filled(top[-1]) >= body.filled else 0
        if run == 3:
            break
    return top


def _is_data(cells: list[str], body: _Body) -> bool:
    return any(is_number(cell) for column, cell in enumerate(cells) if column in body.numeric)


def _header_merit(cells: list[str], body: _Body) -> tuple[int, int]:
    filled = _filled(cells)
    is_title = filled == 1 and body.filled > 1 and (bool(cells[0]) or body.filled > 2)
    if is_title or 2 * filled < body.filled:
        return 0, 0
    if not body.numeric:
        return 1, 0
    above = [cell for column, cell in enumerate(cells) if column in body.numeric and cell]
    words = {cell for cell in above if is_word(cell) and not _RULE.fullmatch(cell)}
    return len(words), filled


def _is_subheader(cells: list[str], titles: list[str], body: _Body) -> bool:
    """Units, a second line of names, or a ruled line. A row with one stray word is none."""
    if any(map(is_number, cells)):
        return False
    if len(cells) <= len(titles) and not any(map(all, zip(cells, titles, strict=False))):
        return True  # it only fills the gaps of the header
    words = [column for column in range(len(cells)) if _word_at(cells, column)]
    above_numbers = sum(column in body.numeric for column in words)
    return above_numbers >= 2 or above_numbers == len(words)


def _is_numbered_header(rows: Sequence[Row], numeric: frozenset[int]) -> bool:
    """Whether the first row counts columns or years, as in 0, 1, 2, and the next ones do not."""

    def counts_up(row: Row) -> bool:
        cells = [cell for column, cell in enumerate(_tidied(row)) if column in numeric and cell]
        if len(cells) < 2 or not all(cell.isdecimal() and len(cell) <= 4 for cell in cells):
            return False
        numbers = list(map(int, cells))
        steps = {after - before for before, after in pairwise(numbers)}
        if all(1900 <= number <= 2100 for number in numbers):
            return min(steps) > 0 or max(steps) < 0
        return steps == {1} and numbers[0] == 0 and len(numbers) > 2

    return counts_up(rows[0]) and not any(map(counts_up, rows[1:4]))


def footnotes_start(rows: Sequence[Row], head: Head, width: int) -> int:
    """Where the notes begin among the last rows."""
    end = len(rows)
    while end > 1:
        apart = any(below[0] > above[0] + 1 for above, below in pairwise(rows[:end]))
        if not _is_footnote(_tidied(rows[end - 1]), head, width, apart):
            break
        end -= 1
    return end


def _is_footnote(cells: list[str], head: Head, width: int, apart: bool) -> bool:
    filled = [column for column, cell in enumerate(cells) if cell]
    if len(filled) > max(1, width // 2) or not all(is_word(cells[column]) for column in filled):
        return False
    first = filled[0]
    return apart or first in head.numeric or _REMARK.match(cells[first]) is not None
