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

from featrace.engine.arrays import Flags, Floats, how_many, multiples
from featrace.engine.linear.block import FAINT, Block, block_of, entering_block
from featrace.engine.slices import per_slice
from featrace.jobs import Job

# In columns. Fewer move sooner one by one, and more spend too long on their own axes.
NARROWEST_BLOCK, WIDEST_BLOCK = 4, 50
_ALL = slice(None)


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
        # coefficients, which are valid between a column that is in and one that is out. With no
        # test rows, the training rows stand for them.
        self.cells = cells  # (fold, direction, entry)
        self.active = active  # (fold, column): in the model, and adding rank there
        self.grain = grain  # (column,)
        self.columns = columns  # the column of each direction
        self.blurred = blurred  # a column that the others all but explained left, and took digits
        size = len(grain)
        self.train, self.links = cells[..., :size], cells[..., -size:]
        self.test = cells[..., size:-size] if cells.shape[2] > 2 * size else self.train

    @property
    def errors(self) -> Floats:
        """The squared error on each fold's held-out rows."""
        errors: Floats = np.vecdot(self.test[:, -1], self.test[:, -1])
        return errors

    @property
    def rank(self) -> int:
        return how_many(self.active[0])

    @property
    def coefficients(self) -> Floats:
        """(fold, column), for the scaled columns; zero for a column that is out or dependent."""
        return np.where(self.active, self.links[:, -1], 0.0)[:, :-1]

    def move(self, leaving: Sequence[int], entering: Sequence[int]) -> Job[Sweep]:
        """Take some columns out, and then put some in, in order."""
        sweep, total = self, len(leaving) + len(entering)
        if total == 1:
            return self.turn((leaving or entering)[0], into=not leaving)
        most, done = min(WIDEST_BLOCK, per_slice(3 * self.cells.size)), 0
        for columns, into in (list(leaving), False), (list(entering), True):
            while columns:
                steps = -(-len(columns) // most)
                sweep, count = sweep._step(columns[: -(-len(columns) // steps)], into=into)
                columns, done = columns[count:], done + count
                yield done / total
        return sweep

    def try_move(self, leaving: Sequence[int], entering: Sequence[int]) -> Job[Sweep]:
        """The same, but following only those columns and the target: enough to score the move."""
        part = self.following([*{*leaving, *entering}])
        if leaving:  # between two columns that are in, a coefficient is stale
            part.links[self.active[:, part.columns, None] & self.active[:, None]] = 0
        return part.move(leaving, entering)

    def following(self, columns: Sequence[int]) -> Sweep:
        """A copy with the directions of only these columns, and the target's."""
        followed = [*columns, len(self.grain) - 1]
        cells = self.cells.take(self.places(followed), axis=1)
        return Sweep(cells, self.active, self.grain, followed)

    def places(self, columns: list[int]) -> list[int]:
        """Where these columns' directions are."""
        if isinstance(self.columns, slice):
            return columns
        places = {column: place for place, column in enumerate(self.columns)}
        return [places[column] for column in columns]

    def rounding(self, directions: list[int] | slice = slice(None)) -> Floats:
        """The squared length that directions owe to the rounding of what they were made from."""
        shares, errors = np.square(self.links[:, directions]), np.square(self.grain)
        own = errors[self.columns][directions]
        rounding: Floats = np.vecdot(shares, (self.active * errors)[:, None]) + own
        return rounding

    def turn(self, column: int, *, into: bool) -> Sweep:
        """Move a column in or out, in each fold where that changes the fit."""
        size, followed, active = len(self.grain), self.columns, self.active.copy()
        links: list[int] | slice = slice(-size, None)
        own, is_in = column, self.active
        if isinstance(followed, list):
            own, is_in = followed.index(column), is_in[:, followed]
            links = [other - size for other in followed]
        products = np.vecdot(self.train, self.train[:, own, None])
        length, flags = products[:, own], active[:, column]
        lengths = length.tolist()  # for a few folds, lists are quicker than numpy
        folds: Flags | slice = _ALL
        if into in flags.tolist() or (into and min(lengths) < FAINT):
            folds = flags != into
            if into and min(lengths) < FAINT:
                folds &= length > self.rounding(slice(own, own + 1))[:, 0]
            if not folds.any():
                return self
            length = np.where(folds, length, np.inf)

        direction, length = self.cells[:, own], length[:, None]
        row = _exchange(products, direction[:, links], is_in, into=into)
        pivot = direction / length
        pivot[:, links] = shares = row / length
        cells = multiples(row, pivot[:, None])
        (np.subtract if into else np.add)(self.cells, cells, cells)
        if folds is not _ALL:
            pivot, shares = pivot[folds], shares[folds]
        cells[folds, own], cells[folds, :, column - size], flags[folds] = pivot, shares, into
        blurred = self.blurred or (not into and max(lengths) > 1 / FAINT)
        return Sweep(cells, active, self.grain, self.columns, blurred=blurred)

    def _step(self, columns: list[int], *, into: bool) -> tuple[Sweep, int]:
        """Move as many of the first columns as can go together, and say how many did."""
        if len(columns) >= NARROWEST_BLOCK:
            own, active = self.places(columns), self.active[:, columns]
            if into:
                block = entering_block(self.train[:, own], self.rounding(own), ~active)
            else:
                block = block_of(self.train[:, own], active)
            if count := block.moving.shape[1]:
                return self._turn_block(columns[:count], own[:count], block, into=into), count
        return self.turn(columns[0], into=into), 1

    def _turn_block(self, columns: list[int], own: list[int], block: Block, *, into: bool) -> Sweep:
        """`turn`, along the block's axes all at once."""
        moving, inverse, size = block.moving, block.inverse, len(self.grain)
        axes = np.concatenate([block.axes, inverse.mT @ self.cells[:, own, size:]], axis=2)
        products, links = block.axes @ self.train.mT, axes[..., -size:][..., self.columns]
        rows = _exchange(products, links, self.active[:, None, self.columns], into=into)
        axes[..., -size:][..., self.columns] = rows
        cells = rows.mT @ axes
        (np.subtract if into else np.add)(self.cells, cells, out=cells)
        pivots = inverse @ axes
        folds, places = moving.nonzero()
        moved, pivots = np.array(columns)[places], pivots[folds, places]
        cells[folds, np.array(own)[places]] = pivots
        cells[folds, :, moved - size] = pivots[:, -size:][:, self.columns]
        active = self.active.copy()
        active[folds, moved] = into
        blurred = self.blurred
        if not into:
            directions = self.train[folds, np.array(own)[places]]
            blurred |= bool((np.vecdot(directions, directions) > 1 / FAINT).any())
        return Sweep(cells, active, self.grain, self.columns, blurred=blurred)


def _exchange(products: Floats, links: Floats, is_in: Flags, *, into: bool) -> Floats:
    """How much of a moving column's direction each other direction loses, or gains back."""
    rows, others = (products.copy(), links) if into else (links.copy(), -products)
    np.copyto(rows, others, where=is_in)  # np.where is slower to start
    return rows
