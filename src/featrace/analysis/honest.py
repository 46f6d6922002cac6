"""Scores on rows that the search never saw. A winner's own CV R² is optimistic."""

from typing import NamedTuple

from featrace.analysis.fold_plans import FOLDS
from featrace.analysis.named_race import NamedRace, Problem, run_race
from featrace.data.simulated.samples import FRESH_ROWS, FRESH_SEED, Population, Sample, draw
from featrace.engine.family import Family, Score, family_named
from featrace.engine.folds import blocks
from featrace.jobs import Job, portion
from featrace.messages import InputError

WINNER = "winner"  # stands beside the methods for the whole procedure: race, then take the winner

_fresh: dict[Population, Family] = {}  # the latest, which every seed shares


class Pick(NamedTuple):
    """The model that a search chose without one fold's rows, and its share of the loss on them."""

    features: frozenset[int]
    loss: float


class Honest(NamedTuple):
    scores: dict[str, float]  # for each method that has one
    winner: float | None  # of the whole procedure
    picks: dict[str, list[Pick]] = {}  # of nested races: by method or WINNER, one for each fold


def models_of(race: NamedRace) -> dict[str, frozenset[int]]:
    return {method: look.features for method, look in race.finals.items()}


def honest_scores(race: NamedRace) -> Job[Honest]:
    """The score on a large fresh sample if the data are simulated; otherwise nested CV."""
    if isinstance(race.dataset, Sample):
        fresh = yield from fresh_family(race.dataset.population)
        scores = {
            method: fresh.score_of(race.coefficients(features))
            for method, features in models_of(race).items()
        }
        return Honest(scores, scores[race.verdict.winner])
    try:
        return (yield from _nested(race))
    except InputError:  # a part of the table is too small, or the rule is undefined on it
        return Honest({}, None)


def fresh_rows(population: Population) -> Sample:
    return draw(population, FRESH_SEED, FRESH_ROWS)


def fresh_family(population: Population) -> Job[Family]:
    if population not in _fresh:
        rows = fresh_rows(population)
        yield 0.5
        preparing = family_named(rows.family).prepare(
            rows.X, rows.y, rows.widths, blocks(FRESH_ROWS, FOLDS), rows.precedence
        )
        prepared = yield from portion(preparing, 0.5, 1)
        _fresh.clear()
        _fresh[population] = prepared
    return _fresh[population]


def part_of(race: NamedRace, fold: int) -> Job[Problem]:
    """The race's problem on one fold's training rows."""
    return race.problem._replace(plan=(yield from race.plan.within(fold)))


def _nested(race: NamedRace) -> Job[Honest]:
    """Repeat the whole race on each fold's training rows, and score its models on the rest."""
    count = len(race.folds.tests)
    picks: dict[str, list[Pick]] = {name: [] for name in (*race.tracks, WINNER)}
    scored: dict[frozenset[int], Score] = {}
    for fold in range(count):
        start, done = fold / count, (fold + 1) / count
        part = yield from portion(part_of(race, fold), start, start)
        inner = yield from portion(run_race(part, race.methods, "moves"), start, done)
        if not inner.finals:  # with fewer rows, the only method could not start
            return Honest({}, None)
        for method, features in models_of(inner).items():
            if features not in scored:
                scoring = race.family.model(features, held_out=True).score()
                scored[features] = yield from portion(scoring, done, done)
            picks[method].append(Pick(features, float(scored[features].fold_losses[fold])))
        picks[WINNER].append(picks[inner.verdict.winner][-1])
    picks = {name: its for name, its in picks.items() if len(its) == count}
    scores = {name: 1 - sum(pick.loss for pick in its) for name, its in picks.items()}
    winner = scores.pop(WINNER)
    return Honest(scores, winner, picks)
