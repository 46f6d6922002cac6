"""Newton's method at its plainest, for a table so small that numpy's calls cost more than its sums.

Each row's products of two terms are stored, so one multiplication gives the Hessian of every fit.
There is no line search, and no restraint. That serves wherever the cost curves well in
every direction, and any other fit is reported as not settled.
"""

from functools import cache
from typing import NamedTuple, Self

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.logistic.likelihood import SURE
from featrace.engine.slices import in_one_slice
from featrace.jobs import Job

MOST_WORK = 1.2e6  # multiplications for one step's Hessians; past this, the shortcut is quicker
MOST_STEPS = 9  # a weak feature's flip takes 3 or 4, and a fit from nothing 5 or 6
FLAT = 1e-3  # with less curvature than this, rounding error or the restraint could show
# Lengths of a step, as the most that it moves any row's margin:
LONG = 1.0  # after this, the coefficients are stretched
DONE = {np.float32: 5e-3, np.float64: 1e-4}  # after this, a fraction of its square is left
NEARLY = 8  # after a step of under so many times DONE, the Hessians need no renewing


def is_small(fits: int, terms: int, rows: int) -> bool:
    work = fits * rows * terms**2 / 2
    return work <= MOST_WORK and in_one_slice(10 * work)


class SmallTable(NamedTuple):
    terms: Floats  # (term, row)
    products: Floats  # (pair of terms, row)
    counts: Floats  # (fold, 1, row): how many times the fold trains on the row
    done: float

    @classmethod
    def of(cls, terms: Floats, counts: Floats) -> Self:
        """It works in the precision of these arrays."""
        left, right, _ = _pairs(len(terms))
        products = terms.take(left, axis=0) * terms.take(right, axis=0)
        return cls(terms, products, counts[:, None], DONE[terms.dtype.type])

    def fit(self, free: Floats, start: Floats) -> Job[tuple[Floats, Flags]]:
        """The coefficients (fold, model, term), and which models have settled in every fold.

        `free` (model, term) is 1 for a model's terms. `start` is (fold, model or 1, term), and
        may have other terms.
        """
        both = free[:, :, None] * free[:, None]
        fillers = np.eye(free.shape[1]) * (1 - both)  # these hold the other terms at 0
        at, longest = start, np.inf
        margins = at.astype(self.terms.dtype) @ self.terms
        try:
            for _ in range(MOST_STEPS):
                doubts, curvatures = self._weights(margins)
                if longest > NEARLY * self.done:
                    hessians = self._hessians(curvatures)
                    own = hessians * both + fillers
                aims = ((hessians @ at[..., None])[..., 0] + doubts @ self.terms.T) * free
                at = np.asarray(np.linalg.solve(own, aims[..., None])[..., 0], dtype=float)
                before, margins = margins, at.astype(self.terms.dtype) @ self.terms
                moves = np.abs(margins - before)
                longest = float(np.maximum.reduce(moves, None))
                if not self.done < longest < SURE:
                    break
                if longest > LONG:
                    stretches = self._stretches(margins)
                    at, margins = at * stretches, margins * stretches
                yield 0.0
            pivots = np.linalg.cholesky(own).diagonal(0, 2, 3)
        except np.linalg.LinAlgError:
            return np.zeros((len(start), *free.shape)), np.zeros(len(free), dtype=bool)
        settled = pivots.min(axis=(0, 2)) > FLAT**0.5
        if not longest <= self.done:
            settled &= moves.max(axis=(0, 2)) <= self.done
        return at, settled

    def _weights(self, margins: Floats) -> tuple[Floats, Floats]:
        """Each training row's doubt and curvature."""
        totals = np.minimum(margins, SURE / 2)
        np.exp(totals, out=totals)
        totals += 1
        doubts = self.counts / totals
        return doubts, doubts - doubts / totals

    def _hessians(self, curvatures: Floats) -> Floats:
        sums = curvatures.reshape(-1, curvatures.shape[2]) @ self.products.T
        hessians = sums.astype(float).take(_pairs(len(self.terms))[2], axis=1)
        return hessians.reshape(*curvatures.shape[:2], *hessians.shape[1:])

    def _stretches(self, margins: Floats) -> Floats:
        """A long step mostly misjudges the coefficients' common scale, which is cheap to mend."""
        doubts, curvatures = self._weights(margins)
        shares = np.vecdot(doubts, margins) / (np.vecdot(curvatures * margins, margins) + FLAT)
        stretches: Floats = 1 + np.maximum(shares, -0.5)[..., None]  # never past 0
        return stretches


@cache
def _pairs(terms: int) -> tuple[Ints, Ints, Ints]:
    """The left and right term of each pair, and (term, term): the number of their pair."""
    left, right = np.triu_indices(terms)
    numbers = np.empty((terms, terms), dtype=np.intp)
    numbers[left, right] = numbers[right, left] = np.arange(len(left))
    return left, right, numbers
