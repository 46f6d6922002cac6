"""Scores on rows that the search never saw. A winner's own CV R² is optimistic."""

from typing import NamedTuple

from featrace.analysis.fold_plans import FOLDS
from featrace.analysis.named_race import NamedRace, run_race
from featrace.data.simulated.samples import FRESH_ROWS, FRESH_SEED, Population, Sample, draw
from featrace.engine.family import Family, family_named
from featrace.engine.folds import blocks
from featrace.jobs import Job, portion
from featrace.messages import InputError

_fresh: dict[Population, Family] = {}  # the latest, which every seed shares


class Honest(NamedTuple):
    scores: dict[str, float]  # for each method that has one
    winner: float | None  # of the whole procedure: race, then take the winner


def honest_scores(race: NamedRace) -> Job[Honest]:
    """R² on a large fresh sample if the data are simulated; otherwise nested CV R²."""
    if isinstance(race.dataset, Sample):
        fresh = yield from _fresh_rows(race.dataset.population)
        finals = race.finals
        scores = {
            name: fresh.score_of(race.coefficients(look.features)) for name, look in finals.items()
        }
        return Honest(scores, scores[race.verdict.winner])
    try:
        return (yield from _nested(race))
    except InputError:  # a part of the table is too small, or the rule is undefined on it
        return Honest({}, None)


def _fresh_rows(population: Population) -> Job[Family]:
    if population not in _fresh:
        rows = draw(population, FRESH_SEED, FRESH_ROWS)
        yield 0.5
        preparing = family_named(rows.family).prepare(
            rows.X, rows.y, rows.widths, blocks(FRESH_ROWS, FOLDS), rows.precedence
        )
        prepared = yield from portion(preparing, 0.5, 1)
        _fresh.clear()
        _fresh[population] = prepared
    return _fresh[population]


def _nested(race: NamedRace) -> Job[Honest]:
    """Repeat the whole race on each fold's training rows, and score its models on the rest."""
    count, methods = len(race.folds.tests), race.methods
    losses: dict[str, list[float]] = {method.name: [] for method in methods}
    winner_loss = 0.0
    scored = {}
    for fold in range(count):
        racing = run_race(race.problem._replace(plan=race.plan.within(fold)), methods)
        done = (fold + 1) / count
        inner = yield from portion(racing, fold / count, done)
        if not inner.finals:  # with fewer rows, the only method could not start
            return Honest({}, None)
        for name, look in inner.finals.items():
            if look.features not in scored:
                scoring = race.family.model(look.features, held_out=True).score()
                scored[look.features] = yield from portion(scoring, done, done)
            losses[name].append(float(scored[look.features].fold_losses[fold]))
        winner_loss += losses[inner.verdict.winner][-1]
    scores = {name: 1 - sum(loss) for name, loss in losses.items() if len(loss) == count}
    return Honest(scores, 1 - winner_loss)
