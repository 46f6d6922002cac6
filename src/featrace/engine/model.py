"""A least-squares fit in every fold, which scores all of its flips in one batch.

Each column has a direction: the one along which flipping it would move the predictions. For a
column that is out, that is the part of it which the model cannot explain. For a column that is in,
it is the part which the other columns cannot explain. The target's direction is the residual.

A flip is one Gram-Schmidt step on the directions. That is the textbook's sweep operator, except
that inner products are taken afresh from the directions, so the condition number is never squared.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.factors import Factors, triangle

# Below this squared length, a direction may be mere rounding error, and gets a closer look.
FAINT = 1e-8


class Flips(NamedTuple):
    """The model after each feature's flip and, in the last place, as it stands."""

    errors: Floats  # (fold, feature + 1): squared error on the held-out rows
    ranks: Floats  # (feature + 1,): independent columns, without the intercept


class Sweep:
    """The directions of some columns, with the target last. Changed in place."""

    def __init__(self, cells: Floats, active: Flags, grain: Floats) -> None:
        # Along the last axis: the direction on the training rows, then on the test rows, then its
        # coefficients, which are valid between a column that is in and one that is out.
        self.cells = cells  # (fold, column, entry)
        self.active = active  # (fold, column): in the model, and adding rank there
        self.grain = grain
        size = len(grain)
        self.train, self.test = cells[..., :size], cells[..., size:-size]
        self.links = cells[..., -size:]

    def copy(self) -> Sweep:
        return Sweep(self.cells.copy(), self.active.copy(), self.grain)

    def adds_rank(self, lengths: Floats, columns: int | slice) -> Flags:
        """Whether directions are longer than the rounding error of what they were made from."""
        made_from = np.abs(self.links[:, columns])
        error = np.einsum("f...c,fc->f...", made_from, self.active * self.grain)
        real: Flags = lengths > np.square(error + self.grain[columns])
        return real

    def turn(self, column: int, *, into: bool) -> None:
        """Move a column in or out, in each fold where that changes the fit."""
        active = self.active
        products = np.matmul(self.train, self.train[:, column, :, None])[..., 0]
        length = products[:, column]
        moves = ~active[:, column] if into else active[:, column].copy()
        if into and length.min() < FAINT:
            moves &= self.adds_rank(length, column)
        if not moves.all():
            part = Sweep(self.cells[moves], active[moves], self.grain)
            if moves.any():
                part.turn(column, into=into)
                self.cells[moves], active[moves] = part.cells, part.active
            return

        links = self.links[:, column]
        row = np.where(active, links, products) if into else np.where(active, -products, links)
        links[...] = row
        pivot = self.cells[:, column] / length[:, None]
        self.cells -= np.einsum("fc,fe->fce", row if into else -row, pivot)
        self.cells[:, column] = pivot
        self.links[:, :, column] = row / length[:, None]
        active[:, column] = into


class Model:
    """A set of features, fitted in every fold. Immutable: a flip gives a new model."""

    def __init__(self, factors: Factors, features: frozenset[int], sweep: Sweep) -> None:
        self.factors, self.features, self._sweep = factors, features, sweep

    @classmethod
    def fit(cls, factors: Factors, features: Iterable[int] = ()) -> Model:
        """Fit a model from the factors. Of dependent columns, the leftmost do the work."""
        features = frozenset(features)
        parts = [factors.train, factors.test, np.zeros_like(factors.train)]
        cells = np.ascontiguousarray(np.concatenate(parts, axis=1).transpose(0, 2, 1))
        sweep = Sweep(cells, np.zeros(cells.shape[:2], dtype=bool), factors.grain)
        for feature in sorted(features):
            for column in factors.spans[feature]:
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
        if not adding:
            for column in self._idle():  # a copy of what has left takes its place
                if column not in span:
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
        idle: Sequence[int] = ()
        if lengths.min() < FAINT:
            real = active | sweep.adds_rank(lengths, slice(None))
            lengths = np.where(real, lengths, np.inf)
            changes *= real[0]
            idle = self._idle()
        changes[-1] = 0
        residuals = np.einsum("fc,fce->fce", pulls / lengths, sweep.test)
        residuals -= sweep.test[:, -1:]
        errors, ranks = np.vecdot(residuals, residuals), changes + self.rank

        spans = self.factors.spans
        if len(spans) == len(ranks) - 1 and not idle:
            return Flips(errors, ranks)
        firsts = [*(span.start for span in spans), -1]
        errors, ranks = errors[:, firsts], ranks[firsts]
        # Columns that an idle one is made from: if one of them leaves, the idle one steps in.
        made_from = np.abs(sweep.links[:, list(idle)]) * ~active[:, list(idle), None]
        covered = np.flatnonzero(((made_from > 1e-9).any(axis=1) & active).any(axis=0)).tolist()
        for feature, span in enumerate(spans):
            if any(column in span for column in covered):
                flipped = self.flip(feature)
                errors[:, feature], ranks[feature] = flipped.errors, flipped.rank
            elif len(span) > 1:
                errors[:, feature], ranks[feature] = self._flip_group(feature)
        return Flips(errors, ranks)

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
        flipped = Model(self.factors, self.features ^ {feature}, group)
        return flipped.errors, others + flipped.rank

    def _idle(self) -> list[int]:
        """The model's columns that add no rank in some fold."""
        spans, active = self.factors.spans, self._sweep.active
        columns = [column for feature in self.features for column in spans[feature]]
        if np.count_nonzero(active) == len(columns) * len(active):
            return []
        return sorted(column for column in columns if not active[:, column].all())
