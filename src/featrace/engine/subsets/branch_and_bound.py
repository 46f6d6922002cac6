"""Find the best model of each size by branch and bound, under a rule that uses the training RSS.

A branch has some features fixed in, some left out, and the rest open. It ranks its open features
by how much they matter, and one triangular factor then scores the models that take the first one,
the first two, and so on. Every other model of the branch takes some first few and skips the next:
those are its twigs. A twig is cut when the floor under its loss shows that it can lead no size.
This is Gatu and Kontoghiorghes's dropping-columns tree, grown a batch of branches at a time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from math import log2
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.linear.factors import Factors
from featrace.engine.linear.qr import triangle
from featrace.engine.subsets.batches import NOISE, TAKE, TRAIN, Partials
from featrace.engine.subsets.leaders import Leaders
from featrace.engine.subsets.loss_bounds import floors
from featrace.jobs import Job

BATCH_CELLS = 25_000  # about 3 ms of work


class Branches(NamedTuple):
    """A batch of branches that have the same number of open columns."""

    cells: Floats  # (branch, row, column): the open columns and the target, less the fixed ones
    noise: Floats  # (branch, row, column): their rounding error; no rows if none is dependent
    bits: Ints  # (branch, column): each open column's feature, whose columns are side by side
    keys: Ints  # (branch,): the features fixed in
    widths: Ints  # (branch,): their columns
    ranks: Ints  # (branch,): how many of those are independent

    @property
    def idle(self) -> Flags:
        """(branch, column): the open columns that add no rank, once `_settle` has cleared them."""
        idle: Flags = np.diagonal(self.cells, axis1=1, axis2=2)[:, :-1] == 0
        return idle

    @property
    def models(self) -> int:
        """How many models take at least one open feature."""
        features = np.bitwise_count(np.bitwise_or.reduce(self.bits, axis=1)).astype(np.intp)
        return int(((1 << features) - 1).sum())

    def select(self, branches: slice | Flags) -> Branches:
        return Branches._make(part[branches] for part in self)

    def reorder(self, order: Ints) -> Branches:
        """Put each branch's open columns in its own order, given as (branch, column)."""
        branch = np.arange(len(order))[:, None]
        columns = np.column_stack([order, np.full(len(order), order.shape[1])])
        cells, noise = self.cells[branch, :, columns].mT, self.noise[branch, :, columns].mT
        return self._replace(cells=triangle(cells), noise=noise, bits=self.bits[branch, order])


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
        branches = Branches(*map(np.concatenate, zip(*self._waiting.pop(columns), strict=True)))
        self.models -= branches.models
        if self._counts.pop(columns) > batches[columns]:
            self.push(branches.select(slice(batches[columns], None)))
        return branches.select(slice(batches[columns]))


class BranchAndBound:
    """The search for the leaders. `cost` must rise with a model's loss and with its rank."""

    def __init__(
        self, factors: Factors, cost: Callable[[Floats, Ints], Floats], leaders: Leaders
    ) -> None:
        self.factors, self.cost, self.leaders = factors, cost, leaders

    def run(self, bits: Mapping[int, int]) -> Job[None]:
        """`bits` holds the bit of each free feature. The other features are in every model."""
        frontier = Frontier((yield from self._trunk(bits)))
        while frontier.models:
            for twigs in self._grow(frontier.pop()):
                frontier.push(twigs)
            # Most models are cut at once, so their count falls by factors rather than by steps.
            yield 1 - log2(1 + frontier.models) / len(bits)

    def _trunk(self, bits: Mapping[int, int]) -> Job[Branches]:
        """Score the kept features alone, and give the branch that holds every other model."""
        spans = self.factors.spans
        kept = [feature for feature in range(len(spans)) if feature not in bits]
        start = Partials.start(self.factors, [*kept, *bits])
        for _ in range(sum(len(spans[feature]) for feature in kept)):
            start = start.decide(TAKE)
            yield 0.0
        layers = start.cells[..., 0].transpose(2, 3, 0, 1)
        cells, noise = layers[TRAIN], layers[NOISE] if start.has_noise else layers[TRAIN, :, :0]
        owners = np.array([[bit for feature, bit in bits.items() for _ in spans[feature]]], np.intp)
        self._record(start.keys, np.square(cells[:, :, -1]).sum(axis=1), start.widths, start.ranks)
        return Branches(cells, noise, owners, start.keys, start.widths, start.ranks)

    def _grow(self, branches: Branches) -> Iterator[Branches]:
        """Score the models that take a first few open features, and give the twigs worth a look."""
        branches, _ = _settle(branches)
        strengths, least = floors(branches.cells, branches.idle, branches.bits)
        order = np.lexsort((-branches.bits, -strengths))
        branches, noises = _settle(branches.reorder(order))
        cells, _, bits, keys, widths, ranks = branches

        # Each of these is (branch, column + 1), for the model that takes the columns before it.
        edges = np.diff(bits, prepend=0, append=0) != 0
        keys = _running(keys, bits * edges[:, 1:])
        widths = _running(widths, np.ones_like(bits))
        ranks = _running(ranks, ~branches.idle)
        losses = np.square(cells[:, ::-1, -1]).cumsum(axis=1)[:, ::-1]
        self._record(keys[edges], losses[edges], widths[edges], ranks[edges])

        # A twig's own models take the features before the one that it skips, and at least one more.
        hopes = np.take_along_axis(self._may_lead(branches, least), order[:, None], axis=2)
        hopes &= np.arange(1, bits.shape[1])[:, None] >= edges[:, None, :-1].cumsum(axis=2)
        for (start, stop), parents in _skips(np.asarray(hopes.any(axis=1)), edges).items():
            rows = np.array(parents)
            yield Branches(
                triangle(cells[rows, start:, stop:]),
                noises[start][rows, :, stop:],
                bits[rows, stop:],
                *(part[rows, start] for part in (keys, widths, ranks)),
            )

    def _record(self, keys: Ints, losses: Floats, widths: Ints, ranks: Ints) -> None:
        fits = widths <= self.factors.capacity
        self.leaders.add(keys[fits], self.cost(losses[fits], ranks[fits]))

    def _may_lead(self, branches: Branches, least: Floats) -> Flags:
        """Whether models with the floors' losses could lead their size, if all else were ideal."""
        bits, capacity = branches.bits, self.factors.capacity
        # Each of these is (branch, features taken - 1).
        lasts = np.diff(bits, append=0) != 0
        leftmost = -np.sort(-bits * lasts, axis=1)
        keys = branches.keys[:, None] + leftmost.cumsum(axis=1)[:, :-1]
        fewest = _fewest_columns(lasts)[:, :-1]
        possible = (leftmost[:, 1:] > 0) & (branches.widths[:, None] + fewest <= capacity)
        gained = np.maximum(fewest - branches.idle.sum(axis=1, keepdims=True), 0)
        ranks = np.minimum(branches.ranks[:, None] + gained, capacity)

        costs = self.cost(np.maximum(least, self.factors.least_loss), ranks[..., None])
        return possible[..., None] & self.leaders.would_lose_to(keys[..., None], costs)


def _settle(branches: Branches) -> tuple[Branches, dict[int, Floats]]:
    """Clear the row of each column that adds no rank. Also gives the noise before each feature."""
    noise, columns = branches.noise, branches.bits.shape[1]
    if not noise.size:
        return branches, dict.fromkeys(range(columns), noise)
    cells, noises = branches.cells.copy(), {}
    firsts = np.flatnonzero(np.diff(branches.bits, prepend=0).any(axis=0)).tolist()
    for column in range(columns):
        if column in firsts:
            noises[column] = noise
        row, error = cells[:, column], noise[:, :, column]
        idle = np.square(row[:, column]) <= np.vecdot(error, error)
        if idle.any():
            below = slice(column + 1, None)
            cells[idle, below, below] = triangle(cells[idle, column:, below])
            row[idle] = 0
        slopes = row / np.where(idle, 1.0, row[:, column])[:, None]
        noise = noise - error[:, :, None] * slopes[:, None]
    return branches._replace(cells=cells), noises


def _skips(hopeful: Flags, edges: Flags) -> dict[tuple[int, int], list[int]]:
    """The branches that have a twig, by the first and the after-last column that it skips."""
    branches, places = np.nonzero(edges)
    starts, stops = places[:-1], places[1:]
    inner = np.flatnonzero((stops > 0) & (stops < hopeful.shape[1]))
    twigs = inner[hopeful[branches[inner], starts[inner]]]
    parents = defaultdict(list)
    for branch, start, stop in np.column_stack([branches[:-1], starts, stops])[twigs].tolist():
        parents[start, stop].append(branch)
    return parents


def _fewest_columns(lasts: Flags) -> Ints:
    """(branch, count - 1): the columns of that many of the narrowest features."""
    ends = np.maximum.accumulate(np.arange(1, lasts.shape[1] + 1) * lasts, axis=1)
    widths = np.where(lasts, np.diff(ends, prepend=0), lasts.shape[1])
    return np.sort(widths, axis=1).cumsum(axis=1)


def _running(first: Ints, steps: Ints | Flags) -> Ints:
    return np.column_stack([first, steps]).cumsum(axis=1)
