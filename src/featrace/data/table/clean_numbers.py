"""Numbers that the reader would leave as they are, told without a look at each column in turn."""

import math
from collections.abc import Sequence

import numpy as np

from featrace.data.table.identifiers import number_labels
from featrace.data.table.missing_codes import may_hold_code, missing_codes
from featrace.data.table.summary_rows import summary_rows
from featrace.engine.arrays import Floats
from featrace.jobs import finish


def are_clean(X: Floats, y: Floats, titles: Sequence[str] | None = None) -> bool:
    """Whether every cell is finite and no missing code.

    With a frame's `titles`, the target's last: also whether every column and row would stay.
    """
    lows, highs = _extremes(X)  # NaN shows in both
    ranges = [*zip(lows, highs, strict=True), (float(y.min()), float(y.max()))]
    for place, (low, high) in enumerate(ranges):
        if not (math.isfinite(low) and math.isfinite(high)):
            return False
        if may_hold_code(low, high) and missing_codes(X[:, place] if place < len(lows) else y):
            return False
    if titles is None:
        return True
    columns = [*X.T, y]
    return not (
        any(low == high for low, high in ranges)
        or any(map(number_labels, titles, columns))
        or finish(summary_rows(columns, ()))
    )


def _extremes(X: Floats) -> tuple[list[float], list[float]]:
    # numpy is slow to reduce many short rows, so they are first taken 32 abreast.
    if X.flags.c_contiguous and (count := len(X) // 32) > 10:
        abreast, width = X[: 32 * count].reshape(count, -1), X.shape[1]
        ends = (abreast.min(axis=0), abreast.max(axis=0))
        X = np.concatenate([*(end.reshape(-1, width) for end in ends), X[32 * count :]])
    return X.min(axis=0).tolist(), X.max(axis=0).tolist()
