"""What one method chose over many races. It keeps counts, and nothing of any one race."""

from collections import Counter
from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Floats

MOST_RACES = 10_000
TAIL = 0.025  # of the races, on each side of an interval
FEWEST_FOR_INTERVALS = 40  # with fewer, a tail holds less than one race

_KEPT = ceil(TAIL * MOST_RACES) + 1  # the values at each end that any such percentile can need
_RIVALRY = 0.3  # how strongly two features' picks must be anti-correlated


class ModelShare(NamedTuple):
    features: frozenset[int]
    share: float
    seed: int  # the first race that ended on it


class StandIns(NamedTuple):
    """Two features of which a race tends to pick one or the other."""

    first: int  # the more often picked
    second: int
    either: float  # the share of races that picked at least one
    both: float


class Tails:
    """The lowest and highest values of each column so far, which give its outer percentiles."""

    def __init__(self, columns: int) -> None:
        self._values = np.empty((2 * _KEPT + 32, columns))
        self._held = self.count = 0

    def add(self, row: Floats) -> None:
        if self._held == len(self._values):
            self._values.sort(axis=0)
            self._values[_KEPT : 2 * _KEPT] = self._values[-_KEPT:]
            self._held = 2 * _KEPT
        self._values[self._held] = row
        self._held += 1
        self.count += 1

    def interval(self) -> Floats:
        """(column, 2): the percentiles at TAIL from each end, interpolated as numpy's are."""
        ordered = np.sort(self._values[: self._held], axis=0)
        place, along = divmod(TAIL * (self.count - 1), 1)
        ends = [side[int(place) : int(place) + 2] for side in (ordered, ordered[::-1])]
        return np.column_stack([end[0] + along * (end[-1] - end[0]) for end in ends])


class Tally:
    def __init__(self, features: int) -> None:
        self.raced = 0
        self.picks = [0] * features
        # Totals, over the races that were run to a verdict:
        self.won = self.work = 0
        self.cv_r2 = self.fresh_r2 = 0.0
        self._models: Counter[int] = Counter()  # bit i is feature i
        self._seeds: dict[int, int] = {}
        self._tails: Tails | None = None

    def add(self, seed: int, features: frozenset[int]) -> None:
        self.raced += 1
        for feature in features:
            self.picks[feature] += 1
        key = _key(features)
        self._models[key] += 1
        self._seeds.setdefault(key, seed)

    def add_coefficients(self, intercept: float, slopes: Floats) -> None:
        self._tails = self._tails or Tails(1 + len(slopes))
        self._tails.add(np.append(intercept, slopes))

    @property
    def inclusion(self) -> list[float]:
        """For each feature, the share of races that picked it."""
        return [count / (self.raced or 1) for count in self.picks]

    @property
    def distinct(self) -> int:
        """How many different models the races ended on."""
        return len(self._models)

    def share_of(self, features: frozenset[int]) -> float:
        """The share of races that ended on exactly this model."""
        return self._models[_key(features)] / (self.raced or 1)

    def commonest(self, most: int | None = None) -> list[ModelShare]:
        """Of equally common models, the one that came first."""
        everything = range(len(self.picks))
        return [
            ModelShare(
                frozenset(f for f in everything if key >> f & 1),
                count / self.raced,
                self._seeds[key],
            )
            for key, count in self._models.most_common(most)
        ]

    def intervals(self) -> Floats | None:
        """(1 + column, 2), the intercept first. A race that left a column out counts as 0."""
        enough = self._tails is not None and self._tails.count >= FEWEST_FOR_INTERVALS
        return self._tails.interval() if self._tails and enough else None

    def stand_ins(self, most: int = 3) -> list[StandIns]:
        """The pairs that are picked together far less often than chance would have it."""
        shares = np.array(self.inclusion)
        unsure = np.flatnonzero((shares >= 0.1) & (shares <= 0.9)).tolist()
        if len(unsure) < 2:
            return []
        unsure.sort(key=lambda feature: -shares[feature])
        shares = shares[unsure]
        held = np.array([[key >> f & 1 for f in unsure] for key in self._models], float)
        together = (held.T * list(self._models.values())) @ held / self.raced
        spreads = np.sqrt(shares * (1 - shares))
        correlations = (together - np.outer(shares, shares)) / np.outer(spreads, spreads)
        beyond_chance = max(_RIVALRY, 4 / self.raced**0.5)
        pairs = np.argwhere(np.triu(correlations < -beyond_chance)).tolist()
        pairs.sort(key=lambda pair: correlations[pair[0], pair[1]])
        return [
            StandIns(
                unsure[a],
                unsure[b],
                float(shares[a] + shares[b] - together[a, b]),
                float(together[a, b]),
            )
            for a, b in pairs[:most]
        ]


def _key(features: Iterable[int]) -> int:
    return sum(1 << feature for feature in features)
