"""Surveys that fill in on screen: they run in short rounds, and each round ends in a new scene."""

from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

from featrace.analysis.fold_plans import FoldOptions
from featrace.analysis.named_race import NamedRace, Terms
from featrace.analysis.simulation import Setup, race_sample, race_table
from featrace.analysis.stability import (
    Resamples,
    Samples,
    Shuffles,
    Survey,
    fill,
    unasked_resamples,
)
from featrace.data.dataset import Dataset
from featrace.jobs import Job, at_once
from featrace.lab.actions import action
from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.messages import InputError

ROUND_SECONDS = 0.4
SHUFFLES = 50


class SoFar(NamedTuple):
    wanted: int = 0  # races
    done: int = 0
    survey: Survey | None = None  # once it has a race to show
    stopped: InputError | None = None  # by the user, or by a fault

    @property
    def running(self) -> bool:
        return self.done != self.wanted and self.stopped is None


class _Rounds:
    """The runner keeps this, so that a survey outlives a Cancel and a visit to another tab."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.finished = survey, 0


def ask_for_samples(scene: Scene, runner: JobRunner) -> SoFar:
    return _ask(runner, scene.state.samples, _samples, scene.state.setup)


def ask_for_resamples(scene: Scene, race: NamedRace, runner: JobRunner) -> SoFar:
    return _ask(runner, scene.state.samples or unasked_resamples(race), _resamples, race)


def ask_for_shuffles(race: NamedRace, runner: JobRunner) -> SoFar:
    """Only where the shuffle steers the search, and the races are quick."""
    matters = race.plan.shuffled and race.rule.held_out and unasked_resamples(race)
    options = FoldOptions(len(race.folds.tests))
    return _ask(runner, SHUFFLES if matters else 0, _shuffles, race.dataset, options, race.terms)


@action
def survey(scene: Scene, value: str) -> Session:
    """Race this many samples or resamples, even if that was cancelled before."""
    return scene.session.with_state(samples=int(value))._replace(cancelled=())


def _ask(
    runner: JobRunner, wanted: int, begin: Callable[..., Job[_Rounds]], *arguments: object
) -> SoFar:
    rounds = runner.ask(begin, *arguments) if wanted else None
    if not isinstance(rounds, _Rounds):
        return SoFar(wanted, stopped=rounds)
    done, stopped = rounds.survey.done, None
    if done != wanted:
        stopped = runner.ask(_next_round, rounds, rounds.finished, wanted)
    if not 0 < done <= wanted:  # a larger survey is about to begin again
        return SoFar(wanted, stopped=stopped)
    return SoFar(wanted, done, rounds.survey, stopped)


def _next_round(rounds: _Rounds, number: int, wanted: int) -> Job[None]:
    """`number` tells the runner one round from the next. A round ends only between races."""
    deadline = perf_counter() + ROUND_SECONDS
    done = rounds.survey.done
    for share in fill(rounds.survey, wanted):
        yield share
        if rounds.survey.done != done and perf_counter() > deadline:
            break
        done = rounds.survey.done
    rounds.finished = number + 1


def _samples(setup: Setup) -> Job[_Rounds]:
    return _Rounds(Survey((yield from race_sample(setup, 1)), Samples(setup)))


def _resamples(race: NamedRace) -> Job[_Rounds]:
    return at_once(_Rounds(Survey(race, Resamples(race))))


def _shuffles(dataset: Dataset, options: FoldOptions, terms: Terms) -> Job[_Rounds]:
    race = yield from race_table(dataset, options, terms)
    return _Rounds(Survey(race, Shuffles(race, options)))
