"""Repeat the whole selection on other rows, and count what each method chooses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from numbers import Integral
from typing import Literal, NamedTuple

from featrace.analysis import durations
from featrace.analysis.fold_plans import FoldOptions, plan_folds
from featrace.analysis.honest import honest_scores, models_of
from featrace.analysis.named_race import NamedRace, run_race
from featrace.analysis.simulation import Setup, race_sample
from featrace.analysis.tally import MOST_RACES, Tally
from featrace.engine.family import Coefficients
from featrace.jobs import Job, portion
from featrace.messages import InputError, Message

USUAL_RESAMPLES = 200
UNASKED_SECONDS = 3

Fit = Literal["exact", "extra", "missed"]


class Outcome(NamedTuple):
    """Where one race ended. A source gives as much as its survey shows, and no more."""

    models: Mapping[str, frozenset[int]]  # of each method that could start
    fits: Mapping[frozenset[int], Coefficients] = {}
    race: NamedRace | None = None  # if it was run to a verdict
    fresh_r2: Mapping[str, float] = {}


class Samples(NamedTuple):
    """New samples of a simulated data set: seeds 1, 2, and so on."""

    setup: Setup

    def run(self, seed: int) -> Job[Outcome]:
        race = yield from portion(race_sample(self.setup, seed), 0, 0.9)
        honest = yield from portion(honest_scores(race), 0.9, 1)
        return Outcome(models_of(race), race=race, fresh_r2=honest.scores)


class Resamples(NamedTuple):
    """Bootstrap resamples of a race's rows, drawn as its fold plan draws them."""

    race: NamedRace

    def run(self, seed: int) -> Job[Outcome]:
        # A resample of groups may be large enough for a method that the table itself is not.
        methods = [method for method in self.race.methods if self.race.tracks[method.name]]
        try:
            problem = self.race.problem._replace(plan=(yield from self.race.plan.resample(seed)))
            race = yield from run_race(problem, methods, "moves")
        except InputError:  # this resample is fitted perfectly, say
            return Outcome({})
        fits = {}
        for features in set(models_of(race).values()):
            fits[features] = yield from portion(race.family.coefficients(features), 1, 1)
        return Outcome(models_of(race), fits)


class Shuffles(NamedTuple):
    """The same rows, dealt into other folds. Race `seed` has the fold seed `seed - 1`."""

    race: NamedRace
    options: FoldOptions

    def run(self, seed: int) -> Job[Outcome]:
        plan = yield from plan_folds(self.race.dataset, self.options._replace(seed=seed - 1))
        race = yield from run_race(self.race.problem._replace(plan=plan), self.race.methods, "ends")
        return Outcome(models_of(race), race=race)


class Ending(NamedTuple):
    winner: str
    fits: tuple[tuple[str, Fit], ...]  # each method's model against the truth


class EndingShare(NamedTuple):
    ending: Ending
    share: float
    seed: int  # of the first sample that ended so
    steps: int  # of that sample's race


class Survey:
    """Tallies that `fill` adds to. They are whole after each race, so may be read at any time."""

    def __init__(self, race: NamedRace, source: Samples | Resamples | Shuffles) -> None:
        self.race, self.source = race, source  # the race gives the names, the truth and the methods
        self._clear()

    def _clear(self) -> None:
        features = len(self.race.dataset.names)
        self.done = 0
        self._tallies = {method: Tally(features) for method in self.race.tracks}
        self.winners = Tally(features)  # of whichever method won, where races have a verdict
        self._endings: Counter[Ending] = Counter()
        self._examples: dict[Ending, tuple[int, int]] = {}

    @property
    def tallies(self) -> dict[str, Tally]:
        """Of each method that has been able to race."""
        return {method: tally for method, tally in self._tallies.items() if tally.raced}

    @property
    def most_picked_first(self) -> list[int]:
        """The features, by their shares over all the methods."""
        shares = [tally.inclusion for tally in self.tallies.values()]
        return sorted(self.race.judge.features, key=lambda f: (-sum(its[f] for its in shares), f))

    @property
    def endings(self) -> list[EndingShare]:
        """How simulated samples' races ended, the commonest first."""
        return [
            EndingShare(ending, count / self.done, *self._examples[ending])
            for ending, count in self._endings.most_common()
        ]

    def _count(self, outcome: Outcome) -> None:
        self.done += 1
        for method, features in outcome.models.items():
            tally = self._tallies[method]
            tally.add(self.done, features)
            tally.fresh_r2 += outcome.fresh_r2.get(method, 0.0)
            if features in outcome.fits:
                tally.add_coefficients(*outcome.fits[features])
        if outcome.race:
            self._count_verdict(outcome.race)

    def _count_verdict(self, race: NamedRace) -> None:
        winner, truth = race.verdict.winner, race.truth
        self._tallies[winner].won += 1
        self.winners.add(self.done, models_of(race)[winner])
        for method, look in race.finals.items():
            self._tallies[method].work += look.models_scored
            self._tallies[method].cv_r2 += look.cv_r2
        if truth is not None:
            fits = tuple((method, _fit(model, truth)) for method, model in models_of(race).items())
            self._endings[Ending(winner, fits)] += 1
            self._examples.setdefault(Ending(winner, fits), (self.done, race.steps))


def fill(survey: Survey, count: int) -> Job[Survey]:
    """Bring a survey to races 1 to `count`, going on from those that it has."""
    check_count(count)
    if survey.done > count:
        survey._clear()
    while survey.done < count:
        running = survey.source.run(survey.done + 1)
        outcome = yield from portion(running, survey.done / count, (survey.done + 1) / count)
        survey._count(outcome)
        yield survey.done / count
    return survey


def bootstrap(race: NamedRace, resamples: int = USUAL_RESAMPLES) -> Job[Survey]:
    return fill(Survey(race, Resamples(race)), resamples)


def check_count(count: int) -> None:
    if not (isinstance(count, Integral) and 1 <= count <= MOST_RACES):
        raise InputError(
            Message(
                "The resamples must be a whole number from 1 to {most}, not {count!r}.",
                most=MOST_RACES,
                count=count,
            )
        )


def unasked_resamples(race: NamedRace) -> int:
    """The usual number if they would take a few seconds, and otherwise none.

    The time is estimated from the table's shape, so that every machine gives the same result.
    """
    expected = durations.seconds(race.problem, "race", repeats=USUAL_RESAMPLES)
    return USUAL_RESAMPLES if expected <= UNASKED_SECONDS else 0


def _fit(features: frozenset[int], truth: frozenset[int]) -> Fit:
    return "missed" if truth - features else "extra" if features - truth else "exact"
