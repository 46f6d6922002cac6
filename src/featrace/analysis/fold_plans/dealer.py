"""Deal rows into folds, and draw bootstrap resamples of them.

What is dealt and drawn is a unit: a row, or else a group of rows, a row and its copies, or the rows
of one time. The units are dealt as scikit-learn's `KFold` or `StratifiedKFold` would deal rows.
"""

from __future__ import annotations

from math import isqrt
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from featrace.data.dataset import FEWEST_ROWS, Related, too_few_rows
from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.folds import Folds, blocks, cut, in_turn, plain, stratified
from featrace.engine.slices import in_one_slice
from featrace.jobs import Job
from featrace.messages import InputError, Message, in_quotes

if TYPE_CHECKING:
    from numpy.random import RandomState

FOLDS = 5
DEALING = 200  # a row into its fold takes as long as so many multiplications


class Dealer(NamedTuple):
    y: Floats
    classes: tuple[str, str] | None  # of a yes-or-no target
    related: Related | None
    shuffle: bool
    seed: int

    @property
    def in_time(self) -> bool:
        return self.related is not None and self.related.kind == "time"

    def deal(
        self, rows: Ints | None, count: int | None = None, *, pool_small: bool = True
    ) -> Job[Folds]:
        """Folds of some rows, or of all. A row that is there twice is twice in the same fold."""
        total = len(self.y)
        if rows is None and not (self.related or self.classes) and in_one_slice(DEALING * total):
            count = self._checked(count, total, total)
            return blocks(total, count, shuffle=self.shuffle, seed=self.seed, pool_small=pool_small)
        rows = np.arange(total) if rows is None else rows
        yield 0
        unit_of = self._units(rows)
        units = int(unit_of.max()) + 1
        count = self._checked(count, len(rows), units)
        yield 0
        strata = self.strata(rows, count, unit_of)
        yield 0
        if strata is None:
            fold_of = yield from plain(units, count, shuffle=self.shuffle, seed=self.seed)
        else:
            fold_of = yield from stratified(strata, count, shuffle=self.shuffle, seed=self.seed)
        yield 0
        fold_of = fold_of[unit_of]
        self._check_classes(rows, fold_of)
        yield 0
        tests = cut(rows[in_turn(fold_of)], np.bincount(fold_of).tolist())
        yield 0
        return Folds(tests, None, pool_small)

    def strata(self, rows: Ints, count: int, unit_of: Ints | None = None) -> Flags | None:
        """Whether each unit has a row of the rarer class, if the folds are to share those out."""
        if self.classes is None or self.in_time:
            return None
        rare, unit_of = self.rarer_class(rows), self._units(rows) if unit_of is None else unit_of
        holds: Flags = np.bincount(unit_of, self.y[rows] == rare) > 0
        holders = int(np.count_nonzero(holds))
        # Neither kind of unit may reach every fold, as when each row is a fold of its own.
        return holds if count <= max(holders, len(holds) - holders) else None

    def rarer_class(self, rows: Ints) -> int:
        return int(self.y[rows].mean() <= 0.5)

    def draw(self, random: RandomState) -> Ints:
        """How often each row is in a bootstrap resample. Times are drawn in stretches."""
        unit_of = np.arange(len(self.y)) if self.related is None else self.related.codes
        units = int(unit_of.max()) + 1
        length = isqrt(units) if self.in_time else 1
        # Not randint, whose stream may depend on the width of the platform's integers.
        starts = (random.random_sample(-(-units // length)) * units).astype(np.intp)
        # A stretch wraps round, so that the first and last times are as likely as any.
        drawn = (starts[:, None] + np.arange(length)).ravel()[:units] % units
        return np.bincount(drawn, minlength=units)[unit_of]

    def count_units(self, rows: Ints) -> int:
        return int(np.count_nonzero(np.bincount(self._codes(rows))))

    def _codes(self, rows: Ints) -> Ints:
        return rows if self.related is None else self.related.codes[rows]

    def _units(self, rows: Ints) -> Ints:
        """The unit of each of these rows, numbered from 0 without gaps."""
        codes = self._codes(rows)
        numbers: Ints = (np.bincount(codes) > 0).cumsum() - 1
        return numbers[codes]

    def _checked(self, count: int | None, rows: int, units: int) -> int:
        if rows < FEWEST_ROWS:
            raise too_few_rows(rows)
        count = min(FOLDS, units) if count is None else count
        if 2 <= count <= units:
            return count
        if self.related is None:
            raise InputError(
                Message("With {rows} rows, there can be 2 to {rows} folds.", rows=units)
            )
        raise InputError(
            Message(
                "Related rows share a fold, and there are {n} sets of them. "
                "So there can be 2 to {n} folds.",
                n=units,
            )
        )

    def _check_classes(self, rows: Ints, fold_of: Ints) -> None:
        """Every fold's training rows must hold both classes."""
        if self.classes is None:
            return
        events = np.bincount(fold_of, self.y[rows])
        for label, counts in zip(
            self.classes, (np.bincount(fold_of) - events, events), strict=True
        ):
            if counts.sum() == 1:
                raise InputError(
                    Message(
                        "Only one row has the value {value}, so no model can both learn from it "
                        "and be tested on it. Add more such rows.",
                        value=in_quotes(label),
                    )
                )
            if np.count_nonzero(counts) == 1:
                raise InputError(
                    Message(
                        "All the rows with the value {value} fall in one fold, so no model can "
                        "both learn from them and be tested on them. Use more folds or, if the "
                        "rows are unrelated after all, shuffle them.",
                        value=in_quotes(label),
                    )
                )
