"""Where a search for the best subsets reports the models that it has scored."""

from collections.abc import Mapping

import numpy as np

from featrace.engine.arrays import Floats, Ints
from featrace.engine.rules import Judge
from featrace.engine.subsets.keys import Keys
from featrace.engine.subsets.leaders import Leaders, Places, Spread

LISTED = 12  # with up to this many free features, every model's figure is kept


class Standings:
    """Takes each model that holds the kept features, and that the judge can fit, once."""

    def __init__(
        self, judge: Judge, keys: Keys, asked: Mapping[frozenset[int], float], *, only_best: bool
    ) -> None:
        """`asked` has the figure of each model whose place among all is wanted."""
        self.judge, self.keys, self.only_best = judge, keys, only_best
        self.sign = -1.0 if judge.rule.higher_is_better else 1.0
        free = len(keys.bits)
        self.leaders, self.spread = Leaders(free), Spread(free)
        self.places = Places(list(map(keys.key, asked)), self.sign * np.array([*asked.values()]))
        self.listed = np.full(keys.count, np.nan) if free <= LISTED else None
        self.pruned = False  # set by a search that skips models, and tells only the leaders

    def cost(self, losses: Floats, ranks: Ints | Floats) -> Floats:
        return self.sign * self.judge.values(losses, ranks.astype(float))

    def add(self, keys: Ints, losses: Floats, ranks: Ints | Floats) -> None:
        costs = self.cost(losses, ranks)
        for standing in self.leaders, self.spread, self.places:
            standing.add(keys, costs)
        if self.listed is not None:
            self.listed[keys] = self.sign * costs
