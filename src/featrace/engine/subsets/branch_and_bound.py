"""Find the best model of each size by branch and bound, under a rule that uses the training RSS.

A branch has some features fixed in, some left out, and the rest open. It ranks its open features
by how much they matter, and one triangular factor then scores the models that take the first one,
the first two, and so on. Every other model of the branch takes some first few and skips the next:
those are its twigs. A twig is cut when the floor under its loss shows that it can lead no size.
This is Gatu and Kontoghiorghes's dropping-columns tree, grown a batch of branches at a time.
"""

from collections.abc import Callable, Iterator, Mapping
from math import log2

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.linear.factors import Factors
from featrace.engine.subsets.batches import NOISE, TAKE, TRAIN, Partials
from featrace.engine.subsets.branches import Branches, Frontier, edges_of, settle, twigs
from featrace.engine.subsets.leaders import Leaders
from featrace.engine.subsets.loss_bounds import floors
from featrace.jobs import Job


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
            for branches in self._grow(frontier.pop()):
                frontier.push(branches)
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
        losses = np.square(cells[:, :, -1]).sum(axis=1)
        self._record(start.keys, losses, start.ranks, start.widths <= self.factors.capacity)
        return Branches(cells, noise, owners, start.keys, start.widths, start.ranks)

    def _grow(self, branches: Branches) -> Iterator[Branches]:
        """Score the models that take a first few open features, and give the twigs worth a look."""
        branches, _ = settle(branches)
        lasts = edges_of(branches.bits)[:, 1:]
        strengths, least = floors(branches.cells, branches.idle, branches.bits, lasts)
        order = np.lexsort((-branches.bits, -strengths))
        branches, noises = settle(branches.reorder(order))
        cells, noise, bits, keys, widths, ranks = branches
        idle = branches.idle

        # Each of these is (branch, column + 1), for the model that takes the columns before it.
        edges = edges_of(bits)
        keys = _running(keys, bits * edges[:, 1:])
        widths = widths[:, None] + np.arange(edges.shape[1])
        ranks = _running(ranks, ~idle)
        losses = np.square(cells[:, ::-1, -1]).cumsum(axis=1)[:, ::-1]
        self._record(keys, losses, ranks, edges & (widths <= self.factors.capacity))

        # A twig's own models take the features before the one that it skips, and at least one more.
        hopes = self._may_lead(branches, edges[:, 1:], idle, least).mT
        hopes = hopes[np.arange(len(order))[:, None], order]
        hopes &= np.arange(1, bits.shape[1]) >= edges[:, :-1].cumsum(axis=1)[..., None]
        if hopes.any():
            prefixes = Branches(cells, noise, bits, keys, widths, ranks)
            yield from twigs(prefixes, noises, edges, np.asarray(hopes.any(axis=2)))

    def _record(self, keys: Ints, losses: Floats, ranks: Ints, fits: Flags) -> None:
        self.leaders.add(keys[fits], self.cost(losses[fits], ranks[fits]))

    def _may_lead(self, branches: Branches, lasts: Flags, idle: Flags, least: Floats) -> Flags:
        """Whether models with the floors' losses could lead their size, if all else were ideal."""
        bits, capacity = branches.bits, self.factors.capacity
        # Each of these is (branch, features taken - 1).
        leftmost = -np.sort(-bits * lasts, axis=1)
        keys = branches.keys[:, None] + leftmost.cumsum(axis=1)[:, :-1]
        fewest = _fewest_columns(lasts)[:, :-1]
        possible = (leftmost[:, 1:] > 0) & (branches.widths[:, None] + fewest <= capacity)
        gained = np.maximum(fewest - idle.sum(axis=1, keepdims=True), 0)
        ranks = np.minimum(branches.ranks[:, None] + gained, capacity)

        costs = self.cost(np.maximum(least, self.factors.least_loss), ranks[..., None])
        return possible[..., None] & self.leaders.would_lose_to(keys[..., None], costs)


def _fewest_columns(lasts: Flags) -> Ints:
    """(branch, count - 1): the columns of that many of the narrowest features."""
    places = np.arange(1, lasts.shape[1] + 1)
    widths = places * lasts
    widths[:, 1:] -= np.maximum.accumulate(widths, axis=1)[:, :-1]
    return np.sort(np.where(lasts, widths, len(places)), axis=1).cumsum(axis=1)


def _running(first: Ints, steps: Ints | Flags) -> Ints:
    return np.concatenate([first[:, None], steps], axis=1).cumsum(axis=1)
