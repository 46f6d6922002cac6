"""Floors under the loss of every model that takes only some of a triangular factor's features.

Leaving a feature out raises the loss by at least its own rise. That alone prunes well when few
features matter. When many do, the rises must add up, which they would exactly if the columns were
orthogonal. So, in units of the coefficients' standard errors, split the fit into an orthogonal part
and a convex remainder, and put a tangent under the remainder. With z the coefficients, C their
correlations, both scaled so that no eigenvalue is over 1, and H = I − C, any u gives a true floor.
A model that takes the columns T has

    loss ≥ full loss − u·Hu + Σ (z + Hu)², summed over the columns not in T.

The floor is high where u is near a ridge fit, of which qz + q²Hz are the first two terms.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.slices import in_one_slice
from featrace.jobs import Job

SHAVE = 1e-5  # a floor is lowered by this share of its terms, which is more than their rounding
IDLE_PIVOT = 1e-13  # stands for the zero pivot of a column that adds no rank
SQUARINGS = 4  # the norm of so high a power is within a few percent of the top eigenvalue's


class Floors(NamedTuple):
    strengths: Floats  # (branch, column): how much each column's feature matters
    losses: Floats  # (branch, features taken - 1, column): for the models without that feature


def floors(cells: Floats, idle: Flags | None, owners: Ints | None, opens: Ints) -> Job[Floors]:
    """For factors with the target last, whose `idle` columns have rows of zeros.

    `owners` is (branch, column + 1): equal for the columns of one feature, which are side by side.
    It is None if each feature is one column. `opens` counts each branch's features.
    """
    factor = cells[:, :-1, :-1]
    if idle is not None:
        factor = factor + idle[:, None] * np.eye(idle.shape[1])
    inverse = np.asarray(np.linalg.inv(factor), np.float64)
    coefficients = np.vecdot(inverse, cells[:, None, :-1, -1])
    if idle is not None:
        # A column with a stand-in can go at no cost, yet for the order one of the two must matter.
        working = np.vecdot(np.square(inverse), ~idle[:, None]) + idle
        inverse /= np.where(idle, IDLE_PIVOT, 1.0)[:, None]
    errors = np.sqrt(np.vecdot(inverse, inverse))
    scores = coefficients / errors
    rises = np.square(scores)
    strengths = rises if idle is None else np.square(coefficients) / working
    inverse /= errors[..., None]
    powers, most = _tables(max(opens.tolist()), len(errors.T))
    base, worths = yield from _tangents(inverse, scores, powers.take(opens, axis=0))

    if owners is None:
        ranked = worths.copy()
    else:
        together = owners[:, :-1, None] == owners[:, None, :-1]
        strengths, rises = (np.max(together * part[:, None], axis=2) for part in (strengths, rises))
        worths = worths @ together
        ranked = worths * (owners[:, None, :-1] != owners[:, None, 1:])
    # The most that a model can take: the worthiest features, or the next in place of one left out.
    ranked.sort()
    losses = np.maximum(worths, ranked[..., ::-1].diagonal(1, 1, 2)[..., None])
    losses += (base - np.vecdot(ranked, most))[..., None]
    np.maximum(losses, (1 - SHAVE) * rises[:, None], out=losses)
    losses += np.square(cells[:, -1:, -1:])
    return Floors(strengths, losses)


def with_one_more(cells: Floats, count: int) -> Floats:
    """(branch, column < count): a floor for the columns before it and any one after it.

    The other floors are weakest for such small models. The columns must be independent.
    """
    below, later = _corners(count, cells.shape[1])
    squares, products = below @ np.square(cells), below @ (cells * cells[..., -1:])
    gains = np.square(products) / np.where(later, squares, np.inf)
    floor: Floats = squares[..., -1] - (1 + SHAVE) * np.maximum.reduce(gains, axis=2)
    return floor


def _tangents(directions: Floats, scores: Floats, powers: Floats) -> Job[tuple[Floats, Floats]]:
    """For each count of features taken: the floor's rise with none, and what each column saves."""
    # Squaring is harmless here: only the large eigenvalues count.
    power = correlations = directions @ directions.mT.copy()
    for _ in range(SQUARINGS):
        if not in_one_slice(SQUARINGS * power.size * power.shape[2]):
            yield 0.0
        power = power @ power
    entries = power.reshape(len(power), 1, 1, -1)
    top = np.vecdot(entries, entries) ** (0.5 / 2**SQUARINGS)
    correlations /= top
    z = scores[:, None] / np.sqrt(top)
    once = z - z @ correlations
    series = np.concatenate([z, once, once - once @ correlations], axis=1)
    u, moved = powers[..., 1:] @ series[:, :2], powers @ series
    base = np.vecdot(moved, moved) - np.vecdot(u, moved - z)
    return (1 - SHAVE) * base, np.square(moved)


@lru_cache(maxsize=128)
def _tables(features: int, columns: int) -> tuple[Floats, Floats]:
    """(open features, taken - 1, 3): 1, q and q². (taken - 1, column): 1 in the last taken + 1."""
    taken = np.arange(1, features)
    # Well under the ridge that would be best if all features mattered alike, as they seldom do.
    ridge = 0.5 * np.maximum(np.arange(features + 1)[:, None] / taken - 1, 0)
    powers = (ridge / (1 + ridge))[..., None] ** np.arange(3)
    return powers, np.where(np.arange(columns)[::-1] <= taken[:, None], 1.0, 0.0)


@lru_cache(maxsize=128)
def _corners(count: int, size: int) -> tuple[Floats, Flags]:
    """(column < count, place): 1 from its own row on; and the later columns, but not the target."""
    own, places = np.arange(count)[:, None], np.arange(size)
    return np.where(places >= own, 1.0, 0.0), (places > own) & (places < size - 1)
