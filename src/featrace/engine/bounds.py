"""Find the best model of each size by branch and bound, under a rule that uses the training RSS.

A branch has some features fixed in, some left out, and the rest open. It ranks its open features
by how much they matter, and one triangular factor then scores the models that take the first one,
the first two, and so on. Every other model of the branch takes some first few and skips the next:
those are its twigs. No model fits better than one that holds it, so a twig is cut when even all
its features together could not lead any size. (Gatu and Kontoghiorghes's dropping-columns tree.)
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from math import log2
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.elimination import NOISE, TAKE, TRAIN, Partials
from featrace.engine.factors import Factors, triangle
from featrace.engine.rules import PERFECT
from featrace.engine.standings import Leaders
from featrace.jobs import Job

BATCH_CELLS = 40_000  # about 3 ms of work
SHAVE = 1 - 1e-5  # a bound that comes from an inverse is lowered by more than its rounding error


class Branches(NamedTuple):
    """A batch of branches that have the same number of open columns."""

    cells: Floats  # (branch, row, column): the open columns and the target, less the fixed ones
    noise: Floats  # (branch, row, column): their rounding error; no rows if none is dependent
    bits: Ints  # (branch, column): each open column's feature, whose columns are side by side
    keys: Ints  # (branch,): the features fixed in
    widths: Ints  # (branch,): their columns
    ranks: Ints  # (branch,): how many of those are independent

    def select(self, branches: slice | Flags) -> Branches:
        return Branches(*(part[branches] for part in self))

    def reorder(self, order: Ints) -> Branches:
        """Put each branch's open columns in its own order, given as (branch, column)."""
        branch = np.arange(len(order))[:, None]
        columns = np.column_stack([order, np.full(len(order), order.shape[1])])
        cells, noise = self.cells[branch, :, columns].mT, self.noise[branch, :, columns].mT
        return self._replace(cells=cells, noise=noise, bits=self.bits[branch, order])


class Frontier:
    """The branches that wait, by their number of open columns."""

    def __init__(self) -> None:
        self._waiting: dict[int, list[Branches]] = defaultdict(list)
        self._counts: dict[int, int] = defaultdict(int)
        self.models = 0  # in all the waiting branches, beyond their fixed features alone

    def push(self, branches: Branches) -> None:
        columns = branches.bits.shape[1]
        self._waiting[columns].append(branches)
        self._counts[columns] += len(branches.keys)
        self.models += _models_in(branches)

    def pop(self) -> Branches:
        """The widest, which find good leaders early; but a full batch first, to bound memory."""
        full = [columns for columns, count in self._counts.items() if count >= _batch(columns)]
        columns = min(full) if full else max(self._counts)
        branches = Branches(*map(np.concatenate, zip(*self._waiting.pop(columns), strict=True)))
        self.models -= _models_in(branches)
        if self._counts.pop(columns) > _batch(columns):
            self.push(branches.select(slice(_batch(columns), None)))
        return branches.select(slice(_batch(columns)))


class BranchAndBound:
    """The search for the leaders. `cost` must rise with a model's loss and with its rank."""

    def __init__(
        self, factors: Factors, cost: Callable[[Floats, Ints], Floats], leaders: Leaders
    ) -> None:
        self.factors, self.cost, self.leaders = factors, cost, leaders
        self._least_loss = max(PERFECT, float(factors.grain[-1]) ** 2)

    def run(self, bits: Mapping[int, int]) -> Job[None]:
        """`bits` holds the bit of each free feature. The other features are in every model."""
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

        frontier = Frontier()
        frontier.push(Branches(cells, noise, owners, start.keys, start.widths, start.ranks))
        while frontier.models:
            for twigs in self._grow(frontier.pop()):
                frontier.push(twigs)
            # Most models are cut at once, so their count falls by factors rather than by steps.
            yield 1 - log2(1 + frontier.models) / len(bits)

    def _grow(self, branches: Branches) -> Iterator[Branches]:
        """Score the models that take a first few open features, and give the twigs worth a look."""
        branches, _ = _settle(branches)
        hopeful = self._may_lead(branches, np.square(branches.cells[:, -1, -1]))
        if not hopeful.any():
            return
        branches, floors = _strongest_first(branches.select(hopeful))
        branches, noises = _settle(branches._replace(cells=triangle(branches.cells)))
        cells, _, bits, keys, widths, ranks = branches

        # Each of these is (branch, column + 1): the model that takes the columns before this one.
        edges = np.diff(bits, prepend=0, append=0) != 0
        keys = _running(keys, bits * edges[:, 1:])
        widths = _running(widths, np.ones_like(bits))
        ranks = _running(ranks, _adds_rank(cells))
        losses = np.square(cells[:, ::-1, -1]).cumsum(axis=1)[:, ::-1]
        self._record(keys[edges], losses[edges], widths[edges], ranks[edges])

        # A twig skips the columns from `start` to `stop`, which are one feature's.
        branch, place = np.nonzero(edges)
        inner = np.flatnonzero((place[1:] > 0) & (place[1:] < bits.shape[1]))
        branch, start, stop = branch[inner], place[inner], place[inner + 1]
        fixed = keys[branch, start], widths[branch, start], ranks[branch, start]
        still_open = np.arange(bits.shape[1]) >= stop[:, None]
        hopeful = self._may_lead_with(
            bits[branch] * still_open, _nullity(cells)[branch], *fixed, floors[branch, start]
        )
        skips = zip(start[hopeful].tolist(), stop[hopeful].tolist(), strict=True)
        by_skip = defaultdict(list)
        for parent, skip in zip(branch[hopeful].tolist(), skips, strict=True):
            by_skip[skip].append(parent)
        for (first, after), parents in by_skip.items():
            rows = np.array(parents)
            yield Branches(
                triangle(cells[rows, first:, after:]),
                noises[first][rows, :, after:],
                bits[rows, after:],
                *(part[rows, first] for part in (keys, widths, ranks)),
            )

    def _record(self, keys: Ints, losses: Floats, widths: Ints, ranks: Ints) -> None:
        fits = widths <= self.factors.capacity
        self.leaders.add(keys[fits], self.cost(losses[fits], ranks[fits]))

    def _may_lead(self, branches: Branches, floors: Floats) -> Flags:
        cells, _, bits, keys, widths, ranks = branches
        return self._may_lead_with(bits, _nullity(cells), keys, widths, ranks, floors)

    def _may_lead_with(
        self, bits: Ints, nullity: Ints, keys: Ints, widths: Ints, ranks: Ints, floors: Floats
    ) -> Flags:
        """Whether a branch could lead some size, if its loss were the floor and all else ideal."""
        # Each of these is (branch, open features taken): the leftmost key, the fewest columns.
        lasts = (np.diff(bits, append=0) != 0) & (bits != 0)
        leftmost = -np.sort(-bits * lasts, axis=1)
        fewest = _fewest_columns(bits, lasts)
        possible = (leftmost > 0) & (widths[:, None] + fewest <= self.factors.capacity)
        least_ranks = ranks[:, None] + np.maximum(fewest - nullity[:, None], 0)
        floors = np.maximum(floors, self._least_loss)[:, None]
        costs = self.cost(floors, np.minimum(least_ranks, self.factors.capacity))
        wins = self.leaders.would_lose_to(keys[:, None] + leftmost.cumsum(axis=1), costs)
        return np.asarray((possible & wins).any(axis=1))


def _fewest_columns(bits: Ints, lasts: Flags) -> Ints:
    """(branch, count - 1): the columns of that many of the narrowest open features."""
    seen = (bits != 0).cumsum(axis=1)
    widths = np.diff(np.maximum.accumulate(seen * lasts, axis=1), prepend=0)
    return np.sort(np.where(lasts, widths, bits.shape[1]), axis=1).cumsum(axis=1)


def _settle(branches: Branches) -> tuple[Branches, list[Floats]]:
    """Clear the row of each column that adds no rank. Also gives the noise before each column."""
    cells, noise, columns = branches.cells, branches.noise, branches.bits.shape[1]
    if not noise.size:
        return branches, [noise] * columns
    cells, noises = cells.copy(), []
    for column in range(columns):
        noises.append(noise)
        row, error = cells[:, column], noise[:, :, column]
        idle = np.square(row[:, column]) <= np.vecdot(error, error)
        if idle.any():
            below = slice(column + 1, None)
            cells[idle, below, below] = triangle(cells[idle, column:, below])
            row[idle] = 0
        slopes = row / np.where(idle, 1.0, row[:, column])[:, None]
        noise = noise - error[:, :, None] * slopes[:, None]
    return branches._replace(cells=cells), noises


def _strongest_first(branches: Branches) -> tuple[Branches, Floats]:
    """Sort the open features, and give for each column a floor on the loss without its feature."""
    cells, bits = branches.cells, branches.bits
    idle = ~_adds_rank(cells)
    inverse = np.linalg.inv(cells[:, :-1, :-1] + idle[:, None] * np.eye(bits.shape[1]))
    pulls = np.square(np.vecdot(inverse, cells[:, None, :-1, -1]))
    squares = np.square(inverse)
    rises = strengths = pulls / (np.vecdot(squares, ~idle[:, None]) + idle)
    if idle.any():  # a column that has a stand-in can go at no cost, yet one of the two matters
        rises = pulls / np.vecdot(squares, np.where(idle, 1e26, 1.0)[:, None])
    if (bits[:, 1:] == bits[:, :-1]).any():
        together = bits[:, :, None] == bits[:, None]
        strengths, rises = (np.max(together * part[:, None], axis=2) for part in (strengths, rises))
    order = np.lexsort((-bits, -strengths))
    floors = np.square(cells[:, -1, -1:]) + SHAVE * np.take_along_axis(rises, order, axis=1)
    return branches.reorder(order), floors


def _adds_rank(cells: Floats) -> Flags:
    """(branch, column), for settled cells."""
    real: Flags = np.diagonal(cells, axis1=1, axis2=2)[:, :-1] != 0
    return real


def _nullity(cells: Floats) -> Ints:
    return np.asarray((~_adds_rank(cells)).sum(axis=1))


def _running(first: Ints, steps: Ints | Flags) -> Ints:
    return np.column_stack([first, steps]).cumsum(axis=1)


def _models_in(branches: Branches) -> int:
    features = np.bitwise_count(np.bitwise_or.reduce(branches.bits, axis=1))
    return int(((1 << features.astype(np.intp)) - 1).sum())


def _batch(columns: int) -> int:
    return max(1, BATCH_CELLS // (columns + 3) ** 2)
