"""The branches of the search for best subsets, in batches, and the twigs that grow from them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.linear.qr import triangle
from featrace.jobs import Job

BATCH_CELLS = 25_000  # about 3 ms of work
FILLER_CELLS = 6_000  # narrower twigs join a batch while that costs less than one of their own


class Branches(NamedTuple):
    """A batch of branches. One with fewer open columns is filled up with columns of no feature.

    A filler's bit is 0, as the target's is. It is orthogonal to all else, so it changes no loss and
    is ranked last.
    """

    cells: Floats  # (branch, row, column): the open columns and the target, less the fixed ones
    noise: Floats  # (branch, row, column): their rounding error; no rows if none is dependent
    bits: Ints  # (branch, column): each one's feature, whose columns are side by side
    opens: Ints  # (branch,): how many features are open
    keys: Ints  # (branch,): the features fixed in
    widths: Ints  # (branch,): their columns
    ranks: Ints  # (branch,): how many of those are independent

    def select(self, branches: slice | Flags) -> Branches:
        return Branches._make(part[branches] for part in self)

    def reorder(self, order: Ints) -> Branches:
        """Put each branch's open columns in its own order, given as (branch, column)."""
        branch, columns = np.arange(len(order))[:, None], np.empty(self.bits.shape, np.intp)
        columns[:, :-1], columns[:, -1] = order, -1
        noise = self.noise[branch, :, columns].mT if self.noise.size else self.noise
        cells = triangle(self.cells[branch, :, columns].mT)
        return Branches(cells, noise, self.bits[branch, columns], *self[3:])


class Frontier:
    """The branches that wait, by their number of columns."""

    def __init__(self, trunk: Branches) -> None:
        # Watching for dependent columns doubles the work on each cell.
        self._cells = BATCH_CELLS // 2 if trunk.noise.size else BATCH_CELLS
        self._waiting: dict[int, list[Branches]] = defaultdict(list)
        self._counts: dict[int, int] = defaultdict(int)
        self._models: dict[int, int] = defaultdict(int)
        self.push(trunk)

    @property
    def models(self) -> int:
        """How many models take at least one open feature."""
        return sum(self._models.values())

    def push(self, branches: Branches) -> None:
        columns, opens = branches.bits.shape[1], branches.opens.tolist()
        self._waiting[columns].append(branches)
        self._counts[columns] += len(opens)
        self._models[columns] += sum([(1 << features) - 1 for features in opens])

    def pop(self) -> Branches:
        """The widest, which find good leaders early; but a full batch first, to bound memory."""
        batches = {columns: max(1, self._cells // (columns + 2) ** 2) for columns in self._counts}
        full = [columns for columns, count in self._counts.items() if count >= batches[columns]]
        columns = min(full) if full else max(self._counts)
        branches, *more = self._waiting.pop(columns)
        if more:
            branches = Branches(*map(np.concatenate, zip(branches, *more, strict=True)))
        del self._models[columns]
        if self._counts.pop(columns) > batches[columns]:
            self.push(branches.select(slice(batches[columns], None)))
            return branches.select(slice(batches[columns]))
        return branches


def settle(branches: Branches) -> Job[tuple[Branches, Flags | None, list[Floats]]]:
    """Clear the row of each column that adds no rank.

    Also gives (branch, column), those idle columns, or None if there are none. And, if the branches
    have noise, that noise once the columns before each are taken.
    """
    noise, noises = branches.noise, list[Floats]()
    if not noise.size:
        return branches, None, noises
    cells = branches.cells.copy()
    for column in range(cells.shape[2] - 1):
        noises.append(noise)
        row, error = cells[:, column], noise[:, :, column]
        idle = np.square(row[:, column]) <= np.vecdot(error, error)
        if idle.any():
            below = slice(column + 1, None)
            cells[idle, below, below] = triangle(cells[idle, column:, below])
            row[idle] = 0
        slopes = row / np.where(idle, 1.0, row[:, column])[:, None]
        noise = noise - error[:, :, None] * slopes[:, None]
        yield 0.0
    idle = cells.diagonal(0, 1, 2)[:, :-1] == 0
    return branches._replace(cells=cells), idle if idle.any() else None, noises


def twigs(
    parents: Branches, idle: Flags | None, noises: list[Floats], keys: Ints, hopeful: Flags
) -> Iterator[Branches]:
    """The branches that take a parent's first few features, and skip a `hopeful` next one.

    `hopeful` marks such a feature's last column. `keys` is (branch, column), with that one taken.
    """
    parent, last = hopeful.nonzero()
    if not len(parent):
        return
    bits, stop = parents.bits[parent], last + 1
    skipped = parents.bits[parent, last]
    start, opens = (bits == skipped[:, None]).argmax(axis=1), bits.argmin(axis=1) - stop
    fixed = [keys[parent, last] - skipped, parents.widths[parent] + start]
    fixed.append(parents.ranks[parent] + start)
    if idle is not None:
        fixed[-1] -= (idle.cumsum(axis=1) - idle)[parent, start]
    skips = np.array([parent, start, stop, *fixed])

    widths = sorted(opens.tolist(), reverse=True)
    groups, filled = widths[:1], 0
    for width in widths:
        filled += (groups[-1] + 3) ** 2 - (width + 3) ** 2
        if filled > FILLER_CELLS:
            groups, filled = [*groups, width], 0
    for width, narrower in zip(groups, [*groups[1:], 0], strict=True):
        chosen = skips[:, (narrower < opens) & (opens <= width)] if len(groups) > 1 else skips
        yield _skipping(parents, noises, chosen, width)


def _skipping(parents: Branches, noises: list[Floats], skips: Ints, width: int) -> Branches:
    """`skips` has each twig's parent, the start and stop of what it skips, and its fixed part."""
    parent, start, stop = skips[:3, :, None]
    target, skipped = parents.bits.shape[1] - 1, max((stop - start).flat)
    columns = np.minimum(stop + np.arange(width + 1), target)
    columns[:, -1] = target
    bits = parents.bits[parent, columns]
    # The open columns end within this many rows. Below them the target has only its residual.
    rows = np.minimum(start + np.arange(width + skipped + 1), target)
    rows[:, -1] = target
    firsts = (parent * (target + 1) + rows) * (target + 1)  # `take` is quicker than three indexes
    cells = parents.cells.take(firsts[..., None] + columns[:, None])
    cells[:, :-1, -1][rows[:, :-1] == target] = 0.0  # the residual must count once
    twig, filler = (bits[:, :-1] == 0).nonzero()
    cells[twig, :, filler] = 0.0
    cells[twig, filler + skipped, filler] = 1.0
    noise = np.zeros((len(cells), len(parents.noise[0]), width + 1))
    if noises:
        for own, (branch, first), its in zip(noise, skips[:2].T.tolist(), columns, strict=True):
            own[:] = noises[first][branch][:, its]
        noise[twig, :, filler] = 0.0
    opens = np.bitwise_count(np.bitwise_or.reduce(bits, axis=1)).astype(np.intp)
    return Branches(triangle(cells), noise, bits, opens, *skips[3:])
