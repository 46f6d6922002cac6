"""How often each kind of 95% interval holds the true coefficient, after stepwise selection."""

import numpy as np
from scipy import stats

import featrace
from benchmarks.measure import row, table
from featrace.analysis.stability import bootstrap
from featrace.jobs import finish

SAMPLES, RESAMPLES = 200, 200
KINDS = np.array(["strong"] * 2 + ["weak"] * 3 + ["useless"] * 5)
SLOPES = np.array([0.6] * 2 + [0.15] * 3 + [0.0] * 5)
# Family, rows, rule, and the correlation between every two features.
SETTINGS = (("linear", 100, "cv", 0.5), ("linear", 100, "aic", 0.0), ("logistic", 300, "aic", 0.5))


def draw(seed, family, rows, correlation):
    random = np.random.default_rng(seed)
    own, shared = random.standard_normal((rows, len(SLOPES))), random.standard_normal((rows, 1))
    X = (1 - correlation) ** 0.5 * own + correlation**0.5 * shared
    if family == "linear":
        return X, X @ SLOPES + random.standard_normal(rows)
    return X, X @ SLOPES + random.logistic(size=rows) > 0


def trial(seed, family, rows, rule, correlation):
    """For each feature: picked, held by the ordinary interval, by the bootstrap's, and which is wider."""
    chosen = featrace.select(*draw(seed, family, rows, correlation), rule=rule)
    # `featrace.stability` gives these same intervals, but runs the other two methods as well.
    low, high = finish(bootstrap(chosen._race, RESAMPLES)).tallies["stepwise"].intervals()[1:].T
    names = [f"x{place}" for place in range(len(SLOPES))]
    estimates = np.array([chosen.coefficients.get(name, np.nan) for name in names])
    errors = np.array([chosen.standard_errors.get(name, np.nan) for name in names])
    spread = stats.t(rows - len(chosen.features) - 1) if family == "linear" else stats.norm
    reach = spread.ppf(0.975) * errors
    held = (low <= SLOPES) & (high >= SLOPES)
    return ~np.isnan(estimates), abs(estimates - SLOPES) <= reach, held, high - low > 2 * reach


def main():
    table(
        f"Coverage of 95% intervals over {SAMPLES} samples",
        *("Setting", "Feature", "Picked", "Ordinary", "Bootstrap", "Bootstrap is wider"),
        "Bootstrap, not picked",
    )
    for setting in SETTINGS:
        picked, ordinary, held, wider = np.stack([trial(s, *setting) for s in range(SAMPLES)], 1)
        for kind in dict.fromkeys(KINDS):
            among, others = picked & (kind == KINDS), ~picked & (kind == KINDS)
            shares = [f"{flags[among].mean():.0%}" for flags in (ordinary, held, wider)]
            unpicked = f"{held[others].mean():.0%}" if others.sum() >= 20 else "–"
            name = "{}, {} rows, `{}`, correlation {}".format(*setting)
            row(name, kind, f"{picked[:, kind == KINDS].mean():.0%}", *shares, unpicked)
