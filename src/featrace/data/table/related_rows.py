"""Rows that must share a fold: those of one subject, those close in time, and exact copies."""

from collections.abc import Sequence

import numpy as np

from featrace.data.dataset import Related
from featrace.data.table.cells import Cells, is_nearly_all, shown
from featrace.data.table.choices import Choices
from featrace.data.table.columns import Column
from featrace.data.table.dates import moments
from featrace.data.table.identifiers import FEWEST_GROUPS, GROUPING, meaning, names_birth
from featrace.data.table.levels import level_key
from featrace.engine.arrays import Floats, Ints
from featrace.engine.sorting import ranks
from featrace.jobs import Job, portion
from featrace.messages import InputError, Message

FEW_REPEATS = 0.05  # a smaller share of rows that repeat others hardly moves a score


def related_by_column(
    columns: Sequence[Column], choices: Choices, kept: Ints | slice
) -> Job[Related | None]:
    """What the user names, or else subjects, or else dates."""
    if choices.shuffle:
        return None
    for column in columns:
        if column.name == choices.group:
            return (yield from named_groups(column, kept))
        if column.name == choices.time:
            return (yield from named_times(column, kept))
    columns = [column for column in columns if column.name != choices.target]
    subjects: dict[tuple[bool, int], Related] = {}
    for column in columns:
        kind = meaning(column.raw.title)
        if column.holds == "ids" and kind in GROUPING:
            groups = yield from _groups(column, kept)
            if FEWEST_GROUPS <= groups.count <= (1 - FEW_REPEATS) * len(groups.codes):
                # Of several, one that names people, and then the finest.
                subjects.setdefault((kind == "subject", groups.count), groups)
    if subjects:
        return subjects[max(subjects)]
    for column in columns:
        if column.holds == "dates" and not names_birth(column.raw.title):
            times = (yield from _times(column))[kept]
            # A date that many rows lack, such as the day of a refund, is not when they happened.
            if is_nearly_all(int((times == times).sum()), len(times)):
                related = yield from _in_time(column, times)
                if related.count >= FEWEST_GROUPS:
                    return related
    return None


def named_groups(column: Column, kept: Ints | slice) -> Job[Related]:
    groups = yield from _groups(column, kept)
    if groups.count < 2:
        raise InputError(
            Message(
                'Column "{name}" puts every row in one group, so no group is left to test on. '
                "Choose another column.",
                name=shown(column.name),
            )
        )
    return groups


def named_times(column: Column, kept: Ints | slice) -> Job[Related]:
    times = (yield from _times(column))[kept]
    related = yield from _in_time(column, times)
    if related.count < 2 or np.isnan(times).mean() > 0.5:
        raise InputError(
            Message(
                'Column "{name}" cannot put the rows in order of time. '
                "Choose a column of dates or numbers that differ.",
                name=shown(column.name),
            )
        )
    return related


def _groups(column: Column, kept: Ints | slice) -> Job[Related]:
    """A row without a label is a group of its own."""
    if column.text:
        labels = np.where(column.text.codes < 0, np.nan, column.text.codes)
    elif isinstance(column.raw.content, Cells):
        cells = yield from column.raw.content.without(column.format.missing_words)
        labels, _keys = yield from portion(cells.numbered(level_key), 0, 0)
    else:
        labels = column.as_numbers()
    codes = yield from ranks(labels[kept])
    unlabelled = np.flatnonzero(np.isnan(labels[kept]))
    codes[unlabelled] += np.arange(len(unlabelled))
    return Related("groups", column.name, codes)


def _in_time(column: Column, times: Floats) -> Job[Related]:
    return Related("time", column.name, (yield from portion(ranks(times), 1, 1)))


def _times(column: Column) -> Job[Floats]:
    if column.values is None and isinstance(column.raw.content, Cells):
        cells = yield from column.raw.content.without(column.format.missing_words)
        return (yield from moments(cells))
    return column.as_numbers()
