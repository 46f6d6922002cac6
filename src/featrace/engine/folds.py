"""Which rows each fold holds out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Ints

SMALL_FOLD = 10  # with fewer rows, one fold's R² means little


class Folds(NamedTuple):
    tests: Sequence[Ints]
    trains: Sequence[Ints] | None = None  # None: each fold trains on all the other folds
    pool_small: bool = True  # pool the predictions of small folds, rather than average their R²

    def training_rows(self, fold: int) -> Ints:
        if self.trains is not None:
            return self.trains[fold]
        return np.sort(np.concatenate([*self.tests[:fold], *self.tests[fold + 1 :]]))


def blocks(rows: int, count: int, *, shuffle: bool = False, pool_small: bool = True) -> Folds:
    """The folds of scikit-learn's `KFold(count)`, shuffled as with `random_state=0`."""
    # RandomState, unlike Generator, promises the same stream for good.
    order = np.random.RandomState(0).permutation(rows) if shuffle else np.arange(rows)
    size, longer = divmod(rows, count)
    edges = [fold * size + min(fold, longer) for fold in range(count + 1)]
    tests = [order[edges[fold] : edges[fold + 1]] for fold in range(count)]
    return Folds([np.sort(test) for test in tests] if shuffle else tests, None, pool_small)


def from_splits(splits: Sequence[tuple[Ints, Ints]], rows: int) -> Folds:
    """Any (train, test) pairs. Those that are a k-fold split get its cheaper reduction."""

    def covers_once(parts: Sequence[Ints]) -> bool:
        return bool((np.bincount(np.concatenate(parts), minlength=rows) == 1).all())

    tests = [test for _, test in splits]
    k_fold = covers_once(tests) and all(covers_once(split) for split in splits)
    return Folds(tests, None if k_fold else [train for train, _ in splits], pool_small=False)
