"""A least-squares fit in every fold, which scores all of its flips in one batch."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Floats, Ints
from featrace.engine.family import Flips, Score
from featrace.engine.linear.dependence import Dependence
from featrace.engine.linear.factors import Factors
from featrace.engine.linear.first_sweep import start
from featrace.engine.linear.sweep import FAINT, Sweep
from featrace.jobs import Job, at_once


class FoldErrors(NamedTuple):
    """The model after each feature's flip and, in the last place, as it stands."""

    errors: Floats  # (fold, feature + 1): squared error on the held-out rows
    ranks: Floats  # (feature + 1,): independent columns, without the intercept


class LinearModel:
    """A set of features, fitted in every fold. Immutable: a flip gives a new model."""

    def __init__(
        self, factors: Factors, features: frozenset[int], width: int, sweep: Sweep
    ) -> None:
        self.factors, self.features, self._sweep = factors, features, sweep
        self.width = width  # the features' columns

    @classmethod
    def fit(cls, factors: Factors, features: Iterable[int] = ()) -> LinearModel:
        """Fit a model from the factors. Of dependent features, the first in precedence works."""
        features = frozenset(features)
        columns = factors.columns(features)
        sweep = start(factors.train, factors.test, factors.grain, columns)
        return cls(factors, features, len(columns), sweep)

    def flip(self, feature: int) -> LinearModel:
        """The model with a feature added if it was out, or removed if it was in."""
        span, features = self.factors.spans[feature], self.features ^ {feature}
        width = self.width + (len(span) if feature in features else -len(span))
        return LinearModel(self.factors, features, width, self._after(feature, self._sweep.move))

    @property
    def errors(self) -> Floats:
        """The squared error on each fold's held-out rows."""
        return self._sweep.errors

    def score(self) -> Job[Score]:
        return at_once(Score(self.factors.weights * self.errors, self.rank))

    def score_flips(self, wanted: Collection[int] | None = None) -> Job[Flips]:
        errors, ranks = self.flips()
        return at_once(Flips(self.factors.weights @ errors, ranks))

    def working_directions(self) -> tuple[Ints, Floats]:
        """In the first fold, the columns that add rank, and rows whose products are (X'X)⁻¹."""
        working = np.flatnonzero(self._sweep.active[0])
        return working, self._sweep.train[0, working]

    @property
    def rank(self) -> int:
        return self._sweep.rank

    @property
    def coefficients(self) -> Floats:
        """(fold, column), for the scaled columns; zero for a column that is out or dependent."""
        return np.where(self._sweep.active, self._sweep.links[:, -1], 0.0)[:, :-1]

    @cached_property
    def dependence(self) -> Dependence:
        return Dependence(self.factors, self.features, self._sweep)

    def undetermined(self) -> frozenset[int]:
        """The features that are out, and that there are too few rows to fit as well."""
        room = self.factors.capacity - self.width
        wide = [feature for feature, span in enumerate(self.factors.spans) if len(span) > room]
        return frozenset(wide) - self.features

    def flips(self) -> FoldErrors:
        """Score every flip: single columns all at once, then groups and tangles one by one."""
        sweep, active = self._sweep, self._sweep.active
        lengths = np.vecdot(sweep.train, sweep.train)
        overlaps = np.matmul(sweep.train, sweep.train[:, -1, :, None])[..., 0]
        pulls = np.where(active, -sweep.links[:, -1], overlaps)
        rank = self.rank
        ranks = np.where(active[0], rank - 1.0, rank + 1.0)
        tangled: set[int] = set()
        if lengths.min() < FAINT:
            inert = ~active & (lengths <= sweep.rounding())
            lengths[inert], ranks[inert[0]] = np.inf, rank
            tangled = self.dependence.tangled(inert)
        pulls[:, -1], ranks[-1] = 0, rank
        residuals = np.einsum("fc,fce->fce", pulls / lengths, sweep.test)
        residuals -= sweep.test[:, -1:]
        errors = np.vecdot(residuals, residuals)

        spans = self.factors.spans
        if len(spans) == len(ranks) - 1 and not tangled:
            return FoldErrors(errors, ranks)
        firsts = [*(span.start for span in spans), -1]
        errors, ranks = errors[:, firsts], ranks[firsts]
        undetermined = self.undetermined()
        for feature, span in enumerate(spans):
            if feature not in undetermined and (len(span) > 1 or span.start in tangled):
                tried = self._after(feature, sweep.try_move)
                errors[:, feature], ranks[feature] = tried.errors, tried.rank
        return FoldErrors(errors, ranks)

    def _after(self, feature: int, move: Callable[[Sequence[int], Sequence[int]], Sweep]) -> Sweep:
        """The sweep after a flip. It predicts as a fresh fit does, whatever the path here."""
        span = self.factors.spans[feature]
        if feature in self.features:
            all_work = np.count_nonzero(self._sweep.active) == len(self._sweep.active) * self.width
            sweep = move(span, () if all_work else self.dependence.stand_ins(span))
        else:
            sweep = move((), span)
            all_work = all(sweep.active[:, span.start : span.stop].flat)
            if not all_work and (rivals := self.dependence.rivals(feature, sweep)):
                sweep = move(rivals, [*span, *rivals])
        return (
            LinearModel.fit(self.factors, self.features ^ {feature})._sweep
            if sweep.blurred
            else sweep
        )
