"""Everything that decides a race in the page, and the races that follow from it."""

from typing import NamedTuple

from featrace.data.dataset import Dataset
from featrace.data.samples import Population, draw
from featrace.engine.folds import Folds, blocks
from featrace.jobs import Job
from featrace.lab.contest import Contest, Terms, check_fold_count, hold

FOLDS = 5
LIMITS = {
    "rows": (50, 5000),
    "features": (8, 30),
    "noise": (0, 5),
    "folds": (2, 20),
    "threshold": (0, 1),
}


class Setup(NamedTuple):
    """A simulated race, but for its seed."""

    population: Population
    rows: int
    folds: int
    terms: Terms


def race_sample(setup: Setup, seed: int) -> Job[Contest]:
    sample = draw(setup.population, seed, setup.rows)
    return (yield from hold(sample, blocks(setup.rows, setup.folds), setup.terms))


def race_table(dataset: Dataset, folds: int, shuffle: bool, terms: Terms) -> Job[Contest]:
    count = None if folds == FOLDS else folds
    return (yield from hold(dataset, default_folds(len(dataset.y), count, shuffle), terms))


def default_folds(rows: int, count: int | None, shuffle: bool) -> Folds:
    count = min(FOLDS, rows) if count is None else count
    check_fold_count(count, rows)
    return blocks(rows, count, shuffle=shuffle)
