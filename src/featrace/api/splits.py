"""The `cv` argument: a number, a splitter or (train, test) pairs, as scikit-learn reads them."""

from collections.abc import Iterable, Mapping, Sized
from dataclasses import replace
from typing import Any

import numpy as np

from featrace.analysis.fold_plans import FoldOptions, FoldPlan, dealer_for, plan_folds
from featrace.analysis.fold_plans.given import GivenPlan
from featrace.data.dataset import Dataset, Related
from featrace.engine.arrays import Ints
from featrace.engine.folds import Folds, from_splits
from featrace.jobs import finish
from featrace.messages import InputError, Message, in_quotes

_FORMS = "cv must be a number of folds, a splitter, or (train, test) pairs."
_WHOLE = int | np.integer


def plan_from_cv(
    dataset: Dataset, options: FoldOptions, X: Any, y: Any, given: Mapping[str, Any]
) -> tuple[Dataset, FoldPlan]:
    """The plan, and the data set with a note if the plan parts rows that look related."""
    cv, related = given["cv"], dataset.related
    asked = "groups" in given or "time" in given
    if options.count is not None:
        raise InputError("Give either folds or cv, not both.")
    if isinstance(cv, _WHOLE):
        in_order = not (options.seed or given.get("shuffle"))
        unrelated = dataset if asked or related is None else replace(dataset, related=None)
        plan = finish(
            plan_folds(unrelated, FoldOptions(int(cv), in_order, options.seed, pool_small=False))
        )
    else:
        splits = _split(cv, X, y, _groups(dataset, X, given.get("groups")))
        plan = GivenPlan(dealer_for(dataset, options), _folds(dataset, splits))
    if related is None or not _parts(plan.folds, related):
        return dataset, plan
    if asked:
        raise InputError(
            "cv trains and tests on rows that groups or time say are related. Leave cv out, or "
            "give a splitter that keeps them apart, such as GroupKFold."
        )
    note = Message(
        "Some rows look related, by {name}, and cv parts them, so the scores may be too high. "
        "Leave cv out to keep them together.",
        name=in_quotes(related.column) if related.column else Message("being copies"),
    )
    return replace(dataset, notes=(*dataset.notes, note)), plan


def _groups(dataset: Dataset, X: Any, groups: Any) -> Any:
    """The values themselves, since a splitter may depend on their order."""
    if groups is None or np.ndim(groups) or dataset.related is None:
        return groups
    place = dataset.given_names.index(dataset.related.column or "")
    return X[X.columns[place]] if hasattr(X, "columns") else np.asarray(X)[:, place]


def _split(cv: Any, X: Any, y: Any, groups: Any) -> list[Any]:
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise InputError(_FORMS)
    if isinstance(cv, type):
        raise InputError(f"cv is the class {cv.__name__}. Give a splitter: {cv.__name__}().")
    try:
        if hasattr(cv, "split"):
            cv = cv.split(X, y) if groups is None else cv.split(X, y, groups)
        splits = list(cv)
    except ValueError as error:
        if groups is None and "groups" in str(error):
            raise InputError("This splitter needs each row's group. Give groups=.") from error
        raise InputError(f"cv cannot split these rows: {error}") from error
    if not splits:
        raise InputError(
            "cv has no splits. A generator is used up after one use: give list(splits) or the "
            "splitter itself."
        )
    if not all(isinstance(split, Sized) and len(split) == 2 for split in splits):
        raise InputError(_FORMS)
    return splits


def _folds(dataset: Dataset, splits: list[Any]) -> Folds:
    """The caller's splits index the rows as given, some of which may have been dropped."""
    rows = len(dataset.y)
    places = np.full(dataset.rows_given, -1)
    places[slice(None) if dataset.kept_rows is None else dataset.kept_rows] = np.arange(rows)

    def surviving(indices: Any) -> Ints:
        try:
            found: Ints = places[np.asarray(indices)]
        except IndexError as error:
            raise InputError(f"A split in cv does not index the {len(places)} rows.") from error
        return found[found >= 0]

    pairs = [(surviving(train), surviving(test)) for train, test in splits]
    if any(len(train) < 2 or len(test) == 0 for train, test in pairs):
        raise InputError("Every split in cv needs at least 2 training rows and 1 test row.")
    return from_splits(pairs, rows)


def _parts(folds: Folds, related: Related) -> bool:
    """Whether some fold trains on one of its held-out groups, or amid its held-out times."""
    for fold, test in enumerate(folds.tests):
        tested, trained = related.codes[test], related.codes[folds.training_rows(fold)]
        if related.kind == "time":
            shared = (tested.min() < trained) & (trained < tested.max())
        else:
            shared = np.isin(trained, tested)
        if shared.any():
            return True
    return False
