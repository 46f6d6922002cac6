"""Which features separate the classes, and the standard errors that separation leaves."""

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.linear.factors import Reduction
from featrace.engine.logistic.blocks import inner_products
from featrace.engine.logistic.design import Design
from featrace.engine.logistic.likelihood import RESTRAINT, curvatures, doubts
from featrace.engine.logistic.newton import whitened_rows
from featrace.jobs import Job

CERTAIN = 15.0  # a row with a wider margin has next to no say in the fit


def separates(terms: Floats, reduction: Reduction, columns: range) -> bool:
    """Whether one feature puts every event on one side of a cut, and every other row on the other.

    A feature of several columns is tried along its least-squares line, which is exact for levels.
    """
    signs, line = terms[0], np.ones(1)
    if len(columns) > 1:
        factor = reduction.whole.train[0]
        line = np.linalg.lstsq(factor[:, columns], factor[:, -1])[0]
    values = line @ terms[columns.start + 1 : columns.stop + 1] * signs
    events, others = values[signs > 0], values[signs < 0]
    if not (len(events) and len(others)):
        return False
    gap = max(events.min() - others.max(), others.min() - events.max())
    return bool(gap > 1e-12 * np.ptp(values))  # more than rounding error


def standard_errors(
    design: Design, working: Flags, fitted: Floats, combinations: Floats
) -> Job[Floats]:
    """Of combinations (combination, term) of the coefficients of a fit to every row.

    Rows that the model separates say only that some coefficients should be ever larger. A
    combination that the other rows do not determine has no estimate, and gets NaN.
    """
    terms = np.flatnonzero(working)[None]
    axes = yield from design.whitening(np.zeros(1, dtype=np.intp), terms, working[terms])
    rows = yield from whitened_rows(design, axes, terms)
    counts, margins = design.trains, fitted @ design.terms
    yield 0.0
    hessian = yield from inner_products(rows, counts * curvatures(doubts(margins)))
    covariance = np.linalg.inv(hessian[0])
    yield 0.0
    # How the margins would grow with a restraint e times weaker: by 1 or more if separated.
    growth = RESTRAINT * (rows[0] @ (counts[0] * margins)) @ covariance @ rows[0]
    separated = (margins > CERTAIN) | (growth > 0.1)

    on_axes = combinations[:, terms[0]] @ axes[0].T
    yield 0.0
    errors: Floats = np.sqrt(np.vecdot(on_axes @ covariance, on_axes))
    if separated.any():
        others = yield from inner_products(rows, counts * ~separated)
        spreads, directions = np.linalg.eigh(others[0])
        yield 0.0
        unseen = np.square(on_axes @ directions[:, spreads < 1e-12]).sum(axis=1)
        errors[unseen > 1e-12 * np.vecdot(on_axes, on_axes)] = np.nan
    return errors
