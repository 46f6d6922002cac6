"""Find the best model of each size by branch and bound, under a rule that uses the training RSS.

A branch has some features fixed in, some left out, and the rest open. It ranks its open features
by how much they matter, and one triangular factor then scores the models that take the first one,
the first two, and so on. Every other model of the branch takes some first few and skips the next:
those are its twigs. A twig is cut when the floor under its loss shows that it can lead no size.
This is Gatu and Kontoghiorghes's dropping-columns tree, grown a batch of branches at a time.
"""

from collections.abc import Callable, Mapping
from math import log2

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.linear.factors import Factors
from featrace.engine.subsets.batches import NOISE, TAKE, TRAIN, Partials
from featrace.engine.subsets.branches import Branches, Frontier, settle, twigs
from featrace.engine.subsets.leaders import Leaders
from featrace.engine.subsets.loss_bounds import floors, with_one_more
from featrace.jobs import Job, portion


class BranchAndBound:
    """The search for the leaders. `cost` must rise with a model's loss and with its rank."""

    def __init__(
        self, factors: Factors, cost: Callable[[Floats, Ints], Floats], leaders: Leaders
    ) -> None:
        self.factors, self.cost, self.leaders = factors, cost, leaders
        columns = factors.train.shape[2] - 1
        # Most tables have neither wide features nor too few rows, and are spared those steps.
        self._wide, self._cramped = columns > len(factors.spans), columns > factors.capacity

    def run(self, bits: Mapping[int, int]) -> Job[None]:
        """`bits` holds the bit of each free feature. The other features are in every model."""
        frontier = Frontier((yield from self._trunk(bits)))
        while models := frontier.models:
            # Most models are cut at once, so their count falls by factors rather than by steps.
            done = 1 - log2(1 + models) / len(bits)
            yield done
            yield from portion(self._grow(frontier.pop(), frontier), done, done)
        yield 1.0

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
        owners = [bit for feature, bit in bits.items() for _ in spans[feature]]
        if start.widths[0] <= self.factors.capacity:
            losses = np.vecdot(cells[..., -1], cells[..., -1])
            self.leaders.add(start.keys, self.cost(losses, start.ranks))
        open_ = np.array([[*owners, 0]], np.intp), np.array([len(bits)])
        return Branches(cells, noise, *open_, start.keys, start.widths, start.ranks)

    def _grow(self, branches: Branches, frontier: Frontier) -> Job[None]:
        """Score the models that take a first few open features, and push the twigs worth a look."""
        branches, idle, _ = yield from settle(branches)
        owners = branches.bits if self._wide else None
        strengths, least = yield from floors(branches.cells, idle, owners, branches.opens)
        order = (-strengths).argsort(kind="stable")  # which keeps a feature's columns together
        yield 0.0
        branches, idle, noises = yield from settle(branches.reorder(order))
        cells, _, bits, _, keys, widths, ranks = branches

        # Each of these is (branch, column), for the model that ends with that column.
        lasts, counts = bits[:, :-1] != bits[:, 1:], np.arange(1, bits.shape[1])
        ends = bits[:, :-1] * lasts if self._wide else bits[:, :-1]
        keys = keys[:, None] + np.add.accumulate(ends, axis=1)
        ranks = ranks[:, None] + (counts if idle is None else (~idle).cumsum(axis=1))
        losses = np.add.accumulate(np.square(cells[:, :0:-1, -1]), axis=1)[:, ::-1]
        fits = (
            lasts & (widths[:, None] + counts <= self.factors.capacity) if self._cramped else lasts
        )
        self.leaders.add(keys[fits], self.cost(losses[fits], ranks[fits]))

        # A twig's own models take the features before the one that it skips, and at least one more.
        branch = np.arange(len(order))[:, None]
        if idle is None and not self._wide:
            skips = counts[: least.shape[1]] - 1
            least[branch, skips, order[:, : len(skips)]] = with_one_more(cells, len(skips))
        hopes = self._may_lead(branches, ends, idle, least)
        most = np.maximum.reduce(hopes * counts[: hopes.shape[1], None], axis=1, initial=0)
        places = lasts.cumsum(axis=1) if self._wide else counts
        hopeful = lasts & (most[branch, order] >= places)
        for batch in twigs(branches, idle, noises, keys, hopeful):
            frontier.push(batch)
            yield 0.0

    def _may_lead(self, branches: Branches, ends: Ints, idle: Flags | None, least: Floats) -> Flags:
        """Whether models with the floors' losses could lead their size, if all else were ideal.

        `ends` is (branch, column): each feature's bit in its last column, and 0 in any other.
        """
        taken, capacity = np.arange(1, least.shape[1] + 1), self.factors.capacity
        # Each of these is (branch, features taken - 1).
        leftmost = np.sort(ends, axis=1)[:, : -len(taken) - 1 : -1]
        keys = branches.keys[:, None] + np.add.accumulate(leftmost, axis=1)
        fewest = _fewest_columns(ends != 0)[:, : len(taken)] if self._wide else taken
        possible = taken < branches.opens[:, None]
        if self._cramped:
            possible &= branches.widths[:, None] + fewest <= capacity
        if idle is not None:
            fewest = np.maximum(fewest - idle.sum(axis=1, keepdims=True), 0)
        ranks = np.minimum(branches.ranks[:, None] + fewest, capacity)

        costs = self.cost(np.maximum(least, self.factors.least_loss), ranks[..., None])
        return costs < np.where(possible, self.leaders.bars(keys), -np.inf)[..., None]


def _fewest_columns(lasts: Flags) -> Ints:
    """(branch, count - 1): the columns of that many of the narrowest features."""
    places = np.arange(1, lasts.shape[1] + 1)
    widths = places * lasts
    widths[:, 1:] -= np.maximum.accumulate(widths, axis=1)[:, :-1]
    return np.sort(np.where(lasts, widths, len(places)), axis=1).cumsum(axis=1)
