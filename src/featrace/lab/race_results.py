"""What the panel under a finished race needs, beyond the honest score."""

from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene


def gather(scene: Scene, runner: JobRunner) -> object:
    return None
