"""Race many samples, and count how each method tends to do."""

from collections import Counter
from typing import Literal, NamedTuple

from featrace.analysis.honest import honest_scores
from featrace.analysis.named_race import NamedRace
from featrace.analysis.simulation import Setup, race_sample
from featrace.engine.search import METHODS
from featrace.jobs import Job, finish, portion

Fit = Literal["exact", "extra", "missed"]


class Ending(NamedTuple):
    winner: str
    fits: tuple[tuple[str, Fit], ...]  # each method's model against the truth


class Record:
    """One method's totals."""

    def __init__(self) -> None:
        self.picks: Counter[int] = Counter()
        self.raced = self.found = self.won = self.work = 0
        self.cv_r2 = self.fresh_r2 = 0.0


class Survey(NamedTuple):
    samples: int
    first: NamedRace  # for the names and the truth
    records: dict[str, Record]
    endings: list[tuple[Ending, list[tuple[int, int]]]]  # the commonest first; (seed, steps)


def survey(setup: Setup, count: int) -> Job[Survey]:
    """Race samples 1 to `count`."""
    records = {name: Record() for name in METHODS}
    endings: dict[Ending, list[tuple[int, int]]] = {}
    first = finish(race_sample(setup, 1))
    truth = first.truth or frozenset()
    for seed in range(1, count + 1):
        racing = race_sample(setup, seed)
        race = yield from portion(racing, (seed - 1) / count, seed / count)
        honest = finish(honest_scores(race))
        winner, finals = race.verdict.winner, race.finals
        for name, look in finals.items():
            record = records[name]
            record.picks.update(look.features)
            record.raced += 1
            record.found += look.features == truth
            record.won += name == winner
            record.work += look.models_scored
            record.cv_r2 += look.cv_r2
            record.fresh_r2 += honest.scores[name]
        fits = tuple((name, _fit(look.features, truth)) for name, look in finals.items())
        endings.setdefault(Ending(winner, fits), []).append((seed, race.steps))
    raced = {name: record for name, record in records.items() if record.raced}
    return Survey(count, first, raced, sorted(endings.items(), key=lambda item: -len(item[1])))


def _fit(features: frozenset[int], truth: frozenset[int]) -> Fit:
    return "missed" if truth - features else "extra" if features - truth else "exact"
