"""Fit a model's flips without a Hessian for each, which is most of the cost of Newton's method.

A flip changes the fit little, so the model's own Hessian nearly serves. Its inverse is updated for
the columns that come or go, and BFGS does the rest from gradients alone. The shortcut gives up on a
flip that involves dependent columns, or that does not soon settle, as when the classes separate.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.linear.block import FAINT
from featrace.engine.logistic.bfgs import Inverses, descend
from featrace.engine.logistic.blocks import (
    inner_products,
    inverses_of,
    products,
    row_blocks,
    stretches,
)
from featrace.engine.logistic.design import MANY_ROWS, Design
from featrace.engine.logistic.likelihood import RESTRAINT, SURE, curvatures, doubts
from featrace.jobs import Job

LEAP = 8.0  # a margin that grows by more may have landed where the cost is flat, short of the best
SINGULAR = 1e13  # an inverse with larger entries has too few digits left to steer by
TAME = 1e3  # single precision halves the work, and is enough if the inverse has no larger entry


class Found(NamedTuple):
    settled: Flags  # (flip,); the rest is void where this is false
    coefficients: Floats  # (fold, flip, term)
    misses: Floats  # (fold, flip, term): from the first step to the end

    @classmethod
    def nothing(cls, shape: tuple[int, ...]) -> Self:
        return cls(np.zeros(shape[1], dtype=bool), np.zeros(shape), np.zeros(shape))


class Batch:
    """Some flips of one model, on just the terms that they need."""

    def __init__(self, design: Design, inside: list[int], spans: Sequence[range]) -> None:
        owned = [[column + 1 for column in span] for span in spans]
        terms = sorted({*inside}.union(*owned))
        self.design = design
        self.terms = slice(None) if len(terms) == len(design.terms) else np.array(terms)
        self.rows = design.terms[self.terms]
        self.adds = np.array([own[0] not in inside for own in owned])
        # (flip, slot, term): picks out a flip's own terms. A narrow flip leaves some slots empty.
        self.picks = np.zeros((len(spans), max(map(len, spans)), len(terms)))
        for flip, own in enumerate(owned):
            for slot, term in enumerate(own):
                self.picks[flip, slot, terms.index(term)] = 1
        self.own = self.picks.sum(axis=1)  # (flip, term)

    def fit(self, now: Floats, works: Flags, misses: Floats) -> Job[Found]:
        """Start from the model's coefficients and working terms, both (fold, term).

        A first step misses by much the same as it did from the model before, so it allows for that.
        """
        hessian, pulls = yield from _derivatives(self.rows, self.design.trains, now)
        shared, unexplained = yield from _sweep(hessian, works)
        if not np.abs(shared).max() < SINGULAR:
            return Found.nothing(misses.shape)

        # A term's direction: if it is in, how the others make up for a change in it; if it is
        # out, the part of it that they do not explain.
        either = np.where(works[..., None], shared, unexplained)
        directions = yield from products(self.picks[None], either[:, None])
        weighed = yield from products(directions, hessian[:, None])
        spreads = yield from products(weighed, directions.mT)  # (fold, flip, slot, slot)
        plain, inverse_spreads = yield from self._invert(spreads)
        if not self.design.independent:
            plain &= ~self._tangled(works, unexplained)
        if not plain.any():
            return Found.nothing(misses.shape)
        scaled, adds = (yield from products(inverse_spreads, directions)), self.adds[:, None, None]
        inverses = Inverses(shared, directions, np.where(adds, scaled, -scaled))
        # 1 for the terms that work after each flip. A flip that is not plain has none to move.
        free = np.abs(works[:, None] - self.own) * plain[:, None]

        # The first step is Newton's: along the pull on the new terms, or to 0 for those that go.
        pulls = pulls[:, None, None] @ directions.mT
        amounts = np.where(adds, pulls, -now[:, None, None] @ self.picks.mT)
        first = now[:, None] + (amounts @ scaled)[:, :, 0]

        rows, counts = self.rows, self.design.trains
        if self._allows_single_precision(shared, inverse_spreads):
            terms, counts = yield from self.design.singles()
            rows = terms[self.terms]
        grams = yield from inner_products((yield from self.design.compact())[:, self.terms])
        pulls_at = partial(_pulls, rows, counts, -RESTRAINT * grams)
        start, tolerances = free * (first + misses), self._tolerances(shared, grams, works)
        ends, settled = yield from descend(pulls_at, start, free, inverses, tolerances, len(rows.T))
        settled &= plain
        if adds.any():  # only an addition can separate the classes anew
            settled &= ~self.adds | ((yield from _leaps(rows, ends - now[:, None])) < LEAP)
        return Found(settled, ends, (ends - first) * settled[:, None])

    def _invert(self, spreads: Floats) -> Job[tuple[Flags, Floats]]:
        """The flips whose directions are independent in every fold, and the spreads' inverses."""
        if spreads.shape[2] == 1:
            return spreads.min(axis=(0, 2, 3)) > FAINT, 1 / np.maximum(spreads, FAINT)
        # With a slight ridge, dependent directions have an inverse too, and its size shows them.
        ridges = np.where(self.picks.any(axis=2), FAINT / 1e4, 1.0)
        ridged = spreads + ridges[..., None] * np.eye(ridges.shape[1])
        inverses = yield from inverses_of(ridged, SINGULAR)
        return np.abs(inverses).max(axis=(0, 2, 3)) < 1 / FAINT, inverses.clip(
            -1 / FAINT, 1 / FAINT
        )

    def _tangled(self, works: Flags, unexplained: Floats) -> Flags:
        """The flips of terms that are idle in some fold, or that idle terms are made from."""
        idle = ~works & ~self.own[self.adds].any(axis=0)
        return np.asarray(self.own @ (np.abs(unexplained[idle]) > FAINT).any(axis=0) > 0)

    def _allows_single_precision(self, shared: Floats, inverse_spreads: Floats) -> bool:
        if self.rows.shape[1] < MANY_ROWS or not self.design.independent:
            return False
        return bool(max(shared.max(), inverse_spreads.max()) < TAME)

    def _tolerances(self, inverse: Floats, grams: Floats, works: Flags) -> Floats:
        """(fold,): small enough to leave about 1e-8 of error in a score or a deviance."""
        # Only dependent columns let two models be the same, and then their scores must tie.
        care = 1.0 if self.design.independent else 1e7
        if not self.design.held_out:
            return np.array([1e-7 / care])
        # Held-out rows feel the error in the margins, which is greater where the cost is flat.
        flatness = (inverse * grams).sum(axis=(1, 2)) / works.sum(axis=1)
        usual = np.minimum(1e-7, 3e-14 * self.design.null_deviances**2)
        tolerances: Floats = usual / np.maximum(flatness, care)
        return tolerances


def _derivatives(rows: Floats, counts: Floats, at: Floats) -> Job[tuple[Floats, Floats]]:
    """Each fold's Hessian, and its pull without the restraint."""
    hessian, pulls = np.zeros((*at.shape, len(rows))), np.zeros(at.shape)
    for stretch in stretches(rows.shape[1], len(at) * (1 + len(rows) // 50)):
        part, weights = rows[:, stretch], counts[:, stretch]
        doubt = doubts(at @ part)
        pulls += (weights * doubt) @ part.T
        hessian += yield from inner_products(part[None], weights * curvatures(doubt))
    return hessian, pulls


def _sweep(hessian: Floats, works: Flags) -> Job[tuple[Floats, Floats]]:
    """The inverse for the working terms, and each other term less its regression on them."""
    identity, both = np.eye(works.shape[1]), works[:, None] & works[..., None]
    inverse = both * (yield from inverses_of(np.where(both, hessian, identity), SINGULAR))
    return inverse, identity - (yield from products(hessian, inverse))


def _pulls(rows: Floats, counts: Floats, restraints: Floats, at: Floats) -> Job[Floats]:
    """Minus the gradient of the cost. Most of a large race's time goes here."""
    pulls = at @ restraints
    flat = at.reshape(-1, at.shape[2]).astype(rows.dtype, copy=False)
    for block in row_blocks(rows.shape[1], *flat.shape):
        part = rows[:, block]
        cells = flat @ part  # the margins, which become the doubts in place
        np.minimum(cells, SURE, out=cells)
        np.exp(cells, out=cells)
        cells += 1
        by_fold = cells.reshape(*at.shape[:2], -1)
        np.divide(counts[:, None, block], by_fold, out=by_fold)
        pulls += (cells @ part.T).reshape(at.shape)
        yield 0.0
    return pulls


def _leaps(rows: Floats, changes: Floats) -> Job[Floats]:
    """(flip,): the most that any row's margin grows, in any fold."""
    flat = changes.reshape(-1, changes.shape[2]).astype(rows.dtype, copy=False)
    leaps = np.zeros(len(flat))
    for block in row_blocks(rows.shape[1], *flat.shape):
        np.maximum(leaps, (flat @ rows[:, block]).max(axis=1), out=leaps)
        yield 0.0
    return np.asarray(leaps.reshape(changes.shape[:2]).max(axis=0))
