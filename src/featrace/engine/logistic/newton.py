"""Newton's method, for many fits at once. It copes with any model, from any start."""

from collections.abc import Sequence

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints
from featrace.engine.logistic.blocks import blocks, inner_products, row_blocks, stretches
from featrace.engine.logistic.design import Design
from featrace.engine.logistic.likelihood import RESTRAINT, costs, curvatures, doubts
from featrace.engine.slices import per_slice
from featrace.jobs import Job, portion

BATCH_CELLS = 250_000  # fits × terms × rows
MOST_STEPS = 200  # an ordinary fit takes 5, and one that separates the classes about 30
SAFE = 0.9  # a step that moves no margin further is sure to lower the cost
# Lengths of a step, as the root of the sum of the squared changes in the training rows' margins:
ROUGH = 1e-2  # under this, a step that is not far shorter than the last is rounding error
DONE = 1e-5  # after this step, about its square is left


def fit(design: Design, working: Sequence[Flags], near: Floats | None = None) -> Job[Floats]:
    """The coefficients (fold, model, term) of models, given the terms that work in each fold.

    `near` (fold, term) is the fit of a similar model. It saves steps, and changes no result.
    """
    flags = np.stack(working, axis=1).reshape(-1, len(design.terms))  # (fit, term)
    folds = np.arange(len(flags)) // len(working)
    width = int(flags.sum(axis=1).max())
    terms = np.argsort(~flags, axis=1, kind="stable")[:, :width]  # idle ones fill up the narrower
    works = np.take_along_axis(flags, terms, axis=1)
    found = np.empty(terms.shape)
    most = min(BATCH_CELLS // (width * design.terms.shape[1]), per_slice(4 * width**3))
    for batch in blocks(len(flags), most):
        fitting = _fit_batch(design, folds[batch], terms[batch], works[batch], near)
        done = batch.start / len(flags)
        found[batch] = yield from portion(fitting, done, done)
    coefficients = np.zeros(flags.shape)
    np.put_along_axis(coefficients, terms, found, axis=1)
    return coefficients.reshape(len(design.trains), len(working), -1)


def _fit_batch(
    design: Design, folds: Ints, terms: Ints, works: Flags, near: Floats | None
) -> Job[Floats]:
    axes, counts = (yield from design.whitening(folds, terms, works)), design.trains[folds]
    rows = yield from whitened_rows(design, axes, terms)
    found = np.zeros(terms.shape)  # on the whitened axes
    fits = np.arange(len(folds))  # those that are still moving
    margins, last = np.zeros(counts.shape), np.full(len(folds), np.inf)
    guide = margins if near is None else near[folds] @ design.terms
    for _ in range(MOST_STEPS):
        yield 0.0
        steps = yield from _newton_steps(rows, counts, margins, guide)
        changes, lengths = (steps[:, None] @ rows)[:, 0], np.sqrt(np.vecdot(steps, steps))
        yield 0.0
        long = np.abs(changes).max(axis=1) > SAFE
        if guide is not margins:  # a step by another model's parabola proves nothing
            lengths[:], long[:] = np.inf, True
        if long.any():
            yield 0.0
            shares = (yield from _line_search(counts[long], margins[long], changes[long]))[:, None]
            steps[long] *= shares
            changes[long] *= shares
        found[fits] += steps
        moving = (lengths > DONE) & ((lengths > ROUGH) | (lengths < last / 2))
        margins, last = margins + changes, lengths
        if not moving.any():
            break
        if not moving.all():
            fits, rows, counts, margins, last = (
                part[moving] for part in (fits, rows, counts, margins, last)
            )
        guide = margins
    coefficients: Floats = (found[:, None] @ axes)[:, 0]
    return coefficients


def whitened_rows(design: Design, axes: Floats, terms: Ints) -> Job[Floats]:
    """(fit, axis, row)"""
    rows = np.empty((*terms.shape, design.terms.shape[1]))
    for block in row_blocks(rows.shape[2], terms.size, terms.shape[1]):
        np.matmul(axes, design.terms[terms, block], out=rows[..., block])
        yield 0.0
    return rows


def _newton_steps(rows: Floats, counts: Floats, margins: Floats, guide: Floats) -> Job[Floats]:
    """From the margins to the lowest point of the parabola that touches the cost at the guide."""
    fits, width, count = rows.shape
    hessian, pulls = np.zeros((fits, width, width)), np.zeros((fits, width, 1))
    for stretch in stretches(count, fits):
        part, weights, at = rows[..., stretch], counts[:, stretch], guide[:, stretch]
        doubt = doubts(at)
        curvature = curvatures(doubt)
        aims = weights * (doubt - RESTRAINT * at + curvature * (at - margins[:, stretch]))
        pulls += part @ aims[..., None]
        hessian += yield from inner_products(part, weights * curvature)
    diagonals = np.einsum("faa->fa", hessian)
    diagonals[diagonals == 0] = 1  # an idle axis, which then takes no step
    return np.asarray(np.linalg.solve(hessian, pulls)[..., 0], dtype=float)


def _line_search(counts: Floats, margins: Floats, changes: Floats) -> Job[Floats]:
    """How much of each step to take: it is doubled while that pays, or halved until it does."""

    def row_costs(at: Floats) -> Floats:
        return costs(at) + RESTRAINT / 2 * np.square(at)

    def rises(fits: Ints, shares: Floats) -> Job[Floats]:
        rise = np.zeros(len(fits))
        for rows in parts:
            after = row_costs(margins[fits, rows] + shares[:, None] * changes[fits, rows])
            rise += np.vecdot(counts[fits, rows], after - before[fits, rows])
            yield 0.0
        return rise

    before, parts = np.empty(margins.shape), stretches(margins.shape[1], len(margins))
    for rows in parts:
        before[:, rows] = row_costs(margins[:, rows])
        yield 0.0
    fits, shares = np.arange(len(counts)), np.ones(len(counts))
    best = yield from rises(fits, shares)
    factors = np.where(best < 0, 2.0, 0.5)
    for _ in range(40):
        tried = shares[fits] * factors[fits]
        rise = yield from rises(fits, tried)
        better = (rise < best[fits]) | (best[fits] > 0)
        fits = fits[better]
        if not len(fits):
            break
        shares[fits], best[fits] = tried[better], rise[better]
    return shares
