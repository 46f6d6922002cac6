"""A logistic fit in every fold, which scores its flips in batches."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.family import Flips, Score
from featrace.engine.logistic import newton
from featrace.engine.logistic.design import Design
from featrace.jobs import Job, portion


class LogisticModel:
    """A set of features. It is fitted when it is first asked for a number."""

    def __init__(
        self, design: Design, features: frozenset[int], near: Floats | None = None
    ) -> None:
        self.design, self.features, self._near = design, features, near
        self._fitted: Floats | None = None

    def flip(self, feature: int) -> LogisticModel:
        return LogisticModel(self.design, self.features ^ {feature}, self._fitted)

    def coefficients(self) -> Job[Floats]:
        """(fold, term), for the scaled columns; zero for a term that is out or idle."""
        if self._fitted is None:
            working = self.design.working(self.features)
            self._fitted = (yield from newton.fit(self.design, [working], self._near))[:, 0]
        return self._fitted

    def score(self) -> Job[Score]:
        fitted = yield from portion(self.coefficients(), 0, 0.9)
        losses = yield from portion(self.design.fold_losses(fitted[:, None]), 0.9, 1)
        return Score(losses[:, 0], int(self.design.working(self.features)[0].sum()) - 1)

    def score_flips(self, wanted: Collection[int] | None = None) -> Job[Flips]:
        design, count = self.design, len(self.design.factors.spans)
        now = yield from portion(self.score(), 0, 0.1)
        losses, ranks = np.full(count + 1, now.loss), np.full(count + 1, float(now.rank))
        flips = sorted(range(count) if wanted is None else wanted)
        if flips:
            working = [design.working(self.features ^ {feature}) for feature in flips]
            fitted = yield from portion(newton.fit(design, working, self._fitted), 0.1, 0.9)
            losses[flips] = (yield from portion(design.fold_losses(fitted), 0.9, 1)).sum(axis=0)
            ranks[flips] = [flags[0].sum() - 1 for flags in working]
        return Flips(losses, ranks)
