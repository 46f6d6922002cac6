"""Dates as people write them: told from other text, and put in order."""

import re
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from featrace.data.table.cells import Cells, is_plain_number
from featrace.engine.arrays import Floats
from featrace.jobs import Job, portion

_MONTHS = (
    *("jan|ene", "f[eé][bv]", "m[aä]r", "a[pbv]r", "ma[yi]", "jun|juin", "jul|juil"),
    *("aug|ago|aoû", "sep", "o[ck]t", "nov", "d[eéi][cz]"),
)
_MONTH = (
    f"(?:{'|'.join(_MONTHS)})(?:uary?|ruary?|ch|z|il|e|y|i|ust|t|tember|ober|ember|ro|rero|zo|o|io"
    "|sto|tiembre|ubre|iembre|vier|rier|s|let|tembre|obre|embre)?"
)
_TIME = r"(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?: ?([ap])m)?(?: ?(?:z|utc|gmt|[-+]\d\d:?\d*))?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d\d){1,2}|\d{4}年\d\d?月(?:\d\d?日)?"
    r"|(?:19|20)\d\d[-/m](?:0[1-9]|1[0-2])|\d\d?/\d{4}|\d{4}[- ]?q[1-4]|q[1-4][- ]\d{4}"
    rf"|\d\d?(?:st|nd|rd|th|\.| de)?[- /]?{_MONTH}\.?(?:(?:,| de)?[- /]?\d{{2,4}})?"
    rf"|(?:19|20)\d\d[- ](?:{_MONTH}\.?|w\d\d)"
    rf"|{_MONTH}\.?[- /]\d{{1,4}}(?:st|nd|rd|th)?(?:,? \d{{4}})?"
)
# These are slow to compile, and most tables have no cell that needs them.
_DATE = rf"(?i)(?:[a-z]{{3,9}}, )?({_DAY})(?:,?[ t]{_TIME})?"
_DURATION = rf"(?i)(?:\d+ days?,? )?{_TIME}"
_PART = rf"(?i)(\d+)|{'|'.join(f'({month})' for month in _MONTHS)}"

# The orders in which a day's parts may stand: day first, and month first. The first
# takes Jan-22 for a month, as a spreadsheet means it, and the second for a day.
_READINGS: tuple[dict[int, tuple[str, ...]], ...] = (
    {3: ("dmy", "mdy"), 2: ("my", "dm")},
    {3: ("mdy", "dmy"), 2: ("md", "dm", "my")},
)
_NO_FIT = 3  # more tries than any reading has
_DAY_SECONDS = 86_400
_DATES_PER_STEP = 500

Part: TypeAlias = tuple[int, str]  # a number, and which of "ymd" it can be


def is_date(text: str) -> bool:
    """Whether a tidy cell is a date or a time."""
    if text.isalpha() or is_plain_number(text):
        return False
    return bool(re.fullmatch(_DATE, text) or re.fullmatch(_DURATION, text))


def moments(cells: Cells) -> Job[Floats]:
    """(row,) numbers in the order of the cells' dates, and NaN for a cell that names no day.

    Of day first and month first, the reading that fits more cells wins, and then the one in
    which the rows are more nearly in order.
    """
    places, texts = yield from portion(cells.numbered(), 0, 0)
    readings: list[list[float]] = [[] for _reading in _READINGS]
    misfits = [0] * len(_READINGS)
    date, part = re.compile(_DATE), re.compile(_PART)
    for place, text in enumerate(texts):
        found = date.fullmatch(text)
        parts = [_part(match) for match in part.finditer(found[1])] if found else []
        seconds = _seconds(*found.groups()[1:]) if found else 0
        for reading, orders in enumerate(_READINGS):
            day, tries = _day(parts, orders.get(len(parts), ()))
            readings[reading].append(day * _DAY_SECONDS + seconds)
            misfits[reading] += tries
        if place % _DATES_PER_STEP == 0:
            yield place / len(texts)
    best = min(range(len(readings)), key=lambda r: (misfits[r], _turns(readings[r])))
    return np.array([*readings[best], np.nan])[np.nan_to_num(places, nan=-1).astype(np.intp)]


def _part(match: re.Match[str]) -> Part:
    if match[1] is None:
        return (match.lastindex or 0) - 1, "m"
    number = int(match[1])
    fits = {"y": len(match[1]) > 1, "m": number <= 12, "d": number <= 31}
    return number, "y" if len(match[1]) > 2 else "".join(filter(fits.get, "ymd"))


def _day(parts: list[Part], orders: tuple[str, ...]) -> tuple[float, int]:
    """A number that grows with the day, and how many orders did not fit before one did."""
    if parts and parts[0][1] == "y":  # the rest runs from large to small, be it weeks or quarters
        parts, orders = [(number, "ymd") for number, _roles in parts], ("ymd"[: len(parts)],)
    for tries, order in enumerate(orders):
        if all(role in roles for role, (_number, roles) in zip(order, parts, strict=True)):
            said = {role: number for role, (number, _roles) in zip(order, parts, strict=True)}
            year = said.get("y", 0)
            year += 0 if year > 99 else 1900 if year > 50 else 2000
            return (year * 54 + said["m"]) * 32 + said.get("d", 0), tries
    return np.nan, _NO_FIT


def _seconds(hour: str | None, minute: str, second: str | None, half: str | None) -> float:
    if hour is None:
        return 0
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    return 3600 * hours + 60 * int(minute) + float((second or "0").replace(",", "."))


def _turns(times: list[float]) -> int:
    """How often the times step against their usual direction. Past a quarter, it is all chance."""
    back = sum(after < before for before, after in pairwise(times))
    return min(back, len(times) - 1 - back, len(times) // 4 + 1)
