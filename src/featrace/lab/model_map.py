"""Every model as a point, size across and score up, and how to find one's way among them."""

import numpy as np

from featrace.analysis.best_subsets import best_of_all, ranking_judge, subsets
from featrace.analysis.named_race import NamedRace
from featrace.analysis.ranking import figure
from featrace.engine.arrays import Floats
from featrace.engine.rules import EQUAL, Judge
from featrace.engine.search import Look
from featrace.engine.subsets.search import Subsets
from featrace.jobs import Job

ZOOM_SHARE = 0.04  # of the whole range of scores


class ModelMap:
    """The points are all the models if they are few, and otherwise the best of each size."""

    def __init__(self, race: NamedRace, judge: Judge, found: Subsets) -> None:
        self.judge, self.found = judge, found
        self.size_range = len(race.keep), len(race.dataset.names)
        self.sign = 1.0 if judge.rule.higher_is_better else -1.0
        finals = [look.features for look in race.finals.values()]
        self._ranks = dict(zip(finals, found.ranks or (), strict=False))
        if found.listed is None:
            self.keys = np.array([self.found.keys.key(best.features) for best in found.best])
            self.values = np.array([best.value for best in found.best])
        else:
            self.keys = np.flatnonzero(~np.isnan(found.listed))
            self.values = found.listed[self.keys]
        self.sizes = np.bitwise_count(self.keys).astype(np.intp) + len(race.keep)
        self.across: Floats = self.sizes + self._nudge(self.keys.astype(float))
        self.top = best_of_all(judge, found)
        self._race = race
        self._raced = [self.value(look) for looks in race.tracks.values() for look in looks]

    def value(self, look: Look) -> float:
        """The score of a method's model, on this chart."""
        return figure(self._race, look)

    def model(self, point: int) -> frozenset[int]:
        return self.found.keys.model(int(self.keys[point]))

    def place(self, features: frozenset[int]) -> float:
        """Where a model stands across the chart."""
        return len(features) + float(self._nudge(np.array(float(self.found.keys.key(features)))))

    def rank(self, features: frozenset[int], value: float) -> int | None:
        if features == self.top.features:
            return 1
        if self.found.listed is None:
            return self._ranks.get(features)
        return 1 + int(np.count_nonzero(self.sign * (self.values - value) > EQUAL))

    def bounds(self, zoom: bool) -> tuple[tuple[float, float], tuple[float, float]]:
        """The chart's left and right, and its bottom and top. Better is always up."""
        spread = [] if self.found.spread is None else self.found.spread[:, 0].tolist()
        worst = min([*self.values.tolist(), *spread, *self._raced], key=lambda v: self.sign * v)
        reach = (self.top.value - worst or self.sign) * (ZOOM_SHARE if zoom else 1)
        sizes = self.size_range[0] - 0.6, self.size_range[1] + 0.6
        return sizes, (self.top.value - 1.05 * reach, self.top.value + 0.05 * reach)

    def nearest(self, across: float, up: float, aspect: float, zoom: bool) -> int:
        """The point nearest to a place given as shares of the chart's width and height."""
        (left, right), (bottom, top) = self.bounds(zoom)
        dx = ((self.across - left) / (right - left) - across) * aspect
        dy = (self.values - bottom) / (top - bottom) - up
        return int(np.argmin(dx * dx + dy * dy))

    def neighbour(self, point: int | None, right: int, down: int) -> int:
        """The best of the next size, or the next better or worse of the same size."""
        if point is None:
            return int(np.argmax(self.sign * self.values))
        column = np.flatnonzero(self.sizes == self.sizes[point] + right)
        if not len(column):
            return point
        order: list[int] = column[np.argsort(-self.sign * self.values[column])].tolist()
        row = 0 if right else order.index(point) + down
        return order[min(max(row, 0), len(order) - 1)]

    def _nudge(self, keys: Floats) -> Floats:
        """Spreads the models of one size sideways, so that they do not hide each other."""
        return ((keys * 0.618034 + 0.5) % 1 - 0.5) * (0 if self.found.listed is None else 0.6)


def map_models(race: NamedRace) -> Job[ModelMap]:
    judge = ranking_judge(race.judge)
    finals = [look.features for look in race.finals.values()]
    found = yield from subsets(race.dataset, judge, race.keep, finals)
    return ModelMap(race, judge, found)
