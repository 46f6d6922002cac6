"""Fit a model's flips without a Hessian for each, which is most of the cost of Newton's method.

A flip changes the fit little, so the model's own Hessian nearly serves. Its inverse is updated for
the columns that come or go, and BFGS does the rest from gradients alone. The shortcut gives up on a
flip that involves dependent columns, or that does not soon settle, as when the classes separate.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.linear.block import FAINT
from featrace.engine.logistic.bfgs import Inverses, descend
from featrace.engine.logistic.blocks import row_blocks
from featrace.engine.logistic.design import Design
from featrace.engine.logistic.likelihood import RESTRAINT, SURE, curvatures, doubts
from featrace.engine.logistic.newton import hessians
from featrace.jobs import Job

LEAP = 8.0  # a margin that grows by more may have landed where the cost is flat, short of the best
SINGULAR = 1e13  # an inverse with larger entries has too few digits left to steer by
# Single precision halves the work. On this many rows its rounding is far under the tolerance,
MANY_ROWS = 100
TAME = 1e3  # if no entry of the inverse is larger than this.


class Found(NamedTuple):
    settled: Flags  # (flip,); the rest is void where this is false
    coefficients: Floats  # (fold, flip, term)
    misses: Floats  # (fold, flip, term): from the first step to the end


class Batch:
    """Some flips of one model, all of the same width, on just the terms that they need."""

    def __init__(self, design: Design, inside: list[int], spans: Sequence[range]) -> None:
        flipped = [[column + 1 for column in span] for span in spans]
        terms = sorted({*inside}.union(*flipped))
        self.design = design
        self.terms = slice(None) if len(terms) == len(design.terms) else np.array(terms)
        self.flipped = np.array([[*map(terms.index, own)] for own in flipped])  # (flip, width)
        self.adds = np.array([own[0] not in inside for own in flipped])
        self.rows = design.terms[self.terms]
        self.grams = design.grams[:, self.terms][..., self.terms]
        self.restraints = -RESTRAINT * self.grams

    def fit(self, now: Floats, works: Flags, misses: Floats) -> Job[Found]:
        """Start from the model's coefficients and working terms, both (fold, term).

        A first step misses by much the same as it did from the model before, so it allows for that.
        """
        counts, doubt = self.design.trains, doubts(now @ self.rows)
        hessian = yield from hessians(self.rows[None], counts * curvatures(doubt))
        identity, adds = np.eye(len(self.rows)), self.adds[:, None]
        shared = _inverse(hessian, works, identity)
        if shared is None:
            return Found(np.zeros(len(adds), dtype=bool), *np.zeros((2, *misses.shape)))

        # A term's direction: if it is in, how the others make up for a change in it; if it is
        # out, the part of it that they do not explain.
        unexplained = identity - hessian @ shared
        yield 0.0
        directions = np.where(works[..., None], shared, unexplained).take(self.flipped, axis=1)
        spreads = directions @ hessian[:, None] @ directions.mT  # (fold, flip, width, width)
        plain = self._plain(works, unexplained, spreads)
        if not plain.any():
            return Found(plain, *np.zeros((2, *misses.shape)))
        spreads[:, ~plain] = np.eye(spreads.shape[2])
        inverse_spreads = np.linalg.inv(spreads) if spreads.shape[2] > 1 else 1 / spreads
        scaled = inverse_spreads @ directions
        inverses = Inverses(shared, directions, np.where(adds[..., None], scaled, -scaled))
        # 1 for the terms that work after each flip. One that is not plain stays where it is.
        free = np.abs(works[:, None] - identity[self.flipped].sum(axis=1)) * plain[:, None]

        # The first step is Newton's: along the pull on the new terms, or to 0 for those that go.
        pulls = np.vecdot(directions, ((counts * doubt) @ self.rows.T)[:, None, None])
        amounts = np.where(adds, pulls, -now.take(self.flipped, axis=1))
        first = now[:, None] + (amounts[:, :, None] @ scaled)[:, :, 0]

        rows = self.rows
        if self._allows_single_precision(shared, inverse_spreads):
            rows, counts = self.design.singles[0][self.terms], self.design.singles[1]
        pulls_at, tolerances = partial(self._pulls, rows, counts), self._tolerances(shared, works)
        descent = descend(
            pulls_at, free * (first + misses), free, inverses, tolerances, rows.shape[1]
        )
        ends, settled = yield from descent
        settled &= plain
        if adds.any():  # only an addition can separate the classes anew
            settled &= ~self.adds | ((yield from _leaps(rows, ends - now[:, None])) < LEAP)
        return Found(settled, ends, (ends - first) * settled[:, None])

    def _plain(self, works: Flags, unexplained: Floats, spreads: Floats) -> Flags:
        """The flips whose own terms all start or stop working, while no others do."""
        wide = spreads.shape[-1] > 1
        least = (np.linalg.eigvalsh(spreads) if wide else spreads[..., 0]).min(axis=(0, 2))
        plain: Flags = least > FAINT
        if not self.design.independent:
            idle = ~works
            idle[:, self.flipped[self.adds]] = False
            tangled = (np.abs(unexplained[idle]) > FAINT).any(axis=0)  # idle, or a source of such
            plain &= ~tangled[self.flipped].any(axis=1)
        return plain

    def _allows_single_precision(self, shared: Floats, inverse_spreads: Floats) -> bool:
        if self.rows.shape[1] < MANY_ROWS or not self.design.independent:
            return False
        return bool(max(shared.max(), inverse_spreads.max()) < TAME)

    def _tolerances(self, inverse: Floats, works: Flags) -> Floats:
        """(fold,): small enough to leave about 1e-8 of error in a score or a deviance."""
        # Only dependent columns let two models be the same, and then their scores must tie.
        care = 1.0 if self.design.independent else 1e-6
        if not self.design.held_out:
            return np.array([1e-7 * care])
        # Held-out rows feel the error in the margins, which is greater where the cost is flat.
        flatness = (inverse * self.grams).sum(axis=(1, 2)) / works.sum(axis=1)
        tolerances: Floats = min(1e-7, 5e-14 * self.rows.shape[1] ** 2) * care / flatness
        return tolerances

    def _pulls(self, rows: Floats, counts: Floats, at: Floats) -> Job[Floats]:
        """Minus the gradient of the cost. Most of a race's time goes here."""
        pulls = at @ self.restraints
        flat = at.reshape(-1, at.shape[2]).astype(rows.dtype, copy=False)
        for block in row_blocks(rows.shape[1], *flat.shape):
            cells = flat @ rows[:, block]  # the margins, which become the doubts in place
            np.minimum(cells, SURE, out=cells)
            np.exp(cells, out=cells)
            cells += 1
            by_fold = cells.reshape(*at.shape[:2], -1)
            np.divide(counts[:, None, block], by_fold, out=by_fold)
            pulls += (cells @ rows[:, block].T).reshape(at.shape)
            yield 0.0
        return pulls


def _inverse(hessian: Floats, works: Flags, identity: Floats) -> Floats | None:
    """Of the working terms' Hessian, with zeros for the other terms."""
    both = works[:, None] & works[..., None]
    try:
        inverse = both * np.linalg.inv(np.where(both, hessian, identity))
    except np.linalg.LinAlgError:
        return None
    return (inverse + inverse.mT) / 2 if np.abs(inverse).max() < SINGULAR else None


def _leaps(rows: Floats, changes: Floats) -> Job[Floats]:
    """(flip,): the most that any row's margin grows, in any fold."""
    flat = changes.reshape(-1, changes.shape[2]).astype(rows.dtype, copy=False)
    leaps = np.zeros(len(flat))
    for block in row_blocks(rows.shape[1], *flat.shape):
        np.maximum(leaps, (flat @ rows[:, block]).max(axis=1), out=leaps)
        yield 0.0
    return np.asarray(leaps.reshape(changes.shape[:2]).max(axis=0))
