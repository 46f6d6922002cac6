"""Titles and values that agree that a column labels its rows, and measures nothing."""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np

from featrace.data.table.limits import NATIVE_LIMITS
from featrace.engine.arrays import Floats
from featrace.engine.sorting import value_counts
from featrace.jobs import Job

FEWEST_GROUPS = 5  # one for each fold; a column with fewer values is a category
_DISTINCT = 0.9  # the share of a column's labels that differ, where each is meant for one row

# Under these, a few words are more likely History and Maths, or cat and dog, than names.
_ALSO_KINDS = (
    r"subject|sujeto?|soggetto|sujeito|animal|mouse|rat|student|alumno|estudiante|user|customer"
    r"|cliente?"
)
_SUBJECT = (
    rf"{_ALSO_KINDS}|subj|participante?|respondent|persona?|individual|individuo|chick|proband"
    r"|teilnehmer|участник|patient|paciente|paziente|пациент"
)
_NUMBER = r"(?:no|nr|num|number|nummer|code|#)"

Meaning: TypeAlias = Literal["subject", "id", "row", "counter"]
# The first that fits a title is its meaning.
_TITLES: dict[Meaning, str] = {
    "subject": (
        rf"(?:id )?(?:{_SUBJECT})(?:en)?(?: ?(?:id|name|{_NUMBER}))?|(?:p|pt|pat|s|sub)? ?id"
    ),
    "id": r"(?:.* )?(?:id|identifier|identificador|uu?id)|id .*",
    "row": (
        r"unnamed: \d+|idx|row|fila|rownames|serial|key|code"
        rf"|(?:row|case|serial|account|order|invoice|phone) ?(?:id|{_NUMBER})"
    ),
    # These can also be amounts, such as a number of children or a price index.
    "counter": rf"|(?:.* )?{_NUMBER}|n[º°]|№|obs(?:ervation)?|index|[ií]ndice|case|sl?no|srno",
}
GROUPING = ("subject", "id")  # rows with one value under such a title are about one person or thing
_DATE = r"(?:.* )?(?:date|datum|fecha)(?: .*)?|day"
_BIRTH = r".*(?:birth|\bborn|\bdob\b|nacimiento|geburt|naissance|nascita).*"
# As a spreadsheet counts days (1954 to 2064), and written like 20240131.
_DAY_NUMBERS = ((20_000, 60_000), (19_000_101, 21_001_231))


@lru_cache(maxsize=NATIVE_LIMITS.columns)
def meaning(title: str) -> Meaning | None:
    """What a title says that its column labels, if anything."""
    return next((kind for kind, pattern in _TITLES.items() if _says(pattern, title)), None)


def number_labels(title: str, filled: Floats) -> Job[Literal["ids", "dates"] | None]:
    """What finite numbers stand for, if not for amounts."""
    kind, dated = meaning(title), _says(_DATE, title)
    if not (kind or dated) or filled.min() < 0 or not is_whole(filled):
        return None
    if dated and any(a <= filled.min() and filled.max() <= b for a, b in _DAY_NUMBERS):
        return "dates"
    distinct, _counts = yield from value_counts(filled)
    if kind != "counter":
        return "ids" if are_ids(title, len(distinct), len(filled)) else None
    # Even if some rows have gone, a counter takes most of the numbers between its ends.
    return "ids" if distinct[-1] - distinct[0] < 2 * len(distinct) == 2 * len(filled) else None


def are_ids(title: str, distinct: int, filled: int) -> bool:
    """Whether so many different labels, under this title, tell rows or subjects apart."""
    if distinct >= _DISTINCT * filled:
        return meaning(title) is not None
    return distinct >= FEWEST_GROUPS and meaning(title) in GROUPING


def may_name_kinds(title: str) -> bool:
    return _says(_ALSO_KINDS, title)


def names_birth(title: str) -> bool:
    return _says(_BIRTH, title)


@lru_cache(maxsize=NATIVE_LIMITS.columns)
def _says(pattern: str, title: str) -> bool:
    """`PassengerId` and `passenger_id` are both read as "passenger id"."""
    words = re.sub(r"[ _.-]+|(?<=[a-z])(?=[A-Z])", " ", title).strip().lower()
    return re.fullmatch(pattern, words) is not None


def is_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


def are_years(values: Floats) -> bool:
    return bool(values.min() >= 1500 and values.max() <= 2200) and is_whole(values)
