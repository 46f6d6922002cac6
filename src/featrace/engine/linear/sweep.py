"""Move columns into and out of a least-squares fit, in every fold at once.

Each column has a direction: the one along which flipping it would move the predictions. For a
column that is out, that is the part of it which the model cannot explain. For a column that is in,
it is the part which the other columns cannot explain. The target's direction is the residual.

A flip is one Gram-Schmidt step on the directions. That is the textbook's sweep operator, except
that inner products are taken afresh from the directions, so the condition number is never squared.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from featrace.engine.arrays import Flags, Floats

# Below this squared length, a direction may be mere rounding error, and gets a closer look.
FAINT = 1e-8


class Sweep:
    """The directions of the columns, with the target last. Immutable."""

    def __init__(
        self,
        cells: Floats,
        active: Flags,
        grain: Floats,
        columns: list[int] | slice = slice(None),
        *,
        blurred: bool = False,
    ) -> None:
        # Along the last axis: the direction on the training rows, then on the test rows, then its
        # coefficients, which are valid between a column that is in and one that is out.
        self.cells = cells  # (fold, direction, entry)
        self.active = active  # (fold, column): in the model, and adding rank there
        self.grain = grain  # (column,)
        self.columns = columns  # the column of each direction
        self.blurred = blurred  # a column that the others all but explained left, and took digits
        size = len(grain)
        self.train, self.test = cells[..., :size], cells[..., size:-size]
        self.links = cells[..., -size:]

    @property
    def errors(self) -> Floats:
        """The squared error on each fold's held-out rows."""
        errors: Floats = np.vecdot(self.test[:, -1], self.test[:, -1])
        return errors

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.active[0]))

    def move(self, leaving: Sequence[int], entering: Sequence[int]) -> Sweep:
        """Take some columns out, and then put some in, in order."""
        sweep = self
        for column in leaving:
            sweep = sweep._turn(column, into=False)
        for column in entering:
            sweep = sweep._turn(column, into=True)
        return sweep

    def try_move(self, leaving: Sequence[int], entering: Sequence[int]) -> Sweep:
        """The same, but following only those columns and the target: enough to score the move."""
        followed = [*{*leaving, *entering}, len(self.grain) - 1]
        part = Sweep(self.cells.take(followed, axis=1), self.active, self.grain, followed)
        if leaving:  # between two columns that are in, a coefficient is stale
            part.links[self.active[:, followed, None] & self.active[:, None]] = 0
        return part.move(leaving, entering)

    def rounding(self, directions: slice = slice(None)) -> Floats:
        """The squared length that directions owe to the rounding of what they were made from."""
        shares, errors = np.square(self.links[:, directions]), np.square(self.grain)
        own = errors[self.columns][directions]
        rounding: Floats = np.vecdot(shares, (self.active * errors)[:, None]) + own
        return rounding

    def _turn(self, column: int, *, into: bool) -> Sweep:
        """Move a column in or out, in each fold where that changes the fit."""
        own = self.columns.index(column) if isinstance(self.columns, list) else column
        products = np.matmul(self.train, self.train[:, own, :, None])[..., 0]
        length = products[:, own, None]
        lengths = products[:, own].tolist()  # for a few folds, lists are quicker than numpy
        moves = [is_in != into for is_in in self.active[:, column].tolist()]
        if into and min(lengths) < FAINT:
            moves = ((length > self.rounding(slice(own, own + 1)))[:, 0] & moves).tolist()
        folds: list[bool] | slice = slice(None)
        if not any(moves):
            return self
        if not all(moves):
            folds, length = moves, np.where(moves, lengths, np.inf)[:, None]

        size, is_in, links = len(self.grain), self.active[:, self.columns], self.links[:, own]
        links = links[:, self.columns]
        row = np.where(is_in, links, products) if into else np.where(is_in, -products, links)
        pivot = self.cells[:, own] / length
        pivot[:, -size:][:, self.columns] = shares = row / length
        cells = np.einsum("fd,fe->fde", row, pivot)
        (np.subtract if into else np.add)(self.cells, cells, out=cells)
        cells[folds, own], cells[folds, :, column - size] = pivot[folds], shares[folds]
        active = self.active.copy()
        active[folds, column] = into
        blurred = self.blurred or (not into and max(lengths) > 1 / FAINT)
        return Sweep(cells, active, self.grain, self.columns, blurred=blurred)
