"""Rows that are ready to race, wherever they came from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from featrace.engine.arrays import Floats, Ints
from featrace.messages import InputError, Message

FEWEST_ROWS = 3
EMPTY = "(empty)"  # the level of a category's gaps, and the name of the column for a number's


def too_few_rows(count: int) -> InputError:
    return InputError(
        Message("The table has too few rows to race ({count}). Add more.", count=count)
    )


class Related(NamedTuple):
    """Rows that must not be on both sides of a split."""

    kind: Literal["groups", "time", "copies"]
    column: str | None
    codes: Ints  # (row,) each row's group or its time's rank, from 0 and with none skipped

    @property
    def count(self) -> int:  # type: ignore[override]  # hides tuple.count
        return int(self.codes.max()) + 1


class CellFormat(NamedTuple):
    """How a column's cells were read, and so how those of new rows are."""

    decimal: str = "."
    unit: str = ""
    missing_words: frozenset[str] = frozenset()
    missing_codes: frozenset[float] = frozenset()
    exact: bool = False  # taken at face value


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Numeric columns and a target, with what a report must say about their origin."""

    X: Floats  # (row, column); a text feature has a 0/1 column for each later level
    y: Floats  # (row,)
    names: tuple[str, ...]  # one for each feature, in the order of the columns
    target: str
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the baseline first
    # The mean in each numeric feature's gaps, which a second, 0/1 column marks.
    filled: Mapping[str, float] = field(default_factory=dict)
    classes: tuple[str, str] | None = None  # of a yes-or-no target: what y = 0 and y = 1 stand for
    truth: tuple[str, ...] | None = None  # known only for a simulated sample
    related: Related | None = None
    keep: tuple[str, ...] = ()  # the features that the user forces in

    source: str = ""  # what the table is called
    notes: tuple[Message, ...] = ()  # all that was skipped, assumed, dropped, filled or left out
    set_aside: Mapping[str, Message] = field(default_factory=dict)  # column: reason
    excluded: tuple[str, ...] = ()  # by the user
    missing: Mapping[str, int] = field(default_factory=dict)  # empty cells in each used column
    rows_dropped: int = 0  # as incomplete
    kept_rows: Ints | None = None  # positions of the rows used; None when all are
    given_rows: Ints | None = None  # the source's row numbers; None where they count from 1
    given_columns: tuple[str, ...] = ()  # the source's, but the target; empty where all are used
    formats: Mapping[str, CellFormat] = field(default_factory=dict)

    @property
    def rows_given(self) -> int:
        return len(self.y if self.given_rows is None else self.given_rows)

    @property
    def row_numbers(self) -> Ints:
        """(row,) as a spreadsheet shows them."""
        given = np.arange(1, len(self.y) + 1) if self.given_rows is None else self.given_rows
        return given if self.kept_rows is None else given[self.kept_rows]

    @property
    def given_names(self) -> tuple[str, ...]:
        """Every column that was given but the target, used or not."""
        return self.given_columns or self.names

    @property
    def family(self) -> str:
        """The kind of model that predicts the target."""
        return "linear" if self.classes is None else "logistic"

    @cached_property
    def widths(self) -> tuple[int, ...]:
        """How many columns of X each feature has."""
        if not (self.levels or self.filled):
            return (1,) * len(self.names)
        return tuple(
            len(self.levels[n]) - 1 if n in self.levels else 1 + (n in self.filled)
            for n in self.names
        )

    @property
    def owners(self) -> list[str]:
        """The feature of each column of X."""
        return [n for n, width in zip(self.names, self.widths, strict=True) for _ in range(width)]

    @property
    def precedence(self) -> Sequence[int]:
        """The features, coarsest first and then by name, which column order cannot change.

        So where a fold lacks one of a region's cities, it is the region that predicts it.
        """
        return _coarsest_first(self.widths, tuple(self.names))

    @property
    def column_names(self) -> tuple[str, ...]:
        """A different name for each column of X: `feature`, `feature=level`, `feature=(empty)`."""
        columns: list[str] = []
        taken = set(self.names)
        for name in self.names:
            if name not in self.levels:
                columns.append(name)
            for level in (EMPTY,) if name in self.filled else self.levels.get(name, ())[1:]:
                dummy = f"{name}={level}"
                while dummy in taken:
                    dummy += "′"
                taken.add(dummy)
                columns.append(dummy)
        return tuple(columns)

    def cells(self, feature: int, rows: slice, *, gaps: bool = False) -> Floats:
        """A feature's numbers or, for a text feature, the place of each row's level in `levels`.

        Filled numbers are the mean, or NaN with `gaps`.
        """
        widths = self.widths
        first = sum(widths[:feature])
        block = self.X[rows, first : first + widths[feature]]
        if self.names[feature] in self.filled:
            return np.where(gaps & (block[:, 1] == 1), np.nan, block[:, 0])
        return block @ range(1, widths[feature] + 1)

    def __repr__(self) -> str:
        return f"<Dataset: {self.target!r} from {len(self.names)} features, {len(self.y)} rows>"


@lru_cache(maxsize=8)
def _coarsest_first(widths: tuple[int, ...], names: tuple[str, ...]) -> tuple[int, ...]:
    keys = list(zip(widths, names, strict=True))
    return tuple(sorted(range(len(keys)), key=keys.__getitem__))
