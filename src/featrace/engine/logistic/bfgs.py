"""The BFGS method, for many fits at once: each step learns curvature from the change in gradient.

A pull is minus the gradient of the cost. Pulls, steps and coefficients are (fold, flip, term).
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.jobs import Job

MOST_STEPS = 16  # a weak feature's flip takes 2 or 3, and a strong one's 5
ASTRAY = 1e12  # no step could lower a real deviance by this much


class Inverses(NamedTuple):
    """Each fit's inverse Hessian: its fold's, plus a few outer products of left and right."""

    shared: Floats  # (fold, term, term)
    left: Floats  # (fold, flip, term, product)
    right: Floats  # (fold, flip, product, term)

    def times(self, pulls: Floats) -> Floats:
        steps: Floats = pulls @ self.shared
        steps += (pulls[:, :, None] @ self.left @ self.right)[:, :, 0]
        return steps

    def of(self, flips: Flags) -> Inverses:
        return Inverses(self.shared, self.left.compress(flips, 1), self.right.compress(flips, 1))


def descend(
    pulls_at: Callable[[Floats], Job[Floats]],
    at: Floats,
    free: Flags,
    inverses: Inverses,
    tolerances: Floats,
) -> Job[tuple[Floats, Flags]]:
    """Move the free coefficients: where they end, and which flips have settled in every fold.

    A step is the last if it would lower the deviance by less than its fold's tolerance.
    """
    ends, settled = np.zeros(at.shape), np.zeros(at.shape[1], dtype=bool)
    flips, tolerances = np.arange(at.shape[1]), tolerances[:, None]
    steps = before = ends
    for count in range(MOST_STEPS):
        pulls = free * (yield from pulls_at(at))
        if count:
            inverses, steps = _learn(inverses, steps, before, pulls)
        else:
            steps = inverses.times(pulls)
        steps *= free
        at, before, gains = at + steps, pulls, np.abs(np.vecdot(steps, pulls))
        moving = np.logical_or.reduce(gains > tolerances)
        if not gains.max() < ASTRAY:
            break
        if not moving.all():  # those that have settled leave the batch
            ends[:, flips], settled[flips] = at, ~moving
            if not moving.any():
                break
            flips, inverses = flips[moving], inverses.of(moving)
            at, steps, before, free = (a.compress(moving, 1) for a in (at, steps, before, free))
    return ends, settled


def _learn(
    inverses: Inverses, taken: Floats, before: Floats, pulls: Floats
) -> tuple[Inverses, Floats]:
    """Correct the inverses by how the last step changed the pulls, and give the next step."""
    steps, change = inverses.times(pulls), before - pulls
    expected = taken - steps  # the step that the old inverse would put that change down to
    curvature = np.vecdot(taken, change, keepdims=True)
    curvature[curvature < 1e-24] = np.inf  # a fold that has stopped teaches nothing
    stretch = (1 + np.vecdot(expected, change, keepdims=True) / curvature) / 2
    partner = (stretch * taken - expected) / curvature
    # The correction is taken × partner + partner × taken, as outer products.
    left = np.concatenate([inverses.left.mT, taken[:, :, None], partner[:, :, None]], axis=2).mT
    right = np.concatenate([inverses.right, partner[:, :, None], taken[:, :, None]], axis=2)
    steps += (pulls[:, :, None] @ left[..., -2:] @ right[:, :, -2:])[:, :, 0]
    return Inverses(inverses.shared, left, right), steps
