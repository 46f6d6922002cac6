"""From a caller's arguments to a data set, its folds and the terms of a race."""

from collections.abc import Iterable, Sequence, Sized
from numbers import Integral, Real
from typing import Any

import numpy as np

from featrace.analysis.fold_plans import FoldOptions, dealer_for, plan_folds
from featrace.analysis.fold_plans.given import GivenPlan
from featrace.analysis.named_race import Problem, Terms
from featrace.analysis.simulation import LIMITS
from featrace.data.dataset import Dataset
from featrace.data.simulated.recipes import RECIPES
from featrace.data.simulated.samples import MAX_SEED, Population, Sample, draw
from featrace.data.table.arrays import from_arrays
from featrace.data.table.names import find_name
from featrace.engine.arrays import Ints
from featrace.engine.folds import Folds, from_splits
from featrace.messages import InputError

_CV_FORMS = "cv must be a number of folds, a splitter, or (train, test) pairs."


def checked_sample(
    data: str, seed: int, rows: int | None, features: int | None, noise: float
) -> Sample:
    if data not in RECIPES:
        raise InputError(f"There is no data set {data!r}. Choose from {', '.join(RECIPES)}.")
    recipe = RECIPES[data]
    rows = recipe.rows if rows is None else rows
    features = recipe.width if features is None else features
    limits = {"seed": (0, MAX_SEED), **LIMITS}
    for name, number in (("seed", seed), ("rows", rows), ("features", features), ("noise", noise)):
        low, high = limits[name]
        kind, word = (Real, "number") if name == "noise" else (Integral, "whole number")
        if not (isinstance(number, kind) and low <= float(number) <= high):
            raise InputError(f"The {name} must be a {word} from {low} to {high}, not {number!r}.")
    return draw(Population(data, int(features), float(noise)), int(seed), int(rows))


def problem_from(
    X: Any,
    y: Any,
    names: Sequence[str] | None,
    rule: str,
    threshold: Any,
    keep: Any,
    cv: Any,
) -> Problem:
    if isinstance(X, Dataset) != (y is None):
        raise InputError("Give either a sample, or both X and y.")
    if isinstance(X, Dataset) and names is not None:
        raise InputError("A sample has its own names. To rename them, give its X and y.")
    if isinstance(y, str):
        raise InputError("Give the target's values as y, not its name.")
    if _is_reordered(getattr(X, "index", None), getattr(y, "index", None)):
        raise InputError("X and y have the same index in a different order. Use y.loc[X.index].")
    dataset = X if isinstance(X, Dataset) else from_arrays(X, y, names)
    if threshold is not None and not hasattr(threshold, "__float__"):
        raise InputError(f"The threshold must be a number, not {threshold!r}.")
    several = isinstance(keep, Iterable) and not isinstance(keep, str)
    terms = Terms(rule, threshold, kept_names(dataset, keep if several else [keep]))
    if cv is None:
        return Problem(
            dataset, plan_folds(dataset, FoldOptions(in_order=isinstance(X, Sample))), terms
        )
    if isinstance(cv, Integral):
        return Problem(dataset, plan_folds(dataset, FoldOptions(int(cv), True, 0, False)), terms)
    given = (dataset.X, dataset.y) if y is None else (X, y)
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise InputError(_CV_FORMS)
    return Problem(
        dataset,
        GivenPlan(
            dealer_for(dataset, FoldOptions()),
            _folds(dataset, cv.split(*given) if hasattr(cv, "split") else cv),
        ),
        terms,
    )


def kept_names(dataset: Dataset, keep: Iterable[Any]) -> tuple[str, ...]:
    kept = []
    for feature in keep:
        if isinstance(feature, bool) or not isinstance(feature, str | int | np.integer):
            raise InputError(f"keep takes the names or positions of features, not {feature!r}.")
        if isinstance(feature, str) and feature in dataset.set_aside:
            reason = dataset.set_aside[feature]
            raise InputError(f"{feature!r} cannot be kept, since it is set aside: {reason}")
        if isinstance(feature, str):
            kept.append(find_name(feature, dataset.names))
        elif dataset.set_aside:  # positions would no longer be those of the caller's columns
            raise InputError("Some columns are set aside, so name the features to keep.")
        elif 0 <= feature < len(dataset.names):
            kept.append(dataset.names[feature])
        else:
            raise InputError(f"There is no feature at position {feature}.")
    return tuple(kept)


def _is_reordered(first: Any, second: Any) -> bool:
    """Rows are matched by position, which for these two pandas indexes would be a mistake."""
    if not (hasattr(first, "equals") and hasattr(second, "equals")) or first.equals(second):
        return False
    return set(first) == set(second)


def _folds(dataset: Dataset, splits: Iterable[tuple[Any, Any]]) -> Folds:
    """The caller's splits index the rows as given, some of which may have been dropped."""
    rows = len(dataset.y)
    places = np.full(rows + dataset.rows_dropped, -1)
    places[slice(None) if dataset.kept_rows is None else dataset.kept_rows] = np.arange(rows)

    def surviving(indices: Any) -> Ints:
        try:
            found: Ints = places[np.asarray(indices)]
        except IndexError as error:
            raise InputError(f"A split in cv does not index the {len(places)} rows.") from error
        return found[found >= 0]

    listed = list(splits)
    if not all(isinstance(split, Sized) and len(split) == 2 for split in listed):
        raise InputError(_CV_FORMS)
    pairs = [(surviving(train), surviving(test)) for train, test in listed]
    if not pairs or any(len(train) < 2 or len(test) == 0 for train, test in pairs):
        raise InputError("Every split in cv needs at least 2 training rows and 1 test row.")
    return from_splits(pairs, rows)
