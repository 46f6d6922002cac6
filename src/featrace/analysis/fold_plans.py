"""Ways to deal rows into folds. Each splits, splits a part likewise, and explains itself."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from featrace.data.dataset import FEWEST_ROWS, Dataset, too_few_rows
from featrace.engine.arrays import Ints
from featrace.engine.folds import Folds, blocks
from featrace.messages import InputError, Message

FOLDS = 5


class FoldOptions(NamedTuple):
    """What a user has asked of the folds."""

    count: int | None = None  # type: ignore[assignment]  # hides tuple.count
    in_order: bool = False
    seed: int = 0


class FoldPlan(ABC):
    kind: ClassVar[str]
    column: str | None = None
    shuffled: bool | None = None  # None for splits that a caller has made

    def __init__(self, folds: Folds) -> None:
        self.folds = folds

    @abstractmethod
    def within(self, fold: int) -> FoldPlan:
        """Folds of the same kind, of one fold's training rows."""

    def describe(self) -> Message | None:
        return None

    def as_code(self) -> str:
        """The splitter in scikit-learn."""
        shuffle = ", shuffle=True, random_state=0" if self.shuffled else ""
        return f"KFold({len(self.folds.tests)}{shuffle})"


class InOrder(FoldPlan):
    kind, shuffled = "in order", False

    def within(self, fold: int) -> FoldPlan:
        return InOrder(_blocks_of(self.folds.training_rows(fold), shuffle=False))


class Shuffled(FoldPlan):
    kind, shuffled = "shuffled", True

    def within(self, fold: int) -> FoldPlan:
        return Shuffled(_blocks_of(self.folds.training_rows(fold), shuffle=True))

    def describe(self) -> Message:
        return Message(
            "The rows are shuffled into folds, as by KFold({k}, shuffle=True, random_state=0).",
            k=len(self.folds.tests),
        )


class Given(FoldPlan):
    kind = "given"

    def within(self, fold: int) -> FoldPlan:
        tests = self.folds.tests
        if self.folds.trains is None and 2 < len(tests) <= 20:
            # The caller's other folds, which keep whatever groups or strata they were made with.
            return Given(self.folds._replace(tests=[*tests[:fold], *tests[fold + 1 :]]))
        return Shuffled(_blocks_of(self.folds.training_rows(fold), shuffle=True))


def plan_folds(dataset: Dataset, options: FoldOptions) -> FoldPlan:
    folds = _blocks(len(dataset.y), options.count, shuffle=not options.in_order)
    return InOrder(folds) if options.in_order else Shuffled(folds)


def check_fold_count(count: int, rows: int) -> None:
    if rows < FEWEST_ROWS:
        raise too_few_rows(rows)
    if not 2 <= count <= rows:
        raise InputError(Message("With {rows} rows, there can be 2 to {rows} folds.", rows=rows))


def _blocks(rows: int, count: int | None, *, shuffle: bool) -> Folds:
    count = min(FOLDS, rows) if count is None else count
    check_fold_count(count, rows)
    return blocks(rows, count, shuffle=shuffle)


def _blocks_of(rows: Ints, *, shuffle: bool) -> Folds:
    return Folds([rows[test] for test in _blocks(len(rows), None, shuffle=shuffle).tests])
