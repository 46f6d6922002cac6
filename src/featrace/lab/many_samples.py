"""The Many samples tab: new samples of a simulation, or a table's resamples and other folds."""

from typing import NamedTuple

from featrace.lab.job_runner import JobRunner
from featrace.lab.repeated_races import SoFar, ask_for_resamples, ask_for_samples, ask_for_shuffles
from featrace.lab.scene import Scene


class ManySamples(NamedTuple):
    samples: SoFar = SoFar()
    shuffles: SoFar = SoFar()


def gather(scene: Scene, runner: JobRunner) -> ManySamples:
    if scene.state.simulated:
        return ManySamples(ask_for_samples(scene, runner))
    if scene.race is None:
        return ManySamples()
    resamples = ask_for_resamples(scene, scene.race, runner)
    if resamples.stopped:
        return ManySamples(resamples)
    return ManySamples(resamples, ask_for_shuffles(scene.race, runner))
