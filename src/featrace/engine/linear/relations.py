"""Exact relations in a table: columns that follow from others, or that give the target away."""

import numpy as np

from featrace.engine.family import Relations
from featrace.engine.linear.dependence import Dependence
from featrace.engine.linear.factors import Reduction
from featrace.engine.linear.first_sweep import independent
from featrace.engine.linear.fit import fit
from featrace.jobs import Job, finish

NEARLY_PERFECT = 1e-12  # of the target's variance


def relations(reduction: Reduction) -> Job[Relations]:
    whole, everything = reduction.whole, frozenset(range(len(reduction.whole.spans)))
    if not whole.can_fit(everything):  # so wide that anything is a combination of the rest
        alone = np.abs(whole.train[0, :, -1] @ whole.train[0, :, :-1])
        return Relations([], np.flatnonzero(alone > 1 - NEARLY_PERFECT).tolist())
    if independent(whole.train, len(whole.grain)):
        return Relations([], [])
    full = yield from fit(whole, everything)
    needed = (full.errors[0] < NEARLY_PERFECT) & (np.abs(full.coefficients[0]) > 1e-6)
    return Relations(Dependence(whole, everything, full).groups(), np.flatnonzero(needed).tolist())


def dependence_tolerance(reduction: Reduction, features: frozenset[int]) -> float | None:
    cv = reduction.cv
    if not Dependence(cv, features, finish(fit(cv, features))).has_choice:
        return None
    return float(cv.grain[:-1].max() * reduction.rows**0.5)
