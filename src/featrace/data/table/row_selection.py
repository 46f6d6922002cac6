"""Which rows race: those that have a target, less a few incomplete ones."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from featrace.data.dataset import EMPTY, FEWEST_ROWS, too_few_rows
from featrace.data.table.choices import Choices
from featrace.data.table.design_matrix import Feature, gaps
from featrace.data.table.names import quoted_list
from featrace.data.table.questions import Question, Way
from featrace.engine.arrays import Floats, Ints
from featrace.jobs import Job
from featrace.messages import Counted, InputError, Joined, Message, in_quotes, listing

MOST_DROPPED = 0.05  # of the rows that have a target


class Rows(NamedTuple):
    kept: Ints  # positions
    dropped: int  # as incomplete
    missing: dict[str, int]  # empty cells in each column that has some
    notes: list[Message]


def select_rows(
    features: Mapping[str, Feature], y: Floats, row_numbers: Ints, choices: Choices
) -> Job[Rows]:
    wanted = np.ones(len(y), bool)
    wanted[[_position(row, row_numbers) for row in sorted(choices.without_rows)]] = False
    usable = wanted & ~np.isnan(y)
    complete = usable.copy()
    missing = {}
    for name, feature in (*features.items(), (choices.target, y)):
        empty = gaps(feature) & wanted
        if count := int(np.count_nonzero(empty)):
            missing[name] = count
            complete &= ~empty
        yield 0
    incomplete = int(usable.sum() - complete.sum())
    few = incomplete <= MOST_DROPPED * usable.sum()
    drop = choices.missing == "drop" or (choices.missing is None and few)
    kept = np.flatnonzero(complete if drop else usable)
    dropped = int(wanted.sum()) - len(kept)
    causes = {name: n for name, n in missing.items() if drop or name == choices.target}
    _check_count(len(kept), causes)
    notes = [_left_out(choices.without_rows)] if choices.without_rows else []
    if dropped:
        note = _dropped(dropped, int(wanted.sum()), causes)
        keep = Way(Message("Keep the incomplete rows"), "missing", "keep")
        notes.append(Question(note, [keep]) if drop and incomplete else note)
    if incomplete and not drop:
        gappy = {n: count for n, f in features.items() if (count := int(gaps(f)[kept].sum()))}
        instead = Way(Message("Drop the incomplete rows"), "missing", "drop")
        notes.append(Question(_kept(incomplete, gappy), [instead]))
    return Rows(kept, dropped, missing, notes)


def _position(row: int, row_numbers: Ints) -> int:
    if row not in row_numbers:
        raise InputError(Message("There is no row {row} of data to leave out.", row=row))
    return int(np.searchsorted(row_numbers, row))


def _check_count(count: int, missing: Mapping[str, int]) -> None:
    if count >= FEWEST_ROWS:
        return
    if not missing:
        raise too_few_rows(count)
    raise InputError(
        Message(
            "Too few rows are complete ({count}). Fill in or leave out the columns with the most "
            "empty cells: {names}.",
            count=count,
            names=quoted_list(sorted(missing, key=lambda name: -missing[name])[:3]),
        )
    )


def _counts(missing: Mapping[str, int]) -> Message:
    worst_first = sorted(missing.items(), key=lambda empty: -empty[1])
    return listing((Joined([in_quotes(name), f"({n})"], "\u00a0") for name, n in worst_first), 12)


def _left_out(rows: frozenset[int]) -> Message:
    return Counted(
        "Row {rows} is left out, as you chose.",
        "Rows {rows} are left out, as you chose.",
        len(rows),
        rows=listing(sorted(rows), most=12),
    )


def _dropped(count: int, rows: int, missing: Mapping[str, int]) -> Message:
    return Message(
        "Dropped {n} of {rows} rows as incomplete. Empty cells: {counts}.",
        n=count,
        rows=rows,
        counts=_counts(missing),
    )


def _kept(count: int, missing: Mapping[str, int]) -> Message:
    kept = Counted("Kept {n} incomplete row.", "Kept {n} incomplete rows.", count)
    how = Message(
        "Empty cells: {counts}. Being empty gets a coefficient of its own, marked {empty}, "
        "and a gap among numbers is filled with their mean.",
        counts=_counts(missing),
        empty=EMPTY,
    )
    return Joined([kept, how])
