"""What a pandas index says of the rows: whether they match, and when they were recorded."""

from typing import Any

from featrace.analysis.fold_plans import FOLDS
from featrace.messages import InputError


def check_indexes(X: Any, **others: Any) -> None:
    """Rows are matched by position. Refuse pandas indexes that suggest another matching."""
    first = getattr(X, "index", None)
    if not hasattr(first, "equals"):
        return
    for name, values in others.items():
        if hasattr(second := getattr(values, "index", None), "equals"):
            _check_index(first, second, name)


def _check_index(first: Any, second: Any, name: str) -> None:
    if len(first) != len(second) or first.equals(second):
        return
    if set(first) == set(second):
        raise InputError(
            f"X and {name} have the same index in a different order. Use {name}.loc[X.index]."
        )
    for renumbered, other in ((first, second), (second, first)):
        # Beside 0, 1, 2, ..., only what is left of that numbering suggests other rows.
        left_over = other.dtype.kind in "iu" and other.is_monotonic_increasing
        if not left_over and list(renumbered) == list(range(len(other))):
            return
    raise InputError(
        f"X and {name} have different indexes, as they do when each has dropped its own rows. Give "
        f"both the same rows (gaps are allowed), or {name}.to_numpy() to match them by position."
    )


def index_dates(X: Any) -> Any:
    """A frame's index, if it is one of dates: a time series keeps them there, not in a column."""
    index: Any = getattr(X, "index", None)
    kind = getattr(index, "inferred_type", None)
    if kind not in ("datetime64", "period") or index.hasnans or index.nunique() < FOLDS:
        return None
    return index.to_timestamp() if kind == "period" else index
