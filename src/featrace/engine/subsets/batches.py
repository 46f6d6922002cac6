"""Score models in batches, sharing the work between models that begin with the same features.

A partial model has decided on its first columns, and holds triangular factors of the rest with
the columns that it took projected out. Deciding on one more column shrinks each factor by a row
and a column. So the factors are smallest where the models are most numerous.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.linear.factors import Factors
from featrace.engine.linear.qr import triangle
from featrace.engine.linear.sweep import Sweep
from featrace.jobs import Job

BATCH_CELLS = 200_000  # large enough to hide Python's cost, small enough for the cache
TINY = 1e-150  # stands for a zero on a diagonal, so that no rotation divides by zero
TRAIN, NOISE, TEST = 0, 1, -1  # the layers of a batch
TAKE, BOTH = np.array([True]), np.array([False, True])

Record = Callable[[Ints, Floats, Ints], None]  # takes some models' keys, losses and ranks


class Partials(NamedTuple):
    """A batch of partial models that have the same columns still to decide.

    The NOISE layer starts as the columns' rounding errors and is eliminated like held-out rows,
    so it gives the length under which a column adds no rank. Only dependent columns need it.
    """

    cells: Floats  # (row, column, layer, fold, model): upper triangular, the target last
    keys: Ints  # (model,): a bit for each free feature taken
    widths: Ints  # (model,): the columns taken
    ranks: Ints  # (model,): how many of those are independent

    @classmethod
    def start(cls, factors: Factors, order: Sequence[int]) -> Partials:
        """The one model that has decided nothing, and will meet the features in this order."""
        columns = [*(column for feature in order for column in factors.spans[feature]), -1]
        test = None if factors.test is factors.train else factors.test[..., columns]
        in_order = list(order) == sorted(order)
        train = factors.train if in_order else triangle(factors.train[..., columns])
        return cls._of(train, test, factors.grain[None, columns])

    @classmethod
    def beside(cls, sweep: Sweep) -> Partials:
        """The sweep's model, which will meet the columns that the sweep follows."""
        test = None if sweep.test is sweep.train else sweep.test.mT
        start = cls._of(triangle(sweep.train.mT), test, np.sqrt(sweep.rounding()))
        return start._replace(ranks=start.ranks + sweep.rank)

    @classmethod
    def _of(cls, train: Floats, test: Floats | None, grain: Floats) -> Partials:
        layers = [train]
        if _may_depend(layers[TRAIN], grain):
            noise = np.eye(train.shape[2]) * grain[..., None]
            layers.append(np.broadcast_to(noise, layers[TRAIN].shape))
        if len(layers) > 1 or test is not None:
            layers.append(layers[TRAIN] if test is None else triangle(test))
        cells = np.array(layers).transpose(2, 3, 0, 1)[..., None].copy()
        diagonal = cells.reshape(-1, *cells.shape[2:])[:: len(cells) + 1]
        cells *= np.copysign(1.0, diagonal)[:, None]
        np.maximum(diagonal, TINY, out=diagonal)
        nothing = np.zeros(1, dtype=np.intp)
        return cls(cells, nothing, nothing, nothing)

    @property
    def has_noise(self) -> bool:
        return bool(self.cells.shape[2] == 3)

    def select(self, models: slice | Flags) -> Partials:
        return Partials._make(part[..., models] for part in self)

    def decide(self, choices: Flags, bit: int = 0) -> Partials:
        """Take or skip the next column. Each model goes on once for each of the choices."""
        return self._eliminate(choices[:, None], bit)

    def follow(self, bit: int) -> Partials:
        """Take the next column in the models that took the feature with this bit."""
        return self._eliminate((self.keys[None] & bit) != 0, 0)

    def _eliminate(self, taking: Flags, bit: int) -> Partials:
        cells = self.cells[..., None, :]  # (row, column, layer, fold, choice, model)
        pivots, top = cells[0, 0], cells[0, 1:]
        adds_rank = taking[None]
        if self.has_noise:
            adds_rank = adds_rank & (pivots[TRAIN] > pivots[NOISE])
        # The column has entries in the top row alone, so projecting it out changes only that row.
        top = top - pivots / pivots[TRAIN] * top[:, TRAIN, None] * adds_rank
        rest = _absorb(cells[1:, 1:], top)
        return Partials(
            rest.reshape(*rest.shape[:-2], -1),
            (self.keys + bit * taking).ravel(),
            (self.widths + taking).ravel(),
            (self.ranks + adds_rank[0]).ravel(),
        )


def score_in_batches(
    factors: Factors, start: Partials, order: Sequence[int], bits: Mapping[int, int], record: Record
) -> Job[None]:
    """Record each model that goes on from `start`, and that there are rows enough to fit."""
    steps = [
        (bits.get(feature, 0), column == factors.spans[feature].start)
        for feature in order
        for column in factors.spans[feature]
    ]
    # Depth first, so that only a few batches wait at each depth. Each model has a share of the job.
    waiting = [(start, 0, 1.0)]
    done = 0.0
    while waiting:
        batch, depth, share = waiting.pop()
        count = len(batch.keys)
        if depth == len(steps):
            losses = factors.weights @ np.square(batch.cells[0, 0, TEST])
            record(batch.keys, losses, batch.ranks)
            done += share * count
        elif batch.cells.size > BATCH_CELLS and count > 1:
            for half in slice(count // 2), slice(count // 2, None):
                waiting.append((batch.select(half), depth, share))
            continue
        else:
            bit, opens_feature = steps[depth]
            if bit and opens_feature:
                batch, share = batch.decide(BOTH, bit), share / 2
            else:
                batch = batch.follow(bit) if bit else batch.decide(TAKE)
            fits = batch.widths <= factors.capacity
            if not fits.all():
                batch = batch.select(fits)
                done += share * (len(fits) - len(batch.keys))
            if len(batch.keys):
                waiting.append((batch, depth + 1, share))
        yield done


def _may_depend(factor: Floats, grain: Floats) -> bool:
    """Whether, in some fold, a direction among the columns may be mere rounding error."""
    count = factor.shape[2] - 1
    in_grains = factor[:, :count, :count] / grain[:, None, :count]
    if (np.abs(in_grains.diagonal(0, 1, 2)) <= count**0.5).any():
        return True
    # The least singular value is at least 1 over the length of the inverse.
    return not (count * np.square(np.linalg.inv(in_grains)).sum(axis=(1, 2)) < 1).all()


def _absorb(triangles: Floats, extra: Floats) -> Floats:
    """The factors of triangles with an extra row each, by Givens rotations. Uses up `extra`."""
    size = len(extra)
    merged = np.zeros((size, *extra.shape))
    for index in range(size):
        diagonal, entry = triangles[index, index], extra[index]
        length = np.sqrt(diagonal * diagonal + entry * entry, out=merged[index, index])
        if index + 1 < size:
            cosine, sine = diagonal / length, entry / length
            upper, lower = triangles[index, index + 1 :], extra[index + 1 :]
            np.add(cosine * upper, sine * lower, out=merged[index, index + 1 :])
            lower *= cosine
            lower -= sine * upper
    return merged
