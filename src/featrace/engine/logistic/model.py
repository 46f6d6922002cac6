"""A logistic fit in every fold, which scores its flips in batches."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import groupby

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.family import Flips, Score
from featrace.engine.logistic import newton
from featrace.engine.logistic.design import Design, blocks
from featrace.engine.logistic.shortcut import Batch
from featrace.jobs import Job, portion

BATCH_FITS = 250  # folds × flips
NEW_TERMS = 20  # every flip in a batch pays for the terms that the others add
BLUR = 1e-6  # a separated fit's loss is known no better


class LogisticModel:
    """A set of features. It is fitted when a number is asked for, unless its flip was scored."""

    def __init__(self, design: Design, features: frozenset[int]) -> None:
        self.design, self.features = design, features
        self._near: Floats | None = None  # the coefficients of the model before the last flip
        self._working: Flags | None = None
        self._fitted: Floats | None = None
        self._score: Score | None = None
        self._flips: dict[int, tuple[Floats, Score]] = {}
        self._misses: dict[int, Floats] = {}  # of the shortcut's first step, the last time

    def flip(self, feature: int) -> LogisticModel:
        model = LogisticModel(self.design, self.features ^ {feature})
        model._near, model._misses = self._fitted, self._misses.copy()
        model._misses.pop(feature, None)
        model._fitted, model._score = self._flips.get(feature, (None, None))
        return model

    def working(self) -> Job[Flags]:
        if self._working is None:
            self._working = yield from portion(self.design.working(self.features), 0, 0)
        return self._working

    def coefficients(self) -> Job[Floats]:
        """(fold, term), for the scaled columns; zero for a term that is out or idle."""
        if self._fitted is None:
            working = yield from self.working()
            self._fitted = (yield from newton.fit(self.design, [working], self._near))[:, 0]
        return self._fitted

    def score(self) -> Job[Score]:
        if self._score is None:
            fitted = yield from portion(self.coefficients(), 0, 0.9)
            losses = yield from portion(self.design.fold_losses(fitted[:, None]), 0.9, 1)
            self._score = Score(losses[:, 0], _rank((yield from self.working())))
        return self._score

    def score_flips(self, wanted: Collection[int] | None = None) -> Job[Flips]:
        count = len(self.design.factors.spans)
        now = yield from portion(self.score(), 0, 0.1)
        batches = list(self._batches(range(count) if wanted is None else wanted))
        for done, flips in enumerate(batches):
            shares = 0.1 + 0.9 * done / len(batches), 0.1 + 0.9 * (done + 1) / len(batches)
            yield from portion(self._fit_flips(flips, now), *shares)
        losses, ranks = np.full(count + 1, now.loss), np.full(count + 1, float(now.rank))
        for feature, (_, score) in self._flips.items():
            losses[feature], ranks[feature] = score.loss, score.rank
        return Flips(losses, ranks)

    def _batches(self, wanted: Collection[int]) -> Iterator[list[int]]:
        spans, most = self.design.factors.spans, BATCH_FITS // len(self.design.trains) or 1
        by_width = sorted(wanted, key=lambda feature: (len(spans[feature]), feature))
        for width, group in groupby(by_width, key=lambda feature: len(spans[feature])):
            flips = list(group)
            new = width * sum(feature not in self.features for feature in flips)
            room = max(NEW_TERMS, len(self.features))
            size = min(most, -(-len(flips) * room // max(new, room)))
            yield from (flips[block] for block in blocks(len(flips), 1, size))

    def _fit_flips(self, flips: list[int], now: Score) -> Job[None]:
        """By the shortcut, and by Newton's method where that gives up."""
        design, fitted = self.design, (yield from self.coefficients())
        spans = [design.factors.spans[feature] for feature in flips]
        batch = Batch(design, design.terms_of(self.features), spans)
        none = np.zeros(fitted.shape)
        misses = np.array([self._misses.get(feature, none) for feature in flips]).swapaxes(0, 1)
        found, flipped, misses = yield from batch.fit(fitted, (yield from self.working()), misses)
        self._misses.update(zip(flips, misses.swapaxes(0, 1), strict=True))
        ranks = now.rank + np.where(batch.adds, 1, -1) * len(spans[0])
        if not found.all():
            hard = np.flatnonzero(~found)
            working = []
            for place in hard:
                model = self.flip(flips[place])
                working.append((yield from model.working()))
            flipped[:, hard] = yield from portion(newton.fit(design, working, fitted), 0, 0.9)
            ranks[hard] = [*map(_rank, working)]
        losses = yield from portion(design.fold_losses(flipped), 0.9, 1)
        for place, (feature, rank) in enumerate(zip(flips, ranks.tolist(), strict=True)):
            score = Score(losses[:, place], rank)
            if rank == now.rank and abs(score.loss - now.loss) < BLUR:
                score = now  # the same model in other words, which must tie exactly
            self._flips[feature] = flipped[:, place], score


def _rank(working: Flags) -> int:
    return int(np.count_nonzero(working[0])) - 1
