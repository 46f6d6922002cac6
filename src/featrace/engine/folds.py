"""Which rows each fold holds out."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Ints
from featrace.engine.shuffling import shuffle_each
from featrace.jobs import Job, finish

SMALL_FOLD = 10  # with fewer rows, one fold's R² means little


class Folds(NamedTuple):
    tests: Sequence[Ints]
    trains: Sequence[Ints] | None = None  # None: each fold trains on all the other folds
    pool_small: bool = True  # pool the predictions of small folds, rather than average their R²

    def training_rows(self, fold: int) -> Ints:
        if self.trains is not None:
            return self.trains[fold]
        # Counting puts them in order far sooner than the browser's sort does.
        counts = np.bincount(np.concatenate([*self.tests[:fold], *self.tests[fold + 1 :]]))
        return np.arange(len(counts)).repeat(counts)


def blocks(
    rows: int, count: int, *, shuffle: bool = False, seed: int = 0, pool_small: bool = True
) -> Folds:
    """The folds of scikit-learn's `KFold(count)`, shuffled as with `random_state=seed`."""
    order = (
        in_turn(finish(plain(rows, count, shuffle=True, seed=seed))) if shuffle else np.arange(rows)
    )
    return Folds(cut(order, _sizes(rows, count)), None, pool_small)


def plain(rows: int, count: int, *, shuffle: bool = False, seed: int = 0) -> Job[Ints]:
    """Each row's fold under scikit-learn's `KFold(count)`."""
    fold_of = np.arange(count).repeat(_sizes(rows, count))
    if shuffle:
        yield 0
        order = np.arange(rows)
        yield from shuffle_each([order], seed)
        yield 0
        fold_of[order] = fold_of.copy()
    return fold_of


def stratified(classes: Flags, count: int, *, shuffle: bool = False, seed: int = 0) -> Job[Ints]:
    """Each row's fold under scikit-learn's `StratifiedKFold(count)`."""
    like_first = classes == classes[0]
    strata, hands, dealt = (like_first, ~like_first), [], 0
    for size in map(int, map(np.count_nonzero, strata)):
        sizes, first = _sizes(size, count), -dealt % count  # the deal goes on where it stopped
        hands.append(np.arange(count).repeat(sizes[first:] + sizes[:first]))
        dealt += size
    yield 0
    if shuffle:
        yield from shuffle_each(hands, seed)
    yield 0
    fold_of = np.empty(len(classes), np.intp)
    for members, hand in zip(strata, hands, strict=True):
        fold_of[members] = hand
    return fold_of


def in_turn(fold_of: Ints) -> Ints:
    """The rows of the first fold, then of the second, and so on. Short integers sort by radix."""
    return fold_of.astype(np.min_scalar_type(fold_of.max())).argsort(kind="stable")


def cut(rows: Ints, sizes: Iterable[int]) -> list[Ints]:
    return [rows[start:stop] for start, stop in pairwise(accumulate(sizes, initial=0))]


def _sizes(rows: int, count: int) -> list[int]:
    size, longer = divmod(rows, count)
    return [size + 1] * longer + [size] * (count - longer)


def from_splits(splits: Sequence[tuple[Ints, Ints]], rows: int) -> Folds:
    """Any (train, test) pairs. Those that are a k-fold split get its cheaper reduction."""

    def covers_once(parts: Sequence[Ints]) -> bool:
        return bool((np.bincount(np.concatenate(parts), minlength=rows) == 1).all())

    tests = [test for _, test in splits]
    k_fold = covers_once(tests) and all(covers_once(split) for split in splits)
    return Folds(tests, None if k_fold else [train for train, _ in splits], pool_small=False)
