"""Refuse a race that its table cannot give: too large a size, too few rows, a constant target."""

from numbers import Integral

import numpy as np

from featrace.data.dataset import Dataset
from featrace.engine.folds import Folds
from featrace.engine.rules import Judge
from featrace.messages import InputError, Message

MAX_FOLD_CELLS = 30_000_000  # folds × columns², which the fits' memory is a multiple of


def check_size(size: object, kept: int, features: int) -> None:
    if size is None:
        return
    if isinstance(size, bool) or not isinstance(size, Integral) or not 0 <= int(size) <= features:
        raise InputError(
            Message(
                "The size must be a whole number of features from {least} to {most}, not {size}.",
                least=kept,
                most=features,
                size=repr(size) if isinstance(size, str) else size,
            )
        )
    if int(size) < kept:
        raise InputError(
            Message(
                "The size counts the features that are forced in, so it must be at least {least}.",
                least=kept,
            )
        )


def check_rows(judge: Judge, keep: frozenset[int], size: int | None) -> None:
    if judge.capacity < 0:
        raise InputError(Message("There are too few rows for this rule. Use another, or add rows."))
    if not judge.can_fit(keep):
        raise InputError(Message("There are too few rows to fit the features that are forced in."))
    if size is None:
        return
    narrowest = sorted(judge.features - keep, key=judge.widths.__getitem__)
    if not judge.can_fit(keep.union(narrowest[: size - len(keep)])):
        raise InputError(
            Message("There are too few rows to fit {n} features. Ask for a smaller size.", n=size)
        )


def check_folds(dataset: Dataset, folds: Folds) -> None:
    most = MAX_FOLD_CELLS // (dataset.X.shape[1] + 2) ** 2
    if len(folds.tests) > most:
        raise InputError(Message("With this many columns, use at most {most} folds.", most=most))
    if dataset.classes is None:
        return
    most = max(10, MAX_FOLD_CELLS // len(dataset.y) // 2)  # such a fit weighs every row in each
    if len(folds.tests) > most:
        raise InputError(
            Message(
                "With this many rows and a yes-or-no target, use at most {most} folds.", most=most
            )
        )


def check_target(dataset: Dataset, folds: Folds) -> None:
    y, groups = dataset.y, folds.tests if folds.trains is None else [np.arange(len(dataset.y))]
    first, last = y.item(groups[0][0]), y.item(groups[-1][-1])
    if first == last and not any((y[rows] != first).any() for rows in groups):
        raise InputError(
            Message(
                'The target "{name}" never varies: there is nothing to predict.',
                name=dataset.target,
            )
        )
