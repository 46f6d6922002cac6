"""The Lesson tab."""

from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene


def gather(scene: Scene, runner: JobRunner) -> None:
    return None
