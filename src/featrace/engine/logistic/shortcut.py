"""Fit a model's flips without a Hessian for each, which is most of the cost of Newton's method.

A flip changes the fit little, so the model's own Hessian nearly serves. Its inverse is updated for
the columns that come or go, and then corrected by BFGS from the gradients along the way.
The shortcut may give up on a flip. It does so where columns are dependent or classes separate.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.linear.block import FAINT
from featrace.engine.logistic.design import Design, blocks
from featrace.engine.logistic.likelihood import RESTRAINT, SURE, curvatures, doubts
from featrace.engine.logistic.newton import hessians
from featrace.jobs import Job

MOST_STEPS = 16  # a weak feature's flip takes 3, and a strong one's 6
LEAP = 8.0  # a margin that grows by more may have landed where the cost is flat, short of the best
SINGULAR = 1e13  # an inverse with larger entries has too few digits left to steer by


class Inverses(NamedTuple):
    """Each flip's inverse Hessian: the model's own, plus a few outer products of left and right."""

    shared: Floats  # (fold, term, term)
    left: Floats  # (fold, flip, product, term)
    right: Floats

    def times(self, pulls: Floats) -> Floats:
        products = pulls[:, :, None] @ self.right.mT @ self.left
        steps: Floats = pulls @ self.shared + products[:, :, 0]
        return steps

    def of(self, flips: Flags) -> "Inverses":
        return Inverses(self.shared, self.left[:, flips], self.right[:, flips])


class Batch:
    """Some flips of one model, all of the same width, on just the terms that they need."""

    def __init__(self, design: Design, inside: list[int], spans: Sequence[range]) -> None:
        flipped = [[column + 1 for column in span] for span in spans]
        self.terms = sorted({*inside, *(term for terms in flipped for term in terms)})
        self.flipped = np.searchsorted(self.terms, flipped)  # (flip, width): places in `terms`
        self.adds = np.array([terms[0] not in inside for terms in flipped])
        self.design = design
        every = len(self.terms) == len(design.terms)
        self.rows = design.terms if every else design.terms[self.terms]
        self.grams = design.grams if every else design.grams[:, self.terms][..., self.terms]

    def fit(self, fitted: Floats, working: Flags) -> Job[tuple[Floats, Flags]]:
        """From the model's coefficients (fold, term): each flip's, and whether they were found."""
        now, works = fitted[:, self.terms], working[:, self.terms]
        counts = self.design.trains
        doubt = doubts(now @ self.rows)
        hessian = yield from hessians(self.rows[None], counts * curvatures(doubt))
        pulls = (counts * doubt) @ self.rows.T
        found = np.zeros(len(self.adds), dtype=bool)
        result = np.zeros((len(now), len(found), len(self.design.terms)))
        shared = _inverse(hessian, works)
        if shared is None:
            return result, found

        # A term's direction: if it is in, how the others make up for a change in it; if it is
        # out, the part of it that they do not explain.
        unexplained = np.eye(len(self.terms)) - hessian @ shared
        directions = np.where(works[..., None], shared, unexplained)[:, self.flipped]
        spreads = directions @ hessian[:, None] @ directions.mT  # (fold, flip, width, width)
        flips = np.flatnonzero(self._plain(works, unexplained, spreads))
        if not len(flips):
            return result, found
        directions, flipped, adds = directions[:, flips], self.flipped[flips], self.adds[flips]
        scaled = np.linalg.inv(spreads[:, flips]) @ directions
        # The first step is Newton's: along the pull on the new terms, or to 0 for those that go.
        amounts = np.where(
            adds[:, None], np.vecdot(directions, pulls[:, None, None]), -now[:, flipped]
        )
        start = now[:, None] + (amounts[:, :, None] @ scaled)[:, :, 0]
        inverses = Inverses(shared, directions, np.where(adds[:, None, None], scaled, -scaled))
        stays = works[:, None].repeat(len(flips), axis=1)
        stays[:, np.arange(len(flips))[:, None], flipped] = adds[:, None]

        tolerances = self._tolerances(shared, works)
        ends, settled = yield from self._descend(start * stays, inverses, stays, tolerances)
        if adds.any():  # only an addition can separate the classes anew
            leaps = yield from self._leaps(ends[:, adds] - now[:, None])
            settled[adds] &= leaps < LEAP
        found[flips] = settled
        result[:, flips[:, None], self.terms] = ends
        return result, found

    def _plain(self, works: Flags, unexplained: Floats, spreads: Floats) -> Flags:
        """The flips whose own terms all start or stop working, while no others do."""
        wide = spreads.shape[-1] > 1
        least = (np.linalg.eigvalsh(spreads) if wide else spreads[..., 0]).min(axis=(0, 2))
        idle = ~works
        idle[:, self.flipped[self.adds]] = False
        if not idle.any():
            return np.asarray(least > FAINT)
        tangled = (np.abs(unexplained[idle]) > FAINT).any(axis=0)  # idle, or a source of such
        return np.asarray((least > FAINT) & ~tangled[self.flipped].any(axis=1))

    def _tolerances(self, inverse: Floats, works: Flags) -> Floats:
        """(fold,): a step that would lower the deviance by less than this is the last."""
        design = self.design
        # Only dependent columns let two models be the same, and then their scores must tie.
        care = 1.0 if design.independent else 1e-5
        if not design.held_out:
            return np.array([1e-7 * care])
        # Held-out rows feel the error in the margins, which is greater where the cost is flat.
        flatness = np.einsum("fab,fab->f", inverse, self.grams) / works.sum(axis=1)
        return np.asarray(1e-12 * care * self.rows.shape[1] / flatness)

    def _descend(
        self, at: Floats, inverses: Inverses, stays: Flags, tolerances: Floats
    ) -> Job[tuple[Floats, Flags]]:
        """Step until each flip has settled in every fold. Those that have, leave the batch."""
        ends, settled = np.zeros_like(at), np.zeros(at.shape[1], dtype=bool)
        flips = np.arange(at.shape[1])
        steps = before = np.zeros_like(at)
        for count in range(MOST_STEPS):
            pulls = stays * (yield from self._pulls(at))
            if count:
                inverses, steps = _bfgs(inverses, steps, before, pulls)
            else:
                steps = inverses.times(pulls)
            steps *= stays
            at, before = at + steps, pulls
            left = (np.abs(np.vecdot(steps, pulls)) / tolerances[:, None]).max(axis=0)
            moving = (left > 1) & (left < 1e20)  # the others have settled, or gone astray
            if not moving.all():
                done = left <= 1
                ends[:, flips[done]], settled[flips[done]] = at[:, done], True
                if not moving.any():
                    break
                flips, inverses = flips[moving], inverses.of(moving)
                at, steps, before, stays = (part[:, moving] for part in (at, steps, before, stays))
        return ends, settled

    def _pulls(self, at: Floats) -> Job[Floats]:
        """(fold, flip, term): minus the gradient of the cost. Most of a race's time goes here."""
        pulls = at @ self.grams
        pulls *= -RESTRAINT
        flat = at.reshape(-1, at.shape[2])
        for block in blocks(self.rows.shape[1], len(flat)):
            rows = self.rows[:, block]
            cells = flat @ rows  # the margins, which become the doubts in place
            np.minimum(cells, SURE, out=cells)
            np.exp(cells, out=cells)
            cells += 1
            by_fold = cells.reshape(*at.shape[:2], -1)
            np.divide(self.design.trains[:, None, block], by_fold, out=by_fold)
            pulls += (cells @ rows.T).reshape(at.shape)
            yield 0.0
        return pulls

    def _leaps(self, changes: Floats) -> Job[Floats]:
        """(flip,): the most that any row's margin grows."""
        flat, leaps = changes.reshape(-1, changes.shape[2]), np.zeros(changes.shape[:2])
        for block in blocks(self.rows.shape[1], len(flat)):
            most = (flat @ self.rows[:, block]).max(axis=1)
            np.maximum(leaps, most.reshape(leaps.shape), out=leaps)
            yield 0.0
        return np.asarray(leaps.max(axis=0))


def _inverse(hessian: Floats, works: Flags) -> Floats | None:
    """Of the working terms' Hessian, with zeros for the other terms."""
    both = works[:, None] & works[..., None]
    try:
        inverse = both * np.linalg.inv(np.where(both, hessian, np.eye(works.shape[1])))
    except np.linalg.LinAlgError:
        return None
    return (inverse + inverse.mT) / 2 if np.abs(inverse).max() < SINGULAR else None


def _bfgs(
    inverses: Inverses, taken: Floats, before: Floats, pulls: Floats
) -> tuple[Inverses, Floats]:
    """Learn from how the last step changed the pulls: better inverses, and the next step."""
    plain, change = inverses.times(pulls), before - pulls
    expected = taken - plain  # the step that the old inverse would put that change down to
    curvature = np.vecdot(taken, change)[..., None]
    curvature[curvature < 1e-24] = np.inf  # a fold that has stopped teaches nothing
    stretch = (1 + np.vecdot(expected, change)[..., None] / curvature) / 2
    partner = (stretch * taken - expected) / curvature
    pair = np.stack([taken, partner], axis=2)
    left = np.concatenate([inverses.left, pair], axis=2)
    right = np.concatenate([inverses.right, pair[:, :, ::-1]], axis=2)
    steps = plain + taken * np.vecdot(partner, pulls)[..., None]
    steps += partner * np.vecdot(taken, pulls)[..., None]
    return Inverses(inverses.shared, left, right), steps
