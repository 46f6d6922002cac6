"""The Race tab: what its screen needs beside the race itself."""

from typing import Any, NamedTuple

from featrace.analysis.honest import Honest, honest_scores
from featrace.lab import data_sets
from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene
from featrace.messages import InputError


class RaceResults(NamedTuple):
    """Each is None while it is being worked out, or if the screen does not show it."""

    honest: Honest | None = None
    below: Any = None  # for the panel under a finished race


def gather(scene: Scene, runner: JobRunner) -> RaceResults:
    results = RaceResults()
    if scene.race is None:
        return results
    if scene.finished and not scene.session.embed:
        honest = runner.ask(honest_scores, scene.race)
        results = RaceResults(Honest({}, None) if isinstance(honest, InputError) else honest)
    if results.honest:
        from featrace.lab import race_results

        results = results._replace(below=race_results.gather(scene, runner))
    data_sets.expect_next_races(scene.session, runner)
    return results
