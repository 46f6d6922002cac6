"""A fold plan: its folds, folds like them for a part or a resample, and its account of itself."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from featrace.analysis.fold_plans import descriptions
from featrace.analysis.fold_plans.dealer import Dealer
from featrace.data.dataset import too_few_rows
from featrace.engine.arrays import Ints
from featrace.engine.folds import Folds
from featrace.engine.shuffling import stream
from featrace.jobs import Job
from featrace.messages import InputError, Message

REDRAWS = 100


class FoldPlan(ABC):
    kind: str  # in order, shuffled, stratified, groups, copies, time or given
    column: str | None = None  # that names the groups or the times
    shuffled: bool | None = None  # None for splits that a caller has made

    def __init__(self, dealer: Dealer, folds: Folds) -> None:
        self.dealer, self.folds = dealer, folds

    def within(self, fold: int) -> Job[FoldPlan]:
        """Folds of the same kind, of one fold's training rows."""
        return (yield from dealt(self.dealer, self.folds.training_rows(fold)))

    def resample(self, number: int) -> Job[FoldPlan]:
        """Folds of the same kind, of a bootstrap resample that the number and the seed fix.

        The folds hold a row as often as it was drawn. A draw that cannot be raced is made again.
        """
        y = self.dealer.y
        for attempt in range(REDRAWS):
            random = stream([self.dealer.seed, number, attempt])
            # Other work may reseed the stream during a yield.
            draws, seed = self.dealer.draw(random), int(random.random_sample() * 2**31)
            yield 0
            rows = np.arange(len(y)).repeat(draws)
            if (y[rows] == y[rows[0]]).all():
                continue
            yield 0
            try:
                return (yield from self._resampled(rows, seed))
            except InputError:
                continue
        raise InputError(Message("The table has too few different rows to be resampled."))

    def without(self, row: int) -> Job[FoldPlan]:
        """The same folds, less one row. Splits that are no k-fold split are dealt afresh."""
        if self.folds.trains is not None:
            rows = np.delete(np.arange(len(self.dealer.y)), row)
            return (yield from dealt(self.dealer, rows))
        tests = [rest for test in self.folds.tests if len(rest := test[test != row])]
        if len(tests) < 2:
            raise too_few_rows(sum(map(len, tests)))
        return type(self)(self.dealer, self.folds._replace(tests=tests))

    def _resampled(self, rows: Ints, seed: int) -> Job[FoldPlan]:
        dealer = self.dealer._replace(seed=seed)
        count = max(2, min(len(self.folds.tests), dealer.count_units(rows)))
        return (yield from dealt(dealer, rows, count, pool_small=self.folds.pool_small))

    @abstractmethod
    def describe(self) -> Message:
        """Which folds these are, in a sentence or two."""

    @abstractmethod
    def label(self) -> Message:
        """The same in a few words, for a caption."""

    @abstractmethod
    def as_code(self) -> str:
        """Python that sets `folds` for scikit-learn, given `y` and the related rows' `groups`."""


class DealtPlan(FoldPlan):
    """Folds that follow from the data and the options."""

    def __init__(self, dealer: Dealer, folds: Folds) -> None:
        super().__init__(dealer, folds)
        self.shuffled = dealer.shuffle
        if dealer.related is not None:
            self.kind, self.column = dealer.related.kind, dealer.related.column
        elif dealer.classes is not None:
            self.kind = "stratified"
        else:
            self.kind = "shuffled" if dealer.shuffle else "in order"

    def describe(self) -> Message:
        return descriptions.sentences(self.dealer, len(self.folds.tests))

    def label(self) -> Message:
        return descriptions.label(self.dealer)

    def as_code(self) -> str:
        return descriptions.code(self.dealer, len(self.folds.tests))


def dealt(
    dealer: Dealer, rows: Ints | None, count: int | None = None, *, pool_small: bool = True
) -> Job[FoldPlan]:
    return DealtPlan(dealer, (yield from dealer.deal(rows, count, pool_small=pool_small)))
