"""From a caller's arguments to a data set, its folds and the terms of a race."""

from collections.abc import Iterable, Mapping
from copy import copy
from numbers import Integral, Real
from typing import Any

import numpy as np

from featrace.analysis.fold_plans import FoldOptions, plan_folds
from featrace.analysis.named_race import Problem, Terms
from featrace.analysis.simulation import LIMITS
from featrace.api.indexes import check_indexes, index_dates
from featrace.api.input_guard import guarded
from featrace.api.options import COLUMN_LISTS, DEFAULTS
from featrace.api.splits import plan_from_cv
from featrace.data.dataset import Dataset
from featrace.data.simulated.recipes import RECIPES
from featrace.data.simulated.samples import MAX_SEED, Population, Sample, draw
from featrace.data.table import Choices, find_name
from featrace.data.table.arrays import from_arrays, name_of
from featrace.jobs import finish
from featrace.messages import InputError

TABLE_OPTIONS = (
    *("exclude", "include", "category", "as_is", "na", "missing"),
    *("exclude_rows", "groups", "time"),
)
_PLAIN = Choices()
_NO_READING = frozenset({"names", "cv", "folds", "fold_seed"})  # these change no cell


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
    options: Mapping[str, Any],
    rule: str = "cv",
    threshold: Any = None,
    size: Any = None,
) -> Problem:
    """`options` are those of `Options`. Only the ones that say something are looked at."""
    given = {}
    for key, value in options.items():
        if key not in DEFAULTS:
            raise TypeError(f"There is no argument {min(options.keys() - DEFAULTS)!r} here.")
        if value is not None and value is not DEFAULTS[key]:
            given[key] = value
    if isinstance(X, Dataset) != (y is None):
        raise InputError("Give either a sample, or both X and y.")
    if threshold is not None and not hasattr(threshold, "__float__"):
        raise InputError(f"The threshold must be a number, not {threshold!r}.")
    if isinstance(X, Dataset):
        dataset, keep = guarded(copy(X)), _kept_of_sample(X, given)
    else:
        dataset = guarded(_dataset(X, y, given))
        keep = dataset.keep
    terms = Terms(rule, threshold, tuple(keep), _whole("size", size))
    folds = fold_options(dataset, given.get("folds"), given.get("shuffle"), given.get("fold_seed"))
    if "cv" not in given:
        return Problem(dataset, finish(plan_folds(dataset, folds)), terms)
    if y is None:
        X, y = dataset.X, dataset.y
    return Problem(*plan_from_cv(dataset, folds, X, y, given), terms)


def fold_options(dataset: Dataset, count: Any, shuffle: Any, seed: Any) -> FoldOptions:
    """A sample's rows come in no order, so they are shuffled only on request."""
    seed = _whole("fold_seed", seed) or 0
    if shuffle not in (None, True, False):
        raise InputError(f"shuffle must be True or False, not {shuffle!r}.")
    if shuffle is None:
        shuffle = seed != 0 or not isinstance(dataset, Sample)
    if seed and not shuffle:
        raise InputError("A seed for the folds means nothing if the rows are not shuffled.")
    return FoldOptions(_whole("folds", count), not shuffle, seed)


def _kept_of_sample(sample: Dataset, given: Mapping[str, Any]) -> tuple[str, ...]:
    if "names" in given:
        raise InputError("A sample has its own names. To rename them, give its X and y.")
    foreign = [name for name in TABLE_OPTIONS if name in given and _listed(given[name])]
    if given.get("family", sample.family) != sample.family:
        foreign.append("family")
    if foreign:
        raise InputError(f"{foreign[0]} does not go with a sample. Give its X, y and names.")
    named = _named("keep", given.get("keep", ()), sample.X, sample.names)
    return tuple(find_name(name, sample.names) for name in named)


def _dataset(X: Any, y: Any, given: Mapping[str, Any]) -> Dataset:
    if isinstance(y, str):
        raise InputError("Give the target's values as y, not its name.")
    names = given.get("names")
    plain = _NO_READING.issuperset(given)
    values = {} if plain else {k: given[k] for k in ("groups", "time") if _is_several(given.get(k))}
    check_indexes(X, y=y, **values)
    choices = _PLAIN if plain else _choices(X, names, {k: given[k] for k in given.keys() - values})
    dataset = from_arrays(X, y, names, choices, **values)
    if dataset.related is None and not choices.shuffle and (dates := index_dates(X)) is not None:
        return from_arrays(X, y, names, choices, time=dates)
    return dataset


def _choices(X: Any, names: Any, given: Mapping[str, Any]) -> Choices:
    lists = {key: frozenset(_named(key, given.get(key, ()), X, names)) for key in COLUMN_LISTS}
    one = {key: _named(key, given[key], X, names)[0] for key in ("groups", "time") if key in given}
    na = given.get("na", {})
    if not isinstance(na, Mapping):
        raise InputError(f"na takes a mapping such as {{'age': 999}}, not {na!r}.")
    rows = [_whole("exclude_rows", row) for row in _listed(given.get("exclude_rows", ()))]
    return Choices(
        keep=lists["keep"],
        exclude=lists["exclude"],
        include=lists["include"],
        categories=lists["category"],
        as_is=lists["as_is"],
        na=frozenset(
            (_named("na", [column], X, names)[0], str(value))
            for column, values in na.items()
            for value in _listed(values)
        ),
        missing=given.get("missing"),
        group=one.get("groups"),
        time=one.get("time"),
        shuffle=bool(given.get("shuffle")),
        family=given.get("family"),
        without_rows=frozenset(row for row in rows if row is not None),
    )


def _named(option: str, columns: Any, X: Any, names: Any) -> list[str]:
    found = []
    for column in _listed(columns):
        if column is None or isinstance(column, bool | np.bool_):
            raise InputError(f"{option} takes the names or positions of columns, not {column!r}.")
        found.append(name_of(column, X, names))
    return found


def _is_several(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _listed(value: Any) -> list[Any]:
    return list(value) if _is_several(value) else [value]


def _whole(option: str, number: Any) -> int | None:
    if number is None:
        return None
    if isinstance(number, bool) or not isinstance(number, Integral):
        raise InputError(f"{option} takes a whole number, not {number!r}.")
    return int(number)
