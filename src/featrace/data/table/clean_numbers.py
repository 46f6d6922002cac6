"""Numbers that the reader would leave as they are, told without a look at each column in turn."""

import math
from collections.abc import Sequence
from itertools import compress, count
from operator import eq

import numpy as np

from featrace.data.table.identifiers import number_labels
from featrace.data.table.missing_codes import may_hold_code, missing_codes
from featrace.data.table.summary_rows import summary_rows
from featrace.engine.arrays import Floats
from featrace.jobs import finish

_ABREAST = 32


def are_clean(X: Floats, y: Floats, titles: Sequence[str] | None = None) -> bool:
    """Whether every cell is finite and no missing code.

    With a frame's `titles`, the target's last: also whether every column and row would stay.
    """
    lows, highs = _extremes(X, y)  # NaN shows in both
    if not all(map(math.isfinite, lows + highs)):
        return False
    for place in compress(count(), map(may_hold_code, lows, highs)):
        if finish(missing_codes(X[:, place] if place < X.shape[1] else y)):
            return False
    if titles is None:
        return True
    columns = [*X.T, y]
    return not (
        any(map(eq, lows, highs))
        or any(map(finish, map(number_labels, titles, columns)))
        or finish(summary_rows(columns, ()))
    )


def _extremes(X: Floats, y: Floats) -> tuple[list[float], list[float]]:
    """Of each column, and then of y. numpy reduces a few long rows faster than many short ones."""
    if len(X) <= _ABREAST**2:
        columns = np.empty((X.shape[1] + 1, len(X)))
        columns[:-1], columns[-1] = X.T, y
        return np.minimum.reduce(columns, 1).tolist(), np.maximum.reduce(columns, 1).tolist()
    if X.flags.c_contiguous:
        joined = len(X) - len(X) % _ABREAST
        abreast, width = X[:joined].reshape(joined // _ABREAST, -1), X.shape[1]
        ends = (abreast.min(axis=0), abreast.max(axis=0))
        X = np.concatenate([*(end.reshape(-1, width) for end in ends), X[joined:]])
    return [*X.min(axis=0).tolist(), float(y.min())], [*X.max(axis=0).tolist(), float(y.max())]
