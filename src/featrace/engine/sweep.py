"""Move columns into and out of a least-squares fit, in every fold at once.

Each column has a direction: the one along which flipping it would move the predictions. For a
column that is out, that is the part of it which the model cannot explain. For a column that is in,
it is the part which the other columns cannot explain. The target's direction is the residual.

A flip is one Gram-Schmidt step on the directions. That is the textbook's sweep operator, except
that inner products are taken afresh from the directions, so the condition number is never squared.
"""

from __future__ import annotations

import numpy as np

from featrace.engine.arrays import Flags, Floats

# Below this squared length, a direction may be mere rounding error, and gets a closer look.
FAINT = 1e-8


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

    def ambiguous(self, varies: Flags) -> Flags:
        """(column,): dependent on others in a fold's training rows, but not in its test rows.

        Predictions then depend on which of those columns do the work. One that is constant in
        training, as an absent level is, has no rival, so `varies` leaves it out.
        """
        dependent = ~self.active & ~self.adds_rank(np.vecdot(self.train, self.train), slice(None))
        return np.asarray((dependent & varies & (np.vecdot(self.test, self.test) > 1e-14)).any(0))

    def turn(self, column: int, *, into: bool) -> None:
        """Move a column in or out, in each fold where that changes the fit."""
        active = self.active
        products = np.matmul(self.train, self.train[:, column, :, None])[..., 0]
        length = products[:, column]
        moves = ~active[:, column] if into else active[:, column].copy()
        if into and min(length.tolist()) < FAINT:
            moves &= self.adds_rank(length, column)
        if not all(moves.tolist()):  # for a few folds, lists are quicker than numpy
            part = Sweep(self.cells[moves], active[moves], self.grain)
            if moves.any():
                part.turn(column, into=into)
                self.cells[moves], active[moves] = part.cells, part.active
            return

        links = self.links[:, column]
        row = np.where(active, links, products) if into else np.where(active, -products, links)
        links[...] = row
        length = length[:, None]
        pivot = self.cells[:, column] / length
        self.cells -= np.einsum("fc,fe->fce", row if into else -row, pivot)
        self.cells[:, column] = pivot
        self.links[:, :, column] = row / length
        active[:, column] = into
