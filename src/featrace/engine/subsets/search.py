"""Best subset selection: the best model of each size, exactly."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Floats, Ints
from featrace.engine.linear.family import Linear
from featrace.engine.rules import Judge, Rule
from featrace.engine.subsets.branch_and_bound import BranchAndBound
from featrace.engine.subsets.exhaustive import score_every_model
from featrace.engine.subsets.leaders import Leaders, Places, Spread
from featrace.jobs import Job

# In free features:
LISTED = 12  # every model's value is kept
UNPRUNED = 16  # every model is scored, whatever the rule
CV_LIMIT = 24  # held-out error has no bound to prune by
RSS_LIMIT = 30  # a model's key must fit a 32-bit integer


class TooManyModelsError(ValueError):
    """There are more free features than an exact search can take."""

    def __init__(self, features: int, limit: int) -> None:
        super().__init__(features, limit)
        self.features, self.limit = features, limit


class Best(NamedTuple):
    size: int  # in features, with the kept ones
    features: frozenset[int]
    value: float  # the rule's figure


class Subsets(NamedTuple):
    """`spread` and `ranks` are None under branch and bound, which leaves most models unscored."""

    best: tuple[Best, ...]  # of each size that there are rows enough to fit, smallest first
    count: int  # type: ignore[assignment]  # how many models there are; hides tuple.count
    values: Floats | None  # (model,): bit i of the index is the i-th free feature; NaN if unfitted
    spread: Floats | None  # (size, 5): the worst value, the quartiles and the best
    ranks: tuple[int, ...] | None  # for each model asked about, 1 + how many are better


def feature_limit(rule: Rule) -> int:
    """The most free features that `best_subsets` takes under a rule."""
    return CV_LIMIT if rule.held_out else RSS_LIMIT


def best_subsets(
    judge: Judge, keep: frozenset[int] = frozenset(), rank_of: Sequence[frozenset[int]] = ()
) -> Job[Subsets]:
    """The best model of each size among those that hold `keep`; of equals, the leftmost."""
    spans = judge.family.spans
    free, limit = len(spans) - len(keep), feature_limit(judge.rule)
    if free > limit:
        raise TooManyModelsError(free, limit)
    search = _Search(judge, keep)
    # With as many columns as rows, the large models all fit perfectly and so bound nothing.
    if judge.rule.held_out or free <= UNPRUNED or spans[-1].stop >= judge.rows - 1:
        return (yield from search.score_all(rank_of))
    return (yield from search.prune())


class _Search:
    """Turns features into the keys, and values into the costs, that the searches work with."""

    def __init__(self, judge: Judge, keep: frozenset[int]) -> None:
        assert isinstance(judge.family, Linear)
        self.judge, self.keep = judge, keep
        self.factors = judge.family.factors(held_out=judge.rule.held_out)
        free = sorted(judge.features - keep)
        self.bits = {feature: 1 << (len(free) - 1 - place) for place, feature in enumerate(free)}
        self.count = 1 << len(free)
        self.sign = -1.0 if judge.rule.higher_is_better else 1.0
        self.leaders = Leaders(len(free))

    def prune(self) -> Job[Subsets]:
        yield from BranchAndBound(self.factors, self._cost, self.leaders).run(self.bits)
        return Subsets(self._best(), self.count, None, None, None)

    def score_all(self, rank_of: Sequence[frozenset[int]]) -> Job[Subsets]:
        free = len(self.bits)
        spread = Spread(free)
        asked = [sum(self.bits.get(feature, 0) for feature in model) for model in rank_of]
        places = Places(asked, self.sign * np.array([*map(self.judge.value_of, rank_of)]))
        values = np.full(self.count, np.nan) if free <= LISTED else None

        def record(keys: Ints, losses: Floats, ranks: Ints) -> None:
            costs = self._cost(losses, ranks)
            for standing in self.leaders, spread, places:
                standing.add(keys, costs)
            if values is not None:
                values[keys] = self.sign * costs

        yield from score_every_model(self.factors, self.bits, record)
        best = self._best()
        summaries = np.empty((len(best), 5))
        for summary, (size, _, value) in zip(summaries, best, strict=True):
            summary[:] = self.sign * spread.summary(size - len(self.keep), self.sign * value)
            yield 1.0
        # With an axis for each bit, transposing moves the leftmost feature to the lowest bit.
        listed = None if values is None else values.reshape((2,) * free).T.ravel()
        return Subsets(best, self.count, listed, summaries, tuple(places.ranks))

    def _cost(self, losses: Floats, ranks: Ints) -> Floats:
        return self.sign * self.judge.values(losses, ranks.astype(float))

    def _best(self) -> tuple[Best, ...]:
        best = []
        for key, cost in zip(self.leaders.keys.tolist(), self.leaders.costs.tolist(), strict=True):
            if key >= 0:
                features = self.keep | {feature for feature, bit in self.bits.items() if key & bit}
                best.append(Best(len(features), features, self.sign * cost))
        return tuple(best)
