"""What is remembered of the models as they are scored, in memory that does not grow with them.

A model is known by its key, and of two equal models the one with the greater key wins. A model's
cost is the rule's figure, with its sign turned where need be so that lower is better.
"""

from collections.abc import Sequence
from math import comb

import numpy as np

from featrace.engine.arrays import Floats, Ints
from featrace.engine.rules import EQUAL

SAMPLE = 16_384  # models of each size from which its quartiles are taken
SCATTER = np.uint32(2_654_435_761)  # 2**32 over the golden ratio: its multiples spread evenly


def slack(costs: Floats) -> Floats:
    """How far a cost may be from these and be equal. On many rows, AIC has few decimals to give."""
    return EQUAL + 1e-14 * np.abs(costs)


class Leaders:
    """The best model so far of each size, counted in free features."""

    def __init__(self, features: int) -> None:
        self.keys: Ints = np.full(features + 1, -1, dtype=np.intp)  # -1: none yet
        self.costs: Floats = np.full(features + 1, np.inf)
        self._lowest = self.costs.copy()  # a leader may be a hair above this, if further left

    def add(self, keys: Ints, costs: Floats) -> None:
        sizes = np.bitwise_count(keys).astype(np.intp)
        np.minimum.at(self._lowest, sizes, costs)
        bar = self._lowest + slack(self._lowest)
        self.keys[self.costs > bar] = -1
        level = (costs <= bar[sizes]).nonzero()[0]
        sizes, keys, costs = sizes[level], keys[level], costs[level]
        np.maximum.at(self.keys, sizes, keys)
        winners = keys == self.keys[sizes]
        self.costs[sizes[winners]] = costs[winners]

    def bars(self, keys: Ints) -> Floats:
        """The cost under which each of these models would take the lead of its size."""
        sizes = np.bitwise_count(keys).astype(np.intp)
        lowest = self._lowest[sizes]
        margin = slack(lowest)
        return lowest + np.where(keys > self.keys[sizes], margin, -margin)


class Spread:
    """The range of the costs of each size, and an even sample of them."""

    def __init__(self, features: int) -> None:
        shares = [min(1.0, SAMPLE / comb(features, size)) for size in range(features + 1)]
        self._cutoffs = np.array([share * (2**32 - 1) for share in shares]).astype(np.uint32)
        self._highest = np.full(features + 1, -np.inf)
        self._sizes: list[Ints] = []
        self._costs: list[Floats] = []

    def add(self, keys: Ints, costs: Floats) -> None:
        sizes = np.bitwise_count(keys).astype(np.intp)
        np.maximum.at(self._highest, sizes, costs)
        sampled = np.flatnonzero(keys.astype(np.uint32) * SCATTER <= self._cutoffs[sizes])
        self._sizes.append(sizes[sampled])
        self._costs.append(costs[sampled])

    def summary(self, size: int, lowest: float) -> Floats:
        """The highest cost of a size, its quartiles from high to low, and the lowest."""
        if len(self._sizes) > 1:
            self._sizes, self._costs = [np.concatenate(self._sizes)], [np.concatenate(self._costs)]
        sample = np.sort(self._costs[0][self._sizes[0] == size])
        highest = max(lowest, self._highest[size])
        if not len(sample):  # few models of this size can be fitted, and the sample missed them
            sample = np.array([lowest, highest])
        places = np.array([0.75, 0.5, 0.25]) * (len(sample) - 1)
        quartiles = np.interp(places, np.arange(len(sample)), sample)
        return np.array([highest, *np.maximum(quartiles, lowest), lowest])


class Places:
    """Where some given models stand among all."""

    def __init__(self, keys: Sequence[int], costs: Floats) -> None:
        self._bars = list(zip(keys, costs - slack(costs), strict=True))
        self.ranks = [1] * len(keys)

    def add(self, keys: Ints, costs: Floats) -> None:
        for index, (key, bar) in enumerate(self._bars):
            # Rounding error must not let a model beat itself.
            self.ranks[index] += int(np.count_nonzero((costs < bar) & (keys != key)))
