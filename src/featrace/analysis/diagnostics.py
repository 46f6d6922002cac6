"""One feature against the target, alone and beside others: the points behind a chip's number."""

from typing import NamedTuple

import numpy as np

from featrace.analysis.named_race import NamedRace
from featrace.engine.arrays import Floats
from featrace.engine.linear.factors import Reduction
from featrace.engine.linear.family import Linear

MOST_POINTS = 400


class Leftovers(NamedTuple):
    """What some other features cannot predict, of a feature and of the target."""

    feature: Floats
    target: Floats
    explained: float  # the share of the feature's variance that the others do predict


def _reduction(race: NamedRace) -> Reduction:
    assert isinstance(race.family, Linear)
    return race.family.reduction


def shown_rows(race: NamedRace) -> slice:
    """Every row, or evenly spaced ones if there are too many to draw."""
    return slice(None, None, -(-race.family.rows // MOST_POINTS))


def leftovers(race: NamedRace, feature: int, others: frozenset[int]) -> Leftovers:
    """The points of an added-variable plot, for a feature of one column."""
    table, rows = _reduction(race), shown_rows(race)
    spans, factor = table.whole.spans, table.whole.train[0]
    given = [column for other in sorted(others) for column in spans[other]]
    both = [spans[feature].start, -1]
    slopes = np.linalg.lstsq(factor[:, given], factor[:, both], rcond=1e-11)[0]
    raw = np.column_stack([race.dataset.X[rows], race.dataset.y[rows]])
    scaled = (raw - table.means) / table.scales
    left = (scaled[:, both] - scaled[:, given] @ slopes) * table.scales[both]
    explained = float(np.square(factor[:, given] @ slopes[:, 0]).sum())
    return Leftovers(left[:, 0], left[:, 1], explained)


def companion(race: NamedRace, feature: int) -> tuple[int, float] | None:
    """The numeric feature that is most correlated with this one, and that correlation."""
    dataset, spans, factor = (
        race.dataset,
        _reduction(race).whole.spans,
        _reduction(race).whole.train[0],
    )
    correlations = factor[:, spans[feature].start] @ factor
    candidates = [
        (other, float(correlations[spans[other].start]))
        for other, name in enumerate(dataset.names)
        if other != feature and name not in dataset.levels
    ]
    return max(candidates, key=lambda candidate: abs(candidate[1]), default=None)
