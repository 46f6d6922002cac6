"""The best, Forward's and Backward's model of each size, under every yardstick at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from featrace.engine.family import PerfectFitError, Score, standard_error
from featrace.engine.rules import EQUAL, RULES, Judge, TooFewRowsError
from featrace.engine.search import BACKWARD, FORWARD, Bounds, search
from featrace.engine.subsets.search import Subsets
from featrace.jobs import Job, portion

BEST = "best"
ONE_SE = "one_se"


class SizedModel(NamedTuple):
    features: frozenset[int]
    value: float | None  # under the rule that chose it
    training_r2: float
    cv_r2: float
    standard_error: float  # of cv_r2, across the folds
    criteria: Mapping[str, float | None]  # by rule; None where it is undefined

    @property
    def size(self) -> int:
        return len(self.features)


@dataclass(frozen=True, eq=False)
class SizePaths:
    paths: Mapping[str, Sequence[SizedModel]]  # BEST, forward, backward: those that exist, rising

    @property
    def leading(self) -> Sequence[SizedModel]:
        """The best models, or Forward's where there are too many to search."""
        return next(iter(self.paths.values()))

    @property
    def choices(self) -> dict[str, int]:
        """The size that each criterion, "cv" and ONE_SE choose. Of equals, the smallest."""
        models, chosen = self.leading, {}
        for name in models[0].criteria:
            sign = -1 if RULES[name].higher_is_better else 1
            costs = [
                (round(sign * value, 10), model.size)
                for model in models
                if (value := model.criteria[name]) is not None
            ]
            if costs:
                chosen[name] = min(costs)[1]
        top = max(models, key=lambda model: round(model.cv_r2, 10))
        enough = top.cv_r2 - top.standard_error - EQUAL
        return chosen | {"cv": top.size, ONE_SE: min(m.size for m in models if m.cv_r2 >= enough)}


def paths_by_size(judge: Judge, keep: frozenset[int], found: Subsets | None) -> Job[SizePaths]:
    """Forward and Backward go by the judge's rule, and run on past its stop."""
    paths = {BEST: [best.features for best in found.best]} if found else {}
    for done, (method, size) in enumerate([(FORWARD, len(judge.features)), (BACKWARD, len(keep))]):
        try:
            searching = search(method, judge, Bounds(keep, size))
            looks = yield from portion(searching, done / 4, (done + 1) / 4)
        except (PerfectFitError, TooFewRowsError):  # past its stop, the rule has become undefined
            continue
        if looks:
            paths[method.name] = sorted((look.features for look in looks), key=len)
    names = ("cp", "bic", "adjr2") if judge.family.has_error_variance else ("aic", "bic")
    criteria = [Judge(RULES[name], judge.family) for name in names]
    distinct, sized = {features for path in paths.values() for features in path}, {}
    for done, features in enumerate(distinct):
        share = 0.5 + 0.5 * done / len(distinct)
        sized[features] = yield from portion(_sized(judge, criteria, features), share, share)
        yield share
    return SizePaths({name: [sized[features] for features in path] for name, path in paths.items()})


def _sized(judge: Judge, criteria: list[Judge], features: frozenset[int]) -> Job[SizedModel]:
    whole = yield from judge.family.model(features, held_out=False).score()
    held_out = yield from judge.family.model(features, held_out=True).score()
    return SizedModel(
        features,
        _figure(judge, held_out if judge.rule.held_out else whole),
        training_r2=1 - whole.loss,
        cv_r2=1 - held_out.loss,
        standard_error=float(standard_error(held_out.fold_losses)),
        criteria={
            other.rule.name: _figure(other, whole) if other.can_fit(features) else None
            for other in criteria
        },
    )


def _figure(judge: Judge, score: Score) -> float | None:
    try:
        return float(judge.values(np.array([score.loss]), np.array([float(score.rank)]))[0])
    except (PerfectFitError, TooFewRowsError):
        return None
