"""Standard errors, and which coefficients have none because the classes are separated."""

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.logistic.design import Design
from featrace.engine.logistic.likelihood import RESTRAINT, curvatures, doubts
from featrace.engine.logistic.newton import hessians, whitened_rows
from featrace.jobs import Job

CERTAIN = 15.0  # a row with a wider margin has next to no say in the fit


def standard_errors(
    design: Design, working: Flags, fitted: Floats, combinations: Floats
) -> Job[Floats]:
    """Of combinations (combination, term) of the coefficients of a fit to every row.

    Rows that the model separates say only that some coefficients should be ever larger. A
    combination that the other rows do not determine has no estimate, and gets NaN.
    """
    terms = np.flatnonzero(working)[None]
    axes = design.whitening(np.zeros(1, dtype=np.intp), terms, working[terms])
    rows = yield from whitened_rows(design, axes, terms)
    counts, margins = design.trains, fitted @ design.terms
    hessian = yield from hessians(rows, counts * curvatures(doubts(margins)))
    covariance = np.linalg.inv(hessian[0])
    # How the margins would grow with a restraint e times weaker: by 1 or more if separated.
    growth = RESTRAINT * (rows[0] @ (counts[0] * margins)) @ covariance @ rows[0]
    separated = (margins > CERTAIN) | (growth > 0.1)

    on_axes = combinations[:, terms[0]] @ axes[0].T
    errors: Floats = np.sqrt(np.vecdot(on_axes @ covariance, on_axes))
    if separated.any():
        others = yield from hessians(rows, counts * ~separated)
        spreads, directions = np.linalg.eigh(others[0])
        unseen = np.square(on_axes @ directions[:, spreads < 1e-12]).sum(axis=1)
        errors[unseen > 1e-12 * np.vecdot(on_axes, on_axes)] = np.nan
    return errors
