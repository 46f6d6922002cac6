"""The Many samples tab."""

from featrace.analysis.resampling import Survey, survey
from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene
from featrace.messages import InputError


def gather(scene: Scene, runner: JobRunner) -> Survey | InputError | None:
    if not scene.state.samples or scene.session.racing_own:
        return None
    return runner.ask(survey, scene.state.setup, scene.state.samples)
