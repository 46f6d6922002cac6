"""Splits that a caller has made. What they keep together is unknown, so they are reused."""

import numpy as np

from featrace.analysis.fold_plans.dealer import Dealer
from featrace.analysis.fold_plans.plan import FoldPlan, dealt
from featrace.data.dataset import Related, too_few_rows
from featrace.engine.arrays import Ints
from featrace.engine.folds import Folds
from featrace.jobs import Job
from featrace.messages import Message

MOST_REUSED = 20  # more inner folds than this cost much and add little


class GivenPlan(FoldPlan):
    """The dealer makes the folds of a part, or of a resample, where the caller's cannot serve."""

    kind = "given"

    def __init__(self, dealer: Dealer, folds: Folds) -> None:
        if _in_order(folds):
            dealer = dealer._replace(shuffle=False, classes=None)
        super().__init__(dealer, folds)

    def within(self, fold: int) -> Job[FoldPlan]:
        others = [*self.folds.tests[:fold], *self.folds.tests[fold + 1 :]]
        if self.folds.trains is not None or len(others) < 2:
            return (yield from super().within(fold))
        if len(others) < MOST_REUSED:
            return GivenPlan(self.dealer, self.folds._replace(tests=others))
        if max(map(len, others)) == 1:
            return (yield from super().within(fold))
        fold_of = np.zeros(len(self.dealer.y), np.intp)
        for number, test in enumerate(others):
            fold_of[test] = number
        merger = self.dealer._replace(related=Related("groups", None, fold_of))
        return (yield from dealt(merger, self.folds.training_rows(fold)))

    def _resampled(self, rows: Ints, seed: int) -> Job[FoldPlan]:
        if self.folds.trains is not None:
            return (yield from super()._resampled(rows, seed))
        draws = np.bincount(rows, minlength=len(self.dealer.y))
        tests = [test.repeat(draws[test]) for test in self.folds.tests if draws[test].any()]
        if len(tests) < 2:
            raise too_few_rows(len(rows))
        return GivenPlan(self.dealer, self.folds._replace(tests=tests))

    def describe(self) -> Message:
        return Message("The {k} folds are the splits that were given.", k=len(self.folds.tests))

    def label(self) -> Message:
        return Message("given folds")

    def as_code(self) -> str:
        splits = [
            (self.folds.training_rows(fold).tolist(), test.tolist())
            for fold, test in enumerate(self.folds.tests)
        ]
        return f"folds = {splits}"


def _in_order(folds: Folds) -> bool:
    """Whether every split tests on one run of rows, as a time-ordered splitter's do."""
    runs = all(test.max() - test.min() + 1 == len(test) for test in folds.tests)
    if folds.trains is None:
        return runs and max(map(len, folds.tests)) > 1
    splits = zip(folds.trains, folds.tests, strict=True)
    return runs or all(train.max() < test.min() for train, test in splits)
