"""A logistic fit in every fold, which scores its flips in batches."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.family import Flips, Score
from featrace.engine.logistic import newton
from featrace.engine.logistic.blocks import blocks
from featrace.engine.logistic.design import Design
from featrace.engine.logistic.shortcut import Batch
from featrace.jobs import Job, portion

BATCH_FITS = 250  # folds × flips
# Every flip in a batch pays for the terms that the others add, and for the widest one's width.
NEW_TERMS = 48
WIDTH_RANGE = 6
BLUR = 1e-6  # a separated fit's loss is known no better


class LogisticModel:
    """A set of features. It is fitted when a number is asked for, unless its flip was scored."""

    def __init__(self, design: Design, features: frozenset[int]) -> None:
        self.design, self.features = design, features
        self._working: Flags | None = None
        self._fitted: Floats | None = None
        self._score: Score | None = None
        self._near: Floats | None = None  # the coefficients of the model before the last flip
        self._flips: dict[int, tuple[Floats, Score]] = {}
        self._before_removal: dict[int, tuple[Floats, Score]] = {}  # the flips of the model before
        self._misses: dict[int, Floats] = {}  # by how much the shortcut's first step last missed

    def flip(self, feature: int) -> LogisticModel:
        model = LogisticModel(self.design, self.features ^ {feature})
        model._fitted, model._score = self._flips.get(feature, (None, None))
        model._near, model._misses = self._fitted, self._misses.copy()
        model._misses.pop(feature, None)
        if feature in self.features and self.design.small:
            model._before_removal = self._flips
        return model

    def working(self) -> Job[Flags]:
        if self._working is None:
            self._working = yield from portion(self.design.working(self.features), 0, 0)
        return self._working

    def coefficients(self, *, for_flips: bool = False) -> Job[Floats]:
        """(fold, term), for the scaled columns; zero for a term that is out or idle.

        A model that is fitted `for_flips` need be no more precise than they are.
        """
        if self._fitted is None and not self.features:
            self._fitted = yield from self.design.base_rates()
        if self._fitted is None:
            self._fitted = (yield from self._fit(for_flips))[:, 0]
        return self._fitted

    def _fit(self, for_flips: bool) -> Job[Floats]:
        design, working = self.design, (yield from self.working())
        if design.small:
            table = design.small_table_for_flips if for_flips else design.small_table
            start = np.zeros((len(working), 1, len(design.terms)))
            fitted, settled = yield from table.fit(working[:1].astype(float), start)
            if settled[0]:
                return fitted
        return (yield from newton.fit(design, [working], self._near))

    def score(self) -> Job[Score]:
        """Methods that reach one model by different paths must tie, so its first score is kept."""
        known = self.design.scores
        if self.features not in known and self._score is None:
            rank = _rank((yield from self.working()))
            fitted = yield from self.coefficients()
            losses = yield from portion(self.design.fold_losses(fitted[:, None]), 1, 1)
            known[self.features] = Score(losses[:, 0], rank)
        elif self._score is not None:
            known.setdefault(self.features, self._score)
        return known[self.features]

    def score_flips(self, wanted: Collection[int] | None = None) -> Job[Flips]:
        count = len(self.design.factors.spans)
        yield from portion(self.coefficients(for_flips=True), 0, 0.1)
        now = yield from portion(self.score(), 0.1, 0.1)
        losses, ranks = np.full(count + 1, now.loss), np.full(count + 1, float(now.rank))
        left = sorted(range(count) if wanted is None else wanted)
        if left and self.design.small:
            left = yield from portion(self._fit_small_flips(left, losses, ranks), 0.1, 0.1)
        batches = list(self._batches(left))
        for done, flips in enumerate(batches):
            shares = 0.1 + 0.9 * done / len(batches), 0.1 + 0.9 * (done + 1) / len(batches)
            losses[flips], ranks[flips] = yield from portion(self._fit_flips(flips, now), *shares)
        return Flips(losses, ranks)

    def _fit_small_flips(self, flips: list[int], losses: Floats, ranks: Floats) -> Job[list[int]]:
        """Fill in their losses and ranks, and give the flips that have not settled."""
        design, fitted = self.design, (yield from self.coefficients())
        inside = np.zeros(len(design.terms))
        inside.put(design.terms_of(self.features), 1)
        free = np.abs(inside - design.feature_terms.take(flips, axis=0))
        starts = fitted[:, None]
        if self._before_removal.keys() >= {*flips}:  # a removed feature is weak, so these are near
            starts = np.array([self._before_removal[flip][0] for flip in flips]).swapaxes(0, 1)
        flipped, settled = yield from design.small_table_for_flips.fit(free, starts)
        by_flip = (yield from design.fold_losses(flipped)).T.copy()
        losses[flips], ranks[flips] = by_flip.sum(axis=1), free.sum(axis=1) - 1
        for place, feature in enumerate(flips):
            if settled[place]:
                self._flips[feature] = flipped[:, place], Score(by_flip[place], int(ranks[feature]))
        return [feature for place, feature in enumerate(flips) if not settled[place]]

    def _batches(self, wanted: list[int]) -> Iterator[list[int]]:
        spans, most = self.design.factors.spans, BATCH_FITS // len(self.design.trains)
        by_width: dict[int, list[int]] = {}
        for feature in wanted:
            by_width.setdefault((len(spans[feature]) - 1) // WIDTH_RANGE, []).append(feature)
        room = max(NEW_TERMS, len(self.features))
        for flips in by_width.values():
            new = sum(len(spans[feature]) for feature in flips if feature not in self.features)
            size = min(most, -(-len(flips) * room // max(new, room)))
            yield from (flips[block] for block in blocks(len(flips), size))

    def _fit_flips(self, flips: list[int], now: Score) -> Job[tuple[Floats, list[int]]]:
        """Their losses and ranks: by the shortcut, and by Newton's method where that gives up."""
        design, works = self.design, (yield from self.working())
        fitted = yield from self.coefficients()
        spans = [design.factors.spans[feature] for feature in flips]
        batch = Batch(design, design.terms_of(self.features), spans)
        terms, none = batch.terms, np.zeros(fitted.shape)
        misses = np.array([self._misses.get(feature, none) for feature in flips]).swapaxes(0, 1)
        found = yield from batch.fit(fitted[:, terms], works[:, terms], misses[..., terms])
        flipped = np.zeros(misses.shape)
        flipped[..., terms], misses[..., terms] = found.coefficients, found.misses
        ranks = [
            now.rank + (len(span) if adds else -len(span))
            for span, adds in zip(spans, batch.adds.tolist(), strict=True)
        ]

        hard = [place for place, settled in enumerate(found.settled.tolist()) if not settled]
        if hard:
            working = []
            for place in hard:
                working.append((yield from self.flip(flips[place]).working()))
                ranks[place] = _rank(working[-1])
            flipped[:, hard] = yield from newton.fit(design, working, fitted)

        losses = yield from portion(design.fold_losses(flipped[..., terms], terms), 1, 1)
        for place, feature in enumerate(flips):
            own = losses[:, place]
            if ranks[place] == now.rank and abs(own.sum() - now.loss) < BLUR:
                own[:] = now.fold_losses  # the same model in other words, which must tie exactly
            self._flips[feature] = flipped[:, place], Score(own, ranks[place])
            self._misses[feature] = misses[:, place]
        return losses.T.copy().sum(axis=1), ranks


def _rank(working: Flags) -> int:
    return int(np.count_nonzero(working[0])) - 1
