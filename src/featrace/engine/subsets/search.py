"""Best subset selection: the best model of each size, exactly."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.rules import Judge
from featrace.engine.subsets.keys import Keys
from featrace.engine.subsets.standings import Standings
from featrace.jobs import Job, portion


class Best(NamedTuple):
    size: int  # in features, with the kept ones
    features: frozenset[int]
    value: float  # the rule's figure


class Subsets(NamedTuple):
    """`spread` and `ranks` are None under branch and bound, which leaves most models unscored."""

    best: tuple[Best, ...]  # of each size that there are rows enough to fit, smallest first
    count: int  # type: ignore[assignment]  # how many models there are; hides tuple.count
    keys: Keys
    listed: Floats | None  # (key,): every model's figure, if they are few; NaN if unfitted
    spread: Floats | None  # (size, 5): the worst value, the quartiles and the best
    ranks: tuple[int, ...] | None  # for each model asked about, 1 + how many are better


def best_subsets(
    judge: Judge,
    keep: frozenset[int] = frozenset(),
    rank_of: Sequence[frozenset[int]] = (),
    *,
    only_best: bool = False,
) -> Job[Subsets]:
    """The best model of each size among those that hold `keep`; of equals, the leftmost.

    The free features must be within the family's `subset_limit`. With `only_best`, the search may
    prune where it would otherwise score every model for the sake of the spread.
    """
    keys = Keys(judge.features, keep)
    asked = {}
    for model in dict.fromkeys(rank_of):
        asked[model] = yield from portion(judge.evaluate(model), 0, 0)
    standings = Standings(judge, keys, asked, only_best=only_best)
    yield from judge.family.score_subsets(standings)
    leaders = zip(standings.leaders.keys.tolist(), standings.leaders.costs.tolist(), strict=True)
    models = [(keys.model(key), standings.sign * cost) for key, cost in leaders if key >= 0]
    best = tuple(Best(len(features), features, value) for features, value in models)
    if standings.pruned:
        return Subsets(best, keys.count, keys, None, None, None)
    spread = np.empty((len(best), 5))
    for summary, (size, _, value) in zip(spread, best, strict=True):
        summary[:] = standings.sign * standings.spread.summary(
            size - len(keep), standings.sign * value
        )
        yield 1.0
    ranks = dict(zip(asked, standings.places.ranks, strict=True))
    return Subsets(
        best, keys.count, keys, standings.listed, spread, tuple(ranks[m] for m in rank_of)
    )
