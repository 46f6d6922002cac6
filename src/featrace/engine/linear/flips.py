"""Score many flips from one sweep, without making any of them.

A flip moves the residual along its feature's directions, by the steps that solve a small system of
their inner products. That holds unless dependent columns would change places, which is not seen
from here, or the system is ill-conditioned, which is reported.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from featrace.engine.arrays import Flags, Floats, least, multiples
from featrace.engine.linear.block import FAINT
from featrace.engine.linear.qr import CLEAR
from featrace.engine.linear.sweep import Sweep
from featrace.engine.slices import in_one_slice, per_slice

BATCH_CELLS = 150_000


class Pulls:
    """Each is (fold, column)."""

    lengths: Floats  # squared; infinite for a column that is out and adds no rank
    pulls: Floats  # the residual's product with each direction, or minus a coefficient
    inert: Flags | None = None  # where the length is infinite; None if nowhere near

    def __init__(self, sweep: Sweep) -> None:
        train = sweep.train
        self.lengths, self.pulls = np.vecdot(train, train), np.vecdot(train, train[:, -1:])
        np.negative(sweep.links[:, -1], self.pulls, where=sweep.active)
        self.pulls[:, -1] = 0.0
        if least(self.lengths) < FAINT:
            self.inert = ~sweep.active & (self.lengths <= sweep.rounding())
            self.lengths[self.inert] = np.inf


def column_errors(sweep: Sweep, pulls: Pulls, columns: list[int] | None = None) -> Floats:
    """(fold, column): the held-out error after each column's flip. The target's changes nothing."""
    steps, directions = pulls.pulls / pulls.lengths, sweep.test
    if columns is not None:
        steps, directions = steps[:, columns], directions[:, columns]
    residuals = multiples(steps, directions)
    residuals -= sweep.test[:, -1:]
    errors: Floats = np.vecdot(residuals, residuals)
    return errors


def fits_a_batch(sweep: Sweep, span: range) -> bool:
    """The very widest features are better moved, which can be done in slices."""
    return in_one_slice(sweep.active.size * len(span) ** 2)


def batches(sweep: Sweep, spans: Sequence[range], features: list[int]) -> Iterator[list[int]]:
    """Features of like widths, as many as fit the cache and a slice of time."""
    folds, size = sweep.active.shape
    waiting = sorted(features, key=lambda feature: -len(spans[feature]))
    while waiting:
        width = len(spans[waiting[0]])
        count = min(BATCH_CELLS // (folds * width * size), per_slice(folds * width**2 * size))
        yield waiting[: max(1, count)]
        waiting = waiting[max(1, count) :]


def block_errors(
    sweep: Sweep, pulls: Pulls, spans: Sequence[range], inside: Sequence[bool]
) -> tuple[Floats, Floats, Flags]:
    """For the flip of each span: the errors (fold, span), the change in rank, and if those hold."""
    width = max(map(len, spans))
    columns = np.array([[*span, *[-1] * (width - len(span))] for span in spans])
    leaving = np.array(inside)[:, None]
    # Each of these is (fold, span, column). A column that does not move has a scale of 0.
    lengths = pulls.lengths[:, columns]
    moving = (sweep.active[:, columns] == leaving) & (columns >= 0) & (lengths < np.inf)
    scales = np.divide(1, np.sqrt(lengths), out=np.zeros(lengths.shape), where=moving)

    directions = sweep.train[:, columns]
    products = directions @ directions.mT * scales[..., None] * scales[..., None, :]
    diagonal = np.arange(width)
    products[..., diagonal, diagonal] = 1 + 1e-9  # so that even a singular one has a factor
    kept = np.square(np.linalg.cholesky(products).diagonal(0, 2, 3))
    doubtful = (kept < CLEAR) | (kept * lengths < FAINT) | (lengths > 1 / FAINT)
    sound = ~(doubtful & moving).any(axis=(0, 2))
    products[:, ~sound] = 0
    products[..., diagonal, diagonal] = 1

    steps = np.linalg.solve(products, (pulls.pulls[:, columns] * scales)[..., None])[..., 0]
    held_out = directions if sweep.test is sweep.train else sweep.test[:, columns]
    residuals = ((steps * scales)[..., None, :] @ held_out)[..., 0, :] - sweep.test[:, -1:]
    ranks = moving[0].sum(axis=1) * np.where(inside, -1.0, 1.0)
    return np.vecdot(residuals, residuals), ranks, sound
