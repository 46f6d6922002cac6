"""A least-squares fit in every fold, which scores all of its flips in one batch."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.factors import Factors, triangle
from featrace.engine.sweep import FAINT, Sweep

TRACE = 1e-9  # a smaller coefficient between two scaled columns is rounding error


class Flips(NamedTuple):
    """The model after each feature's flip and, in the last place, as it stands."""

    errors: Floats  # (fold, feature + 1): squared error on the held-out rows
    ranks: Floats  # (feature + 1,): independent columns, without the intercept


class Model:
    """A set of features, fitted in every fold. Immutable: a flip gives a new model."""

    def __init__(self, factors: Factors, features: frozenset[int], sweep: Sweep) -> None:
        self.factors, self.features, self._sweep = factors, features, sweep

    @classmethod
    def fit(cls, factors: Factors, features: Iterable[int] = ()) -> Model:
        """Fit a model from the factors. Of dependent features, the first in precedence works."""
        features = frozenset(features)
        parts = [factors.train, factors.test, np.zeros_like(factors.train)]
        cells = np.ascontiguousarray(np.concatenate(parts, axis=1).transpose(0, 2, 1))
        sweep = Sweep(cells, np.zeros(cells.shape[:2], dtype=bool), factors.grain)
        for column in _columns(factors, features):
            sweep.turn(column, into=True)
        return cls(factors, features, sweep)

    def flip(self, feature: int) -> Model:
        """The model with a feature added if it was out, or removed if it was in."""
        span, features = self.factors.spans[feature], self.features ^ {feature}
        adding = feature in features
        if not adding and np.abs(self._sweep.train[:, span.start : span.stop]).max() > FAINT**-0.5:
            # The others all but explain this feature, and taking it out would cancel digits.
            return Model.fit(self.factors, features)
        sweep = self._sweep.copy()
        for column in span:
            sweep.turn(column, into=adding)
        if adding and not all(sweep.active[:, span.start : span.stop].flat):
            if sweep.ambiguous(self._varies)[span.start : span.stop].any():
                return Model.fit(self.factors, features)  # so that the path here does not matter
        elif not adding:
            for column in self._idle():  # one that was made from what has left takes its place
                made_from = self._sweep.links[:, column, span.start : span.stop]
                if column not in span and np.abs(made_from).max() > TRACE:
                    sweep.turn(column, into=True)
        return Model(self.factors, features, sweep)

    @property
    def errors(self) -> Floats:
        """The squared error on each fold's held-out rows."""
        residual = self._sweep.test[:, -1]
        errors: Floats = np.vecdot(residual, residual)
        return errors

    @property
    def r2(self) -> float:
        return 1 - float(self.factors.weights @ self.errors)

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self._sweep.active[0]))

    @property
    def coefficients(self) -> Floats:
        """(fold, column), for the scaled columns; zero for a column that is out or dependent."""
        return np.where(self._sweep.active, self._sweep.links[:, -1], 0.0)[:, :-1]

    @property
    def is_ambiguous(self) -> bool:
        """Whether precedence, and not least squares alone, decides some fold's predictions."""
        idle = self._idle()
        return bool(idle and self._sweep.ambiguous(self._varies)[idle].any())

    def dependencies(self) -> list[list[int]]:
        """Groups of the model's columns in which the last is a combination of the others."""
        active, links = self._sweep.active[0], self._sweep.links[0]
        return [
            [*np.flatnonzero(active & (np.abs(links[column]) > 1e-7)).tolist(), column]
            for column in self._idle()
            if not active[column]
        ]

    def flips(self) -> Flips:
        """Score every flip: first all single columns at once, then the features of several."""
        sweep, active = self._sweep, self._sweep.active
        lengths = np.vecdot(sweep.train, sweep.train)
        overlaps = np.matmul(sweep.train, sweep.train[:, -1, :, None])[..., 0]
        pulls = np.where(active, -sweep.links[:, -1], overlaps)
        pulls[:, -1] = 0
        changes = np.where(active[0], -1.0, 1.0)  # in rank
        tangled: set[int] = set()
        if lengths.min() < FAINT:
            real = active | sweep.adds_rank(lengths, slice(None))
            lengths = np.where(real, lengths, np.inf)
            changes *= real[0]
            tangled = self._tangled()
        changes[-1] = 0
        residuals = np.einsum("fc,fce->fce", pulls / lengths, sweep.test)
        residuals -= sweep.test[:, -1:]
        errors, ranks = np.vecdot(residuals, residuals), changes + self.rank

        spans = self.factors.spans
        if len(spans) == len(ranks) - 1 and not tangled:
            return Flips(errors, ranks)
        firsts = [*(span.start for span in spans), -1]
        errors, ranks = errors[:, firsts], ranks[firsts]
        for feature, span in enumerate(spans):
            if feature not in self.features and self.rank + len(span) > self.factors.capacity:
                continue  # no rows are left to determine it
            if not tangled.isdisjoint(span):
                errors[:, feature], ranks[feature] = self._flip_whole(feature)
            elif len(span) > 1:
                errors[:, feature], ranks[feature] = self._flip_group(feature)
        return Flips(errors, ranks)

    def _tangled(self) -> set[int]:
        """Columns whose flip changes the part that other columns play."""
        sweep, idle = self._sweep, self._idle()
        # If a column that an idle one is made from leaves, the idle one steps in.
        made_from = np.abs(sweep.links[:, idle]) * ~sweep.active[:, idle, None] > TRACE
        covered = (made_from.any(axis=1) & sweep.active).any(axis=0)
        return set(np.flatnonzero(covered | sweep.ambiguous(self._varies)).tolist())

    def _flip_whole(self, feature: int) -> tuple[Floats, int]:
        flipped = self.flip(feature)
        return flipped.errors, flipped.rank

    def _flip_group(self, feature: int) -> tuple[Floats, int]:
        """Errors and rank after a flip, from sweeping that feature's columns and no others."""
        sweep, chosen = self._sweep, [*self.factors.spans[feature], -1]
        adding = feature not in self.features
        # The training part shrinks to a factor, since only its inner products are needed.
        train = triangle(sweep.train[:, chosen].transpose(0, 2, 1))
        parts = [
            train.transpose(0, 2, 1),
            sweep.test[:, chosen],
            sweep.links[:, chosen][..., chosen],
        ]
        inherited = np.abs(sweep.links[:, chosen]) * sweep.active[:, None] @ sweep.grain
        grain = sweep.grain[chosen] + (inherited.max(axis=0) if adding else 0)
        group = Sweep(np.concatenate(parts, axis=2), sweep.active[:, chosen], grain)
        others = self.rank - int(np.count_nonzero(group.active[0]))
        for column in range(len(chosen) - 1):
            group.turn(column, into=adding)
        idle = adding and not group.active[:, :-1].all()
        if idle and group.ambiguous(self._varies[:, chosen])[:-1].any():
            return self._flip_whole(feature)
        flipped = Model(self.factors, self.features ^ {feature}, group)
        return flipped.errors, others + flipped.rank

    @cached_property
    def _varies(self) -> Flags:
        """(fold, column): not constant on the training rows."""
        train = self.factors.train
        varies: Flags = np.einsum("frc,frc->fc", train, train) > np.square(self.factors.grain)
        return varies

    def _idle(self) -> list[int]:
        """The model's columns that add no rank in some fold."""
        working = np.logical_and.reduce(self._sweep.active).tolist()
        return [column for column in _columns(self.factors, self.features) if not working[column]]


def _columns(factors: Factors, features: frozenset[int]) -> list[int]:
    """The columns of these features, in order of precedence."""
    return [
        c for feature in factors.precedence if feature in features for c in factors.spans[feature]
    ]
