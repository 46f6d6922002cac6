"""What some columns cannot predict of another, and of the target: an added-variable plot."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.linear.factors import Reduction


class Leftovers(NamedTuple):
    feature: Floats  # (row,)
    target: Floats  # (row,)
    explained: float  # the share of the column's variance that the others do predict


def leftovers(
    reduction: Reduction, column: int, others: Sequence[int], X: Floats, y: Floats
) -> Leftovers:
    """The fits are to every row of the table. `X` and `y` are the rows to plot."""
    factor, given, both = reduction.whole.train[0], list(others), [column, -1]
    slopes = np.linalg.lstsq(factor[:, given], factor[:, both], rcond=1e-11)[0]
    scaled = (np.column_stack([X, y]) - reduction.means) / reduction.scales
    left = (scaled[:, both] - scaled[:, given] @ slopes) * reduction.scales[both]
    explained = float(np.square(factor[:, given] @ slopes[:, 0]).sum())
    return Leftovers(left[:, 0], left[:, 1], explained)
