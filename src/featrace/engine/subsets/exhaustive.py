"""Score every model, sharing the work between models that begin with the same features.

A partial model has decided on its first columns, and holds triangular factors of the rest with
the columns that it took projected out. Deciding on one more column shrinks each factor by a row
and a column. So the factors are smallest where the models are most numerous.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.linear.dependence import Dependence
from featrace.engine.linear.factors import Factors
from featrace.engine.linear.model import fit
from featrace.engine.linear.qr import triangle
from featrace.jobs import Job, finish

BATCH_CELLS = 200_000  # large enough to hide Python's cost, small enough for the cache
TINY = 1e-150  # stands for a zero on a diagonal, so that no rotation divides by zero
TRAIN, NOISE, TEST = 0, 1, -1  # the layers of a batch
TAKE, BOTH = np.array([True]), np.array([False, True])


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
        layers = [triangle(factors.train[..., columns])]
        dependent = _ranks(factors, columns[:-1]).min() < len(columns) - 1
        if dependent:
            layers.append(np.broadcast_to(np.diag(factors.grain[columns]), layers[TRAIN].shape))
        if dependent or factors.test is not factors.train:
            layers.append(triangle(factors.test[..., columns]))
        cells = np.stack(layers).transpose(2, 3, 0, 1)[..., None].copy()
        for index, row in enumerate(cells):
            row *= np.where(row[index] < 0, -1.0, 1.0)
            row[index] = np.maximum(row[index], TINY)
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


def score_every_model(
    factors: Factors, bits: Mapping[int, int], record: Callable[[Ints, Floats, Ints], None]
) -> Job[None]:
    """Record the key, loss and rank of each model that there are rows enough to fit.

    `bits` holds the bit of each free feature. The other features are in every model.
    """
    order = _cheapest_order(factors, bits)
    steps = [
        (bits.get(feature, 0), column == factors.spans[feature].start)
        for feature in order
        for column in factors.spans[feature]
    ]
    # Depth first, so that only a few batches wait at each depth. Each model has a share of the job.
    waiting = [(Partials.start(factors, order), 0, 1.0)]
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


def _cheapest_order(factors: Factors, bits: Mapping[int, int]) -> list[int]:
    """Kept and wide features first, while the models are few, as far as that changes no score."""
    spans, features = factors.spans, list(factors.precedence)
    order = sorted(features, key=lambda feature: (feature in bits, -len(spans[feature])))
    if order == features or factors.test is factors.train:
        return order
    # Where features overlap on a fold's training rows, precedence decides its predictions.
    everything = frozenset(features)
    overlapping = Dependence(factors, everything, finish(fit(factors, everything))).overlapping()
    bound = [feature for feature in features if feature in overlapping]
    queue = iter(bound)
    in_their_places = [next(queue) if feature in overlapping else feature for feature in order]
    in_front = bound + [feature for feature in order if feature not in overlapping]

    def work(order: list[int]) -> int:
        total, models, left = 0, 1, spans[-1].stop
        for feature in order:
            models *= 1 + (feature in bits)
            total += models * (left**3 - (left - len(spans[feature])) ** 3)
            left -= len(spans[feature])
        return total

    return min(in_their_places, in_front, features, key=work)


def _ranks(factors: Factors, columns: Sequence[int]) -> Ints:
    """(fold,): how many directions among these columns stand clear of rounding error."""
    in_grains = factors.train[..., columns] / factors.grain[list(columns)]
    ranks: Ints = (np.linalg.svd(in_grains, compute_uv=False) > len(columns) ** 0.5).sum(axis=1)
    return ranks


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
