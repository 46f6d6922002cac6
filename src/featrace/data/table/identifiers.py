"""Whole numbers that label rows instead of measuring them: row numbers, IDs and day numbers."""

import re

import numpy as np
from numpy.typing import NDArray

from featrace.messages import N_

ROW_NUMBERS = N_("It numbers the rows.")
IDS = N_("It holds IDs.")
DATES = N_("It holds dates or times.")

_ID_TITLE = re.compile(
    r"(?i:|unnamed: \d+|#|no\.?|nr\.?|n[º°]|obs|index|idx|row|rownames|case|key|code|serial"
    r"|(?:.*[ _.-])?(?:id|identifier|uid)|id[ _.-].*|(?:customer|user|patient|order|student)id"
    r"|(?:row|case|serial|account|order|invoice|phone|student)[ _.-]?(?:no\.?|num|number))"
    r"|.*[a-z](?:Id|ID)"
)
_DATE_TITLE = re.compile(r"(?i)(?:.*[ _.-])?(?:date|day|datum|fecha)(?:[ _.-].*)?")
# As a spreadsheet counts days (1954 to 2064), and written like 20240131.
_DAY_NUMBERS = ((20_000, 60_000), (19_000_101, 21_001_231))
DISTINCT_IDS = 0.9  # the share of a column of IDs that differ, since a few may repeat
_FEWEST_IN_ORDER = 5
_FEWEST_SHUFFLED = 20  # a few small counts can be 1 to n by chance


def label_reason(title: str, values: NDArray[np.float64]) -> str | None:
    """Why finite numbers are no feature. A title can tip the scale, but never decides alone."""
    if not values[0].is_integer() or values.min() < 0 or not is_whole(values):
        return None
    low, high, count = float(values.min()), float(values.max()), len(values)
    if _DATE_TITLE.fullmatch(title) and any(a <= low and high <= b for a, b in _DAY_NUMBERS):
        return DATES
    titled = is_id_title(title)
    if high - low + 1 == count and _distinct_count(values) == count:
        if are_years(values) and not (titled and title):
            return None
        in_order = bool((values[1:] > values[:-1]).all())
        if titled or count >= (_FEWEST_IN_ORDER if in_order else _FEWEST_SHUFFLED):
            if low <= 1:
                return ROW_NUMBERS
            # Ages from 18 to 65, one to a row, are a feature.
            return IDS if titled or low >= 1000 or count > 100 else None
    if titled and not are_years(values) and _distinct_count(values) >= DISTINCT_IDS * count:
        # Any column may lack a title, but only row numbers with gaps also keep rising.
        return IDS if title or (values[1:] > values[:-1]).all() else None
    return None


def is_id_title(title: str) -> bool:
    return _ID_TITLE.fullmatch(title) is not None


def is_whole(values: NDArray[np.float64]) -> bool:
    return bool((values == np.floor(values)).all())


def are_years(values: NDArray[np.float64]) -> bool:
    return bool(values.min() >= 1500 and values.max() <= 2200) and is_whole(values)


def _distinct_count(values: NDArray[np.float64]) -> int:
    return 1 + int(np.count_nonzero(np.diff(np.sort(values))))
