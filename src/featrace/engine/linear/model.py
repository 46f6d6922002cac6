"""A least-squares fit in every fold, which scores all of its flips in a few batches."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from featrace.engine.arrays import Floats, how_many
from featrace.engine.family import Flips, Score
from featrace.engine.linear.dependence import Dependence
from featrace.engine.linear.factors import Factors
from featrace.engine.linear.fit import Solution, fit, solve
from featrace.engine.linear.flips import Pulls, batches, block_errors, column_errors, fits_a_batch
from featrace.engine.linear.sweep import Sweep
from featrace.jobs import Job, portion

Move = Callable[[Sequence[int], Sequence[int]], Job[Sweep]]


class LinearModel:
    """A set of features, fitted in every fold when first needed. A flip gives a new model."""

    def __init__(self, factors: Factors, features: Iterable[int], width: int | None = None) -> None:
        self.factors, self.features = factors, frozenset(features)
        if width is None:
            width = sum(map(len, map(factors.spans.__getitem__, self.features)))
        self._width = width
        self._sweep: Sweep | None = None
        self._dependence: Dependence | None = None
        self._before: tuple[LinearModel, int] | None = None  # and the flip that led from it

    def flip(self, feature: int) -> LinearModel:
        """The model with a feature added if it was out, or removed if it was in."""
        change = len(self.factors.spans[feature]) * (-1 if feature in self.features else 1)
        after = LinearModel(self.factors, self.features ^ {feature}, self._width + change)
        after._before = self, feature
        return after

    def sweep(self) -> Job[Sweep]:
        """The fit, with every column's direction."""
        if self._sweep is None:
            (before, feature), self._before = self._before or (None, 0), None
            if before and before._sweep:
                self._sweep = yield from before._after(feature, before._sweep, before._sweep.move)
            else:
                self._sweep = yield from fit(self.factors, self.features)
        return self._sweep

    def score(self) -> Job[Score]:
        fitted: Sweep | Solution
        if self._sweep or self._before:  # on a path, where the next flip will want the sweep
            fitted = yield from self.sweep()
        else:
            fitted = yield from solve(self.factors, self.features)
        return Score(self.factors.weights * fitted.errors, fitted.rank)

    def score_flips(self, wanted: Collection[int] | None = None) -> Job[Flips]:
        errors, ranks = yield from self.flip_errors(wanted)
        return Flips(self.factors.weights.dot(errors), ranks)

    def flip_errors(self, wanted: Collection[int] | None = None) -> Job[tuple[Floats, Floats]]:
        """Each fold's squared error, and the rank, after each flip and last as the model stands.

        Single columns are scored all at once, wider features in batches, and tangles one by one.
        """
        sweep = self._sweep or (yield from self.sweep())
        spans, pulls, rank = self.factors.spans, Pulls(sweep), sweep.rank
        after = (rank + 1.0, rank - 1.0).__getitem__  # the flip of a column that is out, or in
        ranks = np.fromiter(map(after, sweep.active[0].tobytes()), float, len(sweep.grain))
        ranks[-1] = rank
        if pulls.inert is None and len(spans) == len(ranks) - 1:
            return column_errors(sweep, pulls), ranks

        tangled: set[int] = set()
        if pulls.inert is not None:
            ranks[pulls.inert[0]] = rank
            tangled = self._dependence_in(sweep).tangled(pulls.inert)
        singles = [*(span.start if len(span) == 1 else -1 for span in spans), -1]
        errors, ranks = column_errors(sweep, pulls, singles), ranks[singles]
        wanted = range(len(spans)) if wanted is None else wanted
        wide = [feature for feature in wanted if len(spans[feature]) > 1]
        tangled.update(feature for feature in wide if not fits_a_batch(sweep, spans[feature]))
        for batch in batches(sweep, spans, [feature for feature in wide if feature not in tangled]):
            inside = [feature in self.features for feature in batch]
            errors[:, batch], changes, sound = block_errors(
                sweep, pulls, [spans[feature] for feature in batch], inside
            )
            ranks[batch] = rank + changes
            tangled.update(batch[place] for place in np.flatnonzero(~sound))
            yield 1.0
        for feature in tangled.intersection(wanted):
            tried = yield from portion(self._after(feature, sweep, sweep.try_move), 1, 1)
            errors[:, feature], ranks[feature] = tried.errors, tried.rank
            yield 1.0
        return errors, ranks

    def _dependence_in(self, sweep: Sweep) -> Dependence:
        self._dependence = self._dependence or Dependence(self.factors, self.features, sweep)
        return self._dependence

    def _after(self, feature: int, now: Sweep, move: Move) -> Job[Sweep]:
        """The sweep after a flip. It predicts as a fresh fit does, whatever the path here."""
        spans = self.factors.spans
        span = spans[feature]
        if feature in self.features:
            all_work = how_many(now.active) == len(now.active) * self._width
            sweep = yield from move(
                span, () if all_work else self._dependence_in(now).stand_ins(span)
            )
        else:
            sweep = yield from move((), span)
            all_work = how_many(sweep.active[:, span.start : span.stop]) == len(now.active) * len(
                span
            )
            if not all_work and (rivals := self._dependence_in(now).rivals(feature, sweep)):
                sweep = yield from portion(move(rivals, [*span, *rivals]), 1, 1)
        if sweep.blurred:
            sweep = yield from portion(fit(self.factors, self.features ^ {feature}), 1, 1)
        return sweep
