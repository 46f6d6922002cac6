"""Titles and values that agree that a column labels its rows, and measures nothing."""

import re
from typing import Literal

import numpy as np

from featrace.data.table.levels import value_counts
from featrace.engine.arrays import Floats

FEWEST_GROUPS = 5  # one for each fold; a column with fewer values is a category
_DISTINCT = 0.9  # the share of a column's labels that differ, where each is meant for one row

_SUBJECT = (
    r"subj(?:ect)?|patient|participant|respondent|person|individual|student|user|customer|client"
    r"|animal|mouse|rat|chick|sujeto|paciente|participante|individuo|persona|alumno|estudiante"
    r"|cliente|sujet|proband|teilnehmer|soggetto|paziente|sujeito|пациент|участник"
)
_NUMBER = r"(?:no\.?|nr\.?|num|number|nummer|code|#)"
_SUBJECT_TITLE = re.compile(
    rf"(?:id )?(?:{_SUBJECT})(?:en)?(?: ?(?:id|name|{_NUMBER}))?|(?:p|pt|pat|s|sub)? ?id"
)
_ID_TITLE = re.compile(r"(?:.* )?(?:id|identifier|identificador|uu?id)|id .*")
_ROW_TITLE = re.compile(
    r"unnamed: \d+|idx|row|fila|rownames|serial|key|code"
    rf"|(?:row|case|serial|account|order|invoice|phone) ?(?:id|{_NUMBER})"
)
# These can also be amounts, such as a number of children or a price index.
_COUNTER_TITLE = re.compile(
    rf"|(?:.* )?{_NUMBER}|n[º°]|№|obs(?:ervation)?|index|[ií]ndice|case|sl?no|srno"
)
_DATE_TITLE = re.compile(r"(?:.* )?(?:date|datum|fecha)(?: .*)?|day")
_BIRTH_TITLE = re.compile(r".*(?:birth|\bborn|\bdob\b|nacimiento|geburt|naissance|nascita).*")
# As a spreadsheet counts days (1954 to 2064), and written like 20240131.
_DAY_NUMBERS = ((20_000, 60_000), (19_000_101, 21_001_231))


def number_labels(title: str, filled: Floats) -> Literal["ids", "dates"] | None:
    """What finite numbers stand for, if not for amounts."""
    words = _words(title)
    dated = _DATE_TITLE.fullmatch(words)
    if not (dated or labels_rows(title)) or filled.min() < 0 or not is_whole(filled):
        return None
    if dated and any(a <= filled.min() and filled.max() <= b for a, b in _DAY_NUMBERS):
        return "dates"
    if not (identifies(title) or _ROW_TITLE.fullmatch(words)):
        return "ids" if not dated and _counts_rows(filled) else None
    return "ids" if are_ids(title, len(value_counts(filled)[0]), len(filled)) else None


def _counts_rows(filled: Floats) -> bool:
    """Whether the values keep rising, or are 1 to n in any order."""
    if are_years(filled):
        return False
    in_order = bool((filled[1:] > filled[:-1]).all())
    return in_order or bool((np.diff(np.sort(filled)) == 1).all())


def are_ids(title: str, distinct: int, filled: int) -> bool:
    """Whether so many different labels, under this title, tell rows or subjects apart."""
    if distinct >= _DISTINCT * filled:
        return labels_rows(title)
    return distinct >= FEWEST_GROUPS and identifies(title)


def labels_rows(title: str) -> bool:
    words = _words(title)
    return identifies(title) or any(p.fullmatch(words) for p in (_ROW_TITLE, _COUNTER_TITLE))


def identifies(title: str) -> bool:
    """Whether rows with one value under this title are about one person or thing."""
    return names_subject(title) or _ID_TITLE.fullmatch(_words(title)) is not None


def names_subject(title: str) -> bool:
    return _SUBJECT_TITLE.fullmatch(_words(title)) is not None


def names_birth(title: str) -> bool:
    return _BIRTH_TITLE.fullmatch(_words(title)) is not None


def _words(title: str) -> str:
    """`PassengerId` and `passenger_id` are both "passenger id"."""
    return re.sub(r"[ _.-]+|(?<=[a-z])(?=[A-Z])", " ", title).strip().lower()


def is_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


def are_years(values: Floats) -> bool:
    return bool(values.min() >= 1500 and values.max() <= 2200) and is_whole(values)
