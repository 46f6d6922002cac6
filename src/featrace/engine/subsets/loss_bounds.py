"""Floors under the loss of every model that takes only some of a triangular factor's features.

Leaving a feature out raises the loss by at least its own rise. That alone prunes well when few
features matter. When many do, the rises must add up, which they would exactly if the columns were
orthogonal. So, in units of the coefficients' standard errors, split the fit into an orthogonal part
and a convex remainder, and put a tangent under the remainder. Any tangent gives a true floor, and
one at a ridge fit gives a high one. With z the coefficients, C their correlations scaled to a top
eigenvalue of 1, and b = (I + kC)⁻¹ z, a model that takes the columns T has

    loss ≥ full loss + k z·b − k (1 + k) |b|² + (1 + k)² Σ b², summed over the columns not in T.
"""

from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints

SHAVE = 1e-5  # a floor is lowered by this share of its terms, which is more than their rounding
IDLE_PIVOT = 1e-13  # stands for the zero pivot of a column that adds no rank


class Floors(NamedTuple):
    strengths: Floats  # (branch, column): how much each column's feature matters
    losses: Floats  # (branch, features taken - 1, column): for the models without that feature


def floors(cells: Floats, idle: Flags, owners: Ints, lasts: Flags) -> Floors:
    """For factors with the target last, whose `idle` columns have rows of zeros.

    `owners` is (branch, column): equal for the columns of one feature, which are side by side.
    `lasts` marks each feature's last column.
    """
    factor, some_idle = cells[:, :-1, :-1], idle.any()
    inverse = np.linalg.inv(factor + idle[:, None] * np.eye(idle.shape[1]) if some_idle else factor)
    coefficients = np.vecdot(inverse, cells[:, None, :-1, -1])
    variances = working = np.vecdot(inverse, inverse)
    if some_idle:
        # A column with a stand-in can go at no cost, yet for the order one of the two must matter.
        working = np.vecdot(np.square(inverse), ~idle[:, None]) + idle
        inverse /= np.where(idle, IDLE_PIVOT, 1.0)[:, None]
        variances = np.vecdot(inverse, inverse)
    errors = np.sqrt(variances)
    scores = coefficients / errors
    strengths, rises = np.square(coefficients) / working, np.square(scores)
    base, worths = _tangents(inverse / errors[..., None], scores, lasts)

    if (~lasts & (owners != 0)).any():
        together = owners[:, :, None] == owners[:, None]
        strengths, rises = (np.max(together * part[:, None], axis=2) for part in (strengths, rises))
        worths = worths @ together
    # The most that a model can take: the worthiest features, or the next in place of one left out.
    ranked = np.sort(worths * lasts[:, None], axis=2)[..., ::-1]
    with_next = ranked.cumsum(axis=2).diagonal(1, 1, 2)
    next_best = ranked.diagonal(1, 1, 2)
    summed = (base - with_next)[..., None] + np.maximum(worths, next_best[..., None])
    least = np.maximum(summed, (1 - SHAVE) * rises[:, None])
    return Floors(strengths, np.square(cells[:, -1:, -1:]) + least)


def _tangents(directions: Floats, scores: Floats, lasts: Flags) -> tuple[Floats, Floats]:
    """For each count of features taken: the floor's rise with none, and what each column saves."""
    # Squaring is harmless here: only the large eigenvalues count, and I + kC is well conditioned.
    eigenvalues, axes = np.linalg.eigh(directions @ directions.mT)
    top = eigenvalues[:, -1:]
    scores = scores / np.sqrt(top)
    features = lasts.sum(axis=1, keepdims=True)
    taken = np.arange(1, lasts.shape[1])
    # Well under the k that would be best if all features mattered alike, as they seldom do.
    ridge = 0.4 * np.maximum(features / taken - 1, 0)[..., None]
    shrunk = (scores[:, None] @ axes / (1 + ridge * (eigenvalues / top)[:, None])) @ axes.mT
    squares = (1 + ridge) * np.square(shrunk)
    base = np.vecdot(ridge * shrunk, scores[:, None]) + squares.sum(axis=2)
    return (1 - SHAVE) * base, (1 + ridge) * squares
