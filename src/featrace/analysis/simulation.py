"""Everything that decides a race in the page, and the races that follow from it."""

from typing import NamedTuple

from featrace.analysis.fold_plans import FoldOptions, plan_folds
from featrace.analysis.named_race import NamedRace, Problem, Terms, run_race
from featrace.data.dataset import Dataset
from featrace.data.simulated.samples import Population, draw
from featrace.jobs import Job

LIMITS = {
    "rows": (50, 5000),
    "features": (8, 30),
    "noise": (0, 5),
    "folds": (2, 20),
    "threshold": (0, 1),
    "copies": (1, 100),
}


class Setup(NamedTuple):
    """A simulated race, but for its seed."""

    population: Population
    rows: int
    folds: int
    terms: Terms


def race_sample(setup: Setup, seed: int) -> Job[NamedRace]:
    sample = draw(setup.population, seed, setup.rows)
    plan = yield from plan_folds(sample, FoldOptions(setup.folds, in_order=True))
    return (yield from run_race(Problem(sample, plan, setup.terms)))


def race_table(dataset: Dataset, options: FoldOptions, terms: Terms) -> Job[NamedRace]:
    plan = yield from plan_folds(dataset, options)
    return (yield from run_race(Problem(dataset, plan, terms)))
