"""The branches of the search for best subsets, in batches, and the twigs that grow from them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.linear.qr import triangle

BATCH_CELLS = 25_000  # about 3 ms of work
FILLER_CELLS = 6_000  # narrower twigs join a batch while that costs less than one of their own


class Branches(NamedTuple):
    """A batch of branches. One with fewer open columns is filled up with columns of no feature.

    A filler's bit is 0. It is orthogonal to all else, so it changes no loss and is ranked last.
    """

    cells: Floats  # (branch, row, column): the open columns and the target, less the fixed ones
    noise: Floats  # (branch, row, column): their rounding error; no rows if none is dependent
    bits: Ints  # (branch, column): each open column's feature, whose columns are side by side
    keys: Ints  # (branch,): the features fixed in
    widths: Ints  # (branch,): their columns
    ranks: Ints  # (branch,): how many of those are independent

    @property
    def idle(self) -> Flags:
        """(branch, column): the open columns that add no rank, once `settle` has cleared them."""
        idle: Flags = self.cells.diagonal(0, 1, 2)[:, :-1] == 0
        return idle

    @property
    def models(self) -> int:
        """How many models take at least one open feature."""
        opens: list[int] = np.bitwise_or.reduce(self.bits, axis=1).tolist()
        return sum((1 << bits.bit_count()) - 1 for bits in opens)

    def select(self, branches: slice | Flags) -> Branches:
        return Branches._make(part[branches] for part in self)

    def reorder(self, order: Ints) -> Branches:
        """Put each branch's open columns in its own order, given as (branch, column)."""
        branch = np.arange(len(order))[:, None]
        columns = np.full((len(order), order.shape[1] + 1), -1)
        columns[:, :-1] = order
        cells, noise = self.cells[branch, :, columns].mT, self.noise[branch, :, columns].mT
        return Branches(triangle(cells), noise, self.bits[branch, order], *self[3:])


class Frontier:
    """The branches that wait, by their number of open columns."""

    def __init__(self, trunk: Branches) -> None:
        # Watching for dependent columns doubles the work on each cell.
        self._cells = BATCH_CELLS // 2 if trunk.noise.size else BATCH_CELLS
        self._waiting: dict[int, list[Branches]] = defaultdict(list)
        self._counts: dict[int, int] = defaultdict(int)
        self.models = 0
        self.push(trunk)

    def push(self, branches: Branches) -> None:
        columns = branches.bits.shape[1]
        self._waiting[columns].append(branches)
        self._counts[columns] += len(branches.keys)
        self.models += branches.models

    def pop(self) -> Branches:
        """The widest, which find good leaders early; but a full batch first, to bound memory."""
        batches = {columns: max(1, self._cells // (columns + 3) ** 2) for columns in self._counts}
        full = [columns for columns, count in self._counts.items() if count >= batches[columns]]
        columns = min(full) if full else max(self._counts)
        branches, *more = self._waiting.pop(columns)
        if more:
            branches = Branches(*map(np.concatenate, zip(branches, *more, strict=True)))
        self.models -= branches.models
        if self._counts.pop(columns) > batches[columns]:
            self.push(branches.select(slice(batches[columns], None)))
            return branches.select(slice(batches[columns]))
        return branches


def edges_of(bits: Ints) -> Flags:
    """(branch, column + 1): where a feature begins or ends."""
    fenced = np.zeros((len(bits), bits.shape[1] + 2), dtype=bits.dtype)
    fenced[:, 1:-1] = bits
    edges: Flags = fenced[:, 1:] != fenced[:, :-1]
    return edges


def settle(branches: Branches) -> tuple[Branches, Floats]:
    """Clear the row of each column that adds no rank.

    Also gives (branch, column, row, column): the noise once the columns before each are taken.
    """
    noise, columns = branches.noise, branches.bits.shape[1]
    noises = np.empty((len(noise), columns, *noise.shape[1:]))
    if not noise.size:
        return branches, noises
    cells = branches.cells.copy()
    for column in range(columns):
        noises[:, column] = noise
        row, error = cells[:, column], noise[:, :, column]
        idle = np.square(row[:, column]) <= np.vecdot(error, error)
        if idle.any():
            below = slice(column + 1, None)
            cells[idle, below, below] = triangle(cells[idle, column:, below])
            row[idle] = 0
        slopes = row / np.where(idle, 1.0, row[:, column])[:, None]
        noise = noise - error[:, :, None] * slopes[:, None]
    return branches._replace(cells=cells), noises


def twigs(parents: Branches, noises: Floats, edges: Flags, hopeful: Flags) -> Iterator[Branches]:
    """The branches that take a parent's first few features, and skip a `hopeful` next one.

    The parents' keys, widths and ranks are (branch, column + 1), with the columns before taken.
    """
    owners, places = edges.nonzero()
    inner = (places[1:] > 0).nonzero()[0]
    inner = inner[hopeful[owners[inner], places[inner]]]
    skips = np.array([owners[inner], places[inner], places[inner + 1]])
    opens = (parents.bits != 0).sum(axis=1)[skips[0]] - skips[2]
    counts, widest, filled = np.bincount(opens).tolist(), 0, 0
    for width in range(len(counts) - 1, 0, -1):
        filled += counts[width] * ((widest + 3) ** 2 - (width + 3) ** 2)
        if widest and filled > FILLER_CELLS:
            yield _skipping(parents, noises, skips[:, (width < opens) & (opens <= widest)], widest)
            widest = 0
        if not widest:
            widest, filled = width * (counts[width] > 0), 0
    if widest:
        yield _skipping(parents, noises, skips[:, (opens > 0) & (opens <= widest)], widest)


def _skipping(parents: Branches, noises: Floats, skips: Ints, width: int) -> Branches:
    """`skips` has each twig's parent, and the first and the after-last column that it skips."""
    parent, start, stop = skips[..., None]
    target = parents.bits.shape[1]
    columns = np.minimum(stop + np.arange(width + 1), target)
    columns[:, -1] = target
    bits = np.where(columns < target, parents.bits[parent, columns % target], 0)
    real = bits != 0
    opens = real.sum(axis=1, keepdims=True)
    real[:, -1] = True
    # The open columns end within this many rows. Below them the target has only its residual.
    height = width + int((stop - start).max())
    rows = start + np.arange(height)
    inside = rows < stop + opens
    cells = np.zeros((len(parent), height + 1, width + 1))
    gathered = parents.cells[
        parent[..., None], np.minimum(rows, target)[..., None], columns[:, None]
    ]
    cells[:, :-1] = gathered * (inside[..., None] & real[:, None])
    cells[:, -1, -1] = parents.cells[parent[:, 0], -1, -1]
    twig, filler = (~real).nonzero()
    cells[twig, filler + height - width, filler] = 1
    noise = noises[parent, start, :, columns].mT * real[:, None]
    fixed = (part[parent[:, 0], start[:, 0]] for part in parents[3:])
    return Branches(triangle(cells), noise, bits[:, :-1], *fixed)
