"""Scores on rows that the search never saw. A winner's own CV R² is optimistic."""

from typing import NamedTuple

import numpy as np

from featrace.data.samples import FRESH_ROWS, FRESH_SEED, Population, Sample, draw
from featrace.engine.factors import Reduction, reduce
from featrace.engine.folds import Folds, blocks
from featrace.engine.model import Model
from featrace.jobs import Job, portion
from featrace.lab.contest import Contest, hold
from featrace.lab.setup import FOLDS, default_folds
from featrace.words import InputError

_fresh: dict[Population, Reduction] = {}  # the latest, which every seed shares


class Honest(NamedTuple):
    scores: dict[str, float]  # for each method that has one
    winner: float | None  # of the whole procedure: race, then take the winner


def honest_scores(contest: Contest) -> Job[Honest]:
    """R² on a large fresh sample if the data are simulated; otherwise nested CV R²."""
    if isinstance(contest.dataset, Sample):
        fresh = yield from _fresh_rows(contest.dataset.population)
        finals = contest.race.finals
        scores = {name: _fresh_r2(contest, look.features, fresh) for name, look in finals.items()}
        return Honest(scores, scores[contest.race.verdict.winner])
    try:
        return (yield from _nested(contest))
    except InputError:  # a part of the table is too small, or the rule is undefined on it
        return Honest({}, None)


def _fresh_rows(population: Population) -> Job[Reduction]:
    if population not in _fresh:
        rows = draw(population, FRESH_SEED, FRESH_ROWS)
        yield 0.5
        reducing = reduce(rows.X, rows.y, rows.widths, blocks(FRESH_ROWS, FOLDS))
        reduced = yield from portion(reducing, 0.5, 1)
        _fresh.clear()
        _fresh[population] = reduced
    return _fresh[population]


def _fresh_r2(contest: Contest, features: frozenset[int], fresh: Reduction) -> float:
    intercept, slopes = contest.coefficients(features)
    miss = np.append(slopes, -1.0)  # a row times this, plus the intercept, is its error
    scatter = fresh.whole.test[0] @ (miss * fresh.scales)
    bias = intercept + miss @ fresh.means
    return float(1 - (scatter @ scatter + fresh.rows * bias**2) / fresh.scales[-1] ** 2)


def _nested(contest: Contest) -> Job[Honest]:
    """Repeat the whole race on each fold's training rows, and score its models on the rest."""
    outer, count = contest.table.cv, len(contest.folds.tests)
    methods = contest.race.methods
    losses: dict[str, list[float]] = {method.name: [] for method in methods}
    winner_loss = 0.0
    errors = {}
    for fold in range(count):
        racing = hold(contest.dataset, _inner_folds(contest.folds, fold), contest.terms, methods)
        inner = (yield from portion(racing, fold / count, (fold + 1) / count)).race
        if not inner.finals:  # with fewer rows, the only method could not start
            return Honest({}, None)
        for name, look in inner.finals.items():
            if look.features not in errors:
                errors[look.features] = Model.fit(outer, look.features).errors * outer.weights
            losses[name].append(float(errors[look.features][fold]))
        winner_loss += losses[inner.verdict.winner][-1]
    scores = {name: 1 - sum(loss) for name, loss in losses.items() if len(loss) == count}
    return Honest(scores, 1 - winner_loss)


def _inner_folds(outer: Folds, fold: int) -> Folds:
    """Folds of one outer fold's training rows, of the same kind as far as that is known."""
    if outer.shuffled is None and outer.trains is None and 2 < len(outer.tests) <= 20:
        # The caller's other folds, which keep whatever groups or strata they were made with.
        return outer._replace(tests=[*outer.tests[:fold], *outer.tests[fold + 1 :]])
    rows = outer.training_rows(fold)
    inner = default_folds(len(rows), None, shuffle=outer.shuffled is not False)
    return inner._replace(tests=[rows[test] for test in inner.tests])
