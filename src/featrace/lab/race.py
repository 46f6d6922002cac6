"""The Race tab: what its screen needs beside the race itself."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from featrace.analysis.diagnostics import Predictions, held_out_predictions
from featrace.analysis.durations import BROWSER, seconds
from featrace.analysis.honest import Honest, honest_scores
from featrace.analysis.named_race import NamedRace
from featrace.engine.search import Look
from featrace.jobs import Job, portion
from featrace.lab import data_sets
from featrace.lab.job_runner import JobRunner
from featrace.lab.own_model import look_at
from featrace.lab.scene import Scene
from featrace.messages import InputError

if TYPE_CHECKING:
    from featrace.lab.lesson import Withheld
    from featrace.lab.model_map import ModelMap
    from featrace.lab.race_results import Findings
    from featrace.lessons.facts import Facts

# With more free features, or a longer wait, the course shows the paths alone.
MOST_DOTS, DOT_SECONDS = 12, 3


class RaceResults(NamedTuple):
    """Each is None while it is being worked out, or if the screen does not show it."""

    predictions: Mapping[frozenset[int], Predictions] | InputError | None = None  # by model
    own: Look | InputError | None = None  # the student's model
    honest: Honest | InputError | None = None
    worth_a_wait: bool = False  # a chip's details are open, and their models are being fitted
    withheld: Withheld = "nothing"  # until a lesson's question is answered
    facts: Facts | None = None  # for a lesson's step
    crowd: ModelMap | InputError | None = None
    below: Findings | None = None  # for the panel under a finished race


def gather(scene: Scene, runner: JobRunner) -> RaceResults:
    race, state = scene.race, scene.state
    if race is None:
        return RaceResults()
    results = RaceResults() if scene.session.embed else _for_the_lab(scene, race, runner)
    if isinstance(results.honest, Honest) and not state.lesson:
        from featrace.lab import race_results

        below = race_results.gather(scene, race, results.honest, runner)
        results = results._replace(below=below)
    data_sets.expect_next_races(scene.session, runner)
    return results


@lru_cache(maxsize=1)
def has_dots(race: NamedRace) -> bool:
    free = len(race.dataset.names) - len(race.keep)
    return free <= MOST_DOTS and seconds(race.problem, "subsets", slowdown=BROWSER) < DOT_SECONDS


def _for_the_lab(scene: Scene, race: NamedRace, runner: JobRunner) -> RaceResults:
    state, results = scene.state, RaceResults()
    if state.chip and (look := scene.look(state.chip.method)):
        fitted = runner.ask(_fit_for_details, race, look, state.chip.feature)
        results = results._replace(worth_a_wait=fitted is None)
    if state.you:
        results = results._replace(own=runner.ask(look_at, race, state.mine, state.tried))
    models = frozenset(look.features for look in map(scene.look, race.tracks) if look)
    results = results._replace(predictions=runner.ask(_predictions, race, models))
    if scene.finished:
        results = results._replace(honest=runner.ask(honest_scores, race))
    if state.lesson:
        from featrace.lab.lesson import ask_for_facts, withheld

        results = results._replace(facts=ask_for_facts(scene, runner), withheld=withheld(scene))
    if has_dots(race):
        results = results._replace(crowd=runner.ask(_crowd, race))
    return results


def _fit_for_details(race: NamedRace, look: Look, feature: int) -> Job[bool]:
    """The race keeps these fits, so that drawing them takes no time."""
    others = look.features - {feature}
    if race.judge.can_fit(others | {feature}):
        yield from portion(race.cross_validate(others | {feature}), 0, 0.4)
    yield from portion(race.cross_validate(others), 0.4, 0.8)
    yield from portion(race.fit(others), 0.8, 1)
    return True


def _predictions(
    race: NamedRace, models: frozenset[frozenset[int]]
) -> Job[Mapping[frozenset[int], Predictions]]:
    found = {}
    for features in models:
        found[features] = yield from held_out_predictions(race, features)
    return found


def _crowd(race: NamedRace) -> Job[ModelMap]:
    from featrace.lab.model_map import map_models  # its code can wait until after the start

    return (yield from map_models(race))
