"""One feature against the target, alone and beside others: the points behind a chip's number."""

from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Floats
from featrace.lab.contest import Contest

MOST_POINTS = 400


class Leftovers(NamedTuple):
    """What some other features cannot predict, of a feature and of the target."""

    feature: Floats
    target: Floats
    explained: float  # the share of the feature's variance that the others do predict


def shown_rows(contest: Contest) -> slice:
    """Every row, or evenly spaced ones if there are too many to draw."""
    return slice(None, None, -(-contest.table.rows // MOST_POINTS))


def leftovers(contest: Contest, feature: int, others: frozenset[int]) -> Leftovers:
    """The points of an added-variable plot, for a feature of one column."""
    table, rows = contest.table, shown_rows(contest)
    spans, factor = table.whole.spans, table.whole.train[0]
    given = [column for other in sorted(others) for column in spans[other]]
    both = [spans[feature].start, -1]
    slopes = np.linalg.lstsq(factor[:, given], factor[:, both], rcond=1e-11)[0]
    raw = np.column_stack([contest.dataset.X[rows], contest.dataset.y[rows]])
    scaled = (raw - table.means) / table.scales
    left = (scaled[:, both] - scaled[:, given] @ slopes) * table.scales[both]
    explained = float(np.square(factor[:, given] @ slopes[:, 0]).sum())
    return Leftovers(left[:, 0], left[:, 1], explained)


def companion(contest: Contest, feature: int) -> tuple[int, float] | None:
    """The numeric feature that is most correlated with this one, and that correlation."""
    dataset, spans, factor = (
        contest.dataset,
        contest.table.whole.spans,
        contest.table.whole.train[0],
    )
    correlations = factor[:, spans[feature].start] @ factor
    candidates = [
        (other, float(correlations[spans[other].start]))
        for other, name in enumerate(dataset.names)
        if other != feature and name not in dataset.levels
    ]
    return max(candidates, key=lambda candidate: abs(candidate[1]), default=None)
