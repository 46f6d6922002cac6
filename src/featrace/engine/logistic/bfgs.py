"""The BFGS method, for many fits at once: each step learns curvature from the change in gradient.

A pull is minus the gradient of the cost. Pulls, steps and coefficients are (fold, flip, term).
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.jobs import Job

MOST_STEPS = 16  # a weak feature's flip takes 2 or 3, and a strong one's 5
ASTRAY = 1e22  # tolerances: no real deviance could fall so far
IDLE_CELLS = 10_000  # to carry fewer settled fits × rows along costs less than to take them out


class Inverses(NamedTuple):
    """Each fit's inverse Hessian: its fold's, plus a few outer products of left and right."""

    shared: Floats  # (fold, term, term)
    left: Floats  # (fold, flip, product, term)
    right: Floats

    def times(self, pulls: Floats) -> Floats:
        steps: Floats = pulls @ self.shared
        steps += (pulls[:, :, None] @ self.left.mT @ self.right)[:, :, 0]
        return steps

    def of(self, flips: Ints) -> Inverses:
        return Inverses(self.shared, self.left.take(flips, 1), self.right.take(flips, 1))


def descend(
    pulls_at: Callable[[Floats], Job[Floats]],
    at: Floats,
    free: Floats,
    inverses: Inverses,
    tolerances: Floats,
    rows: int,
) -> Job[tuple[Floats, Flags]]:
    """Move the free coefficients: where they end, and which flips have settled in every fold.

    A fit has settled when a step would lower its deviance by less than its fold's tolerance.
    """
    ends, settled = np.zeros(at.shape), np.zeros(at.shape[1], dtype=bool)
    flips, tolerances = np.arange(at.shape[1]), tolerances[:, None, None]
    noise = tolerances / 1000
    steps = before = ends
    for count in range(MOST_STEPS):
        pulls = free * (yield from pulls_at(at))
        if count:
            inverses, steps = _learn(inverses, steps, before, pulls, noise)
        else:
            steps = inverses.times(pulls)
        steps *= free
        at, before = at + steps, pulls
        gains = np.abs(_dot(steps, pulls)) / tolerances
        worst = np.maximum.reduce(gains, axis=(0, 2)).tolist()
        moving = [1 < gain < ASTRAY for gain in worst]
        last = count == MOST_STEPS - 1 or not any(moving)
        if last or moving.count(False) * len(at) * rows > IDLE_CELLS or max(worst) >= ASTRAY:
            ends[:, flips], settled[flips] = at, [gain <= 1 for gain in worst]
            if last:
                break
            stay = np.flatnonzero(moving)
            flips, inverses = flips[stay], inverses.of(stay)
            at, steps, before, free = (part.take(stay, 1) for part in (at, steps, before, free))
    return ends, settled


def _learn(
    inverses: Inverses, taken: Floats, before: Floats, pulls: Floats, noise: Floats
) -> tuple[Inverses, Floats]:
    """Correct the inverses by how the last step changed the pulls, and give the next step."""
    steps, change = inverses.times(pulls), before - pulls
    curvature = _dot(taken, change)
    curvature[curvature < noise] = np.inf  # a fit that has stopped teaches nothing
    # The textbook's update is then taken × partner + partner × taken, as outer products.
    overlap = _dot(steps, change) / (curvature + curvature)
    partner = (steps - overlap * taken) / curvature
    steps += taken * _dot(partner, pulls)
    steps += partner * _dot(taken, pulls)
    taken, partner = taken[:, :, None], partner[:, :, None]
    left = np.concatenate([inverses.left, taken, partner], axis=2)
    right = np.concatenate([inverses.right, partner, taken], axis=2)
    return Inverses(inverses.shared, left, right), steps


def _dot(one: Floats, other: Floats) -> Floats:
    products: Floats = np.vecdot(one, other)[..., None]
    return products
