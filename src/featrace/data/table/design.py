"""From a table and the user's choices to the numeric columns that race."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from featrace.data.dataset import FEWEST_ROWS, Dataset, too_few_rows
from featrace.data.table.cells import shown
from featrace.data.table.columns import Column, Table
from featrace.data.table.identifiers import are_years
from featrace.data.table.levels import MOST_LEVELS, Levels
from featrace.data.table.limits import Limits, check_cells, check_features
from featrace.data.table.names import find_name, quoted_list
from featrace.messages import InputError, _

_TARGET_NAMES = frozenset({"y", "target", "response", "outcome", "label", "objetivo"})

Feature = NDArray[np.float64] | Levels


class Choices(NamedTuple):
    target: str
    exclude: frozenset[str] = frozenset()
    include: frozenset[str] = frozenset()  # set aside, and brought back
    categories: frozenset[str] = frozenset()  # read as levels, whatever their cells are


def suggest_target(table: Table) -> str:
    """A column that is named like a target, or else the last one that measures something."""
    numeric = [column for column in table.columns if column.kind in ("number", "faulty")]
    numeric = numeric or [column for column in table.columns if column.values is not None]
    if not numeric:
        raise InputError(_("The table has no column of numbers. Add one to be the target."))
    return max(reversed(numeric), key=_target_merit).name


def _target_merit(column: Column) -> tuple[bool, bool]:
    values = column.values
    dull = values is not None and (column.levels == 2 or are_years(values[:100]))
    return column.name.casefold() in _TARGET_NAMES, not dull


def prepare(table: Table, choices: Choices) -> Dataset:
    """The complete rows of the chosen columns, with a 0/1 column for each later level."""
    names = table.names
    exclude, include, categories = (
        frozenset(find_name(name, names) for name in sorted(chosen)) for chosen in choices[1:]
    )
    target = table.columns[names.index(find_name(choices.target, names))]
    if target.name in exclude | categories:
        raise InputError(
            _(
                'Column "{name}" is the target, so it cannot be left out or be a category. '
                "Choose another target, or undo that choice.",
                name=shown(target.name),
            )
        )
    others = [c for c in table.columns if c is not target and c.name not in exclude]
    return assemble(
        others, target, Choices(target.name, exclude, include, categories), table.limits
    )


def assemble(
    columns: Sequence[Column], target: Column, choices: Choices, limits: Limits
) -> Dataset:
    y = target.as_numbers()
    wanted = choices.include | choices.categories
    used = [column for column in columns if column.kind != "aside" or column.name in wanted]
    set_aside = {column.name: column.reason for column in columns if column not in used}
    check_features(len(used), limits)
    faulty = [c for c in used if c.kind == "faulty" and c.name not in choices.categories]
    features = {c.name: _feature(c, c.name in choices.categories) for c in used if c not in faulty}
    _check_faults(faulty)
    missing = {column.name: column.missing for column in (*used, target) if column.missing}
    kept = _complete_rows([y, *features.values()]) if missing else None
    check_rows(len(y) if kept is None else len(kept), missing)
    y = y if kept is None else y[kept]
    if y.min() == y.max():
        raise InputError(
            _(
                'The target "{name}" has the same value in every complete row, so there is '
                "nothing to predict. Choose another target.",
                name=shown(target.name),
            )
        )
    orders = {n: _level_order(f, kept) for n, f in features.items() if isinstance(f, Levels)}
    for name in list(features) if kept is not None else ():
        if _is_constant(features[name], kept):
            set_aside[name] = _("It has the same value in every complete row.")
            del features[name]
            orders.pop(name, None)
    _check_some_feature(features, set_aside)
    return Dataset(
        X=_design_matrix(features, orders, kept, len(y), limits),
        y=y,
        names=tuple(features),
        target=target.name,
        levels={
            name: tuple(feature.labels[code] for code in orders[name])
            for name, feature in features.items()
            if isinstance(feature, Levels)
        },
        rows_dropped=target.rows - len(y),
        missing=missing,
        set_aside=set_aside,
        kept_rows=kept,
    )


def _check_faults(faulty: Sequence[Column]) -> None:
    if not faulty:
        return
    first, *others = faulty
    sentences = [first.reason]
    if first.can_be_category and 2 * first.levels <= first.rows - first.missing:
        sentences.append(_("If its values are labels, treat it as a category."))
    if others:
        names = quoted_list([column.name for column in others])
        sentences.append(_("There are such cells in {names} too.", names=names))
    raise InputError(" ".join(sentences))


def _feature(column: Column, as_category: bool) -> Feature:
    if as_category:
        if levels := column.as_levels():
            return levels
        raise InputError(
            _(
                'Column "{name}" cannot be a category, which needs 2 to {limit} different values, '
                "some of them repeated. Leave the column as it is, or leave it out.",
                name=shown(column.name),
                limit=MOST_LEVELS,
            )
        )
    if column.kind == "aside" and not column.can_return:
        raise InputError(
            _(
                'Column "{name}" cannot be a feature. {reason} Leave it out.',
                name=shown(column.name),
                reason=column.reason,
            )
        )
    return column.text or column.as_numbers()


def _complete_rows(features: Sequence[Feature]) -> NDArray[np.intp]:
    incomplete = _is_empty(features[0])
    for feature in features[1:]:
        incomplete |= _is_empty(feature)
    return np.flatnonzero(~incomplete)


def _is_empty(feature: Feature) -> NDArray[np.bool_]:
    return feature.codes < 0 if isinstance(feature, Levels) else np.isnan(feature)


def check_rows(count: int, missing: Mapping[str, int], fewest: int = FEWEST_ROWS) -> None:
    if count >= fewest:
        return
    if not missing:
        raise too_few_rows(count)
    raise InputError(
        _(
            "Too few rows are complete ({count}). Fill in or leave out the columns with the most "
            "empty cells: {names}.",
            count=count,
            names=quoted_list(sorted(missing, key=lambda name: -missing[name])[:3]),
        )
    )


def _is_constant(feature: Feature, kept: NDArray[np.intp] | None) -> bool:
    values = (feature.codes if isinstance(feature, Levels) else feature)[kept]
    return bool(values.min() == values.max())


def _check_some_feature(features: Mapping[str, Feature], set_aside: Mapping[str, str]) -> None:
    if features:
        return
    if not set_aside:
        raise InputError(_("No column is left to be a feature. Use one besides the target."))
    reasons = (f'"{shown(name)}": {reason}' for name, reason in list(set_aside.items())[:5])
    raise InputError(
        _(
            "No column is left to be a feature. Add one, or bring back one that was set aside. "
            "{reasons}",
            reasons=" ".join(reasons),
        )
    )


def _level_order(levels: Levels, kept: NDArray[np.intp] | None) -> list[int]:
    """The codes that occur: the commonest, which is the baseline, and then the rest in order."""
    counts = np.bincount(levels.codes if kept is None else levels.codes[kept])
    baseline = int(counts.argmax())
    return [baseline, *(code for code in np.flatnonzero(counts).tolist() if code != baseline)]


def _design_matrix(
    features: Mapping[str, Feature],
    orders: Mapping[str, list[int]],
    kept: NDArray[np.intp] | None,
    rows: int,
    limits: Limits,
) -> NDArray[np.float64]:
    width = len(features) + sum(len(order) - 2 for order in orders.values())
    if orders and (width > limits.design_columns or rows * width > limits.all_cells):
        raise InputError(
            _(
                "With a column for each level of a category the table has {count:,} columns, and "
                "the limit for {rows:,} rows is {limit:,}. Leave out a category with many levels, "
                'such as "{name}".',
                count=width,
                rows=rows,
                limit=min(limits.design_columns, limits.all_cells // rows),
                name=shown(max(orders, key=lambda name: len(orders[name]))),
            )
        )
    check_cells(rows * width, limits)
    X = np.empty((rows, width), order="F")
    places = iter(X.T)
    chosen = slice(None) if kept is None else kept
    for name, feature in features.items():
        if isinstance(feature, Levels):
            codes = feature.codes[chosen]
            for code in orders[name][1:]:
                next(places)[:] = codes == code
        else:
            next(places)[:] = feature[chosen]
    return X
