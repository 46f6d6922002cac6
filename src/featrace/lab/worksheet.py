"""What a worksheet and its key need, beyond the race."""

from featrace.analysis.honest import Honest, honest_scores
from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene
from featrace.messages import InputError


def gather(scene: Scene, runner: JobRunner) -> Honest | None:
    if scene.race is None or scene.state.sheet != "key":
        return None
    honest = runner.ask(honest_scores, scene.race)
    return Honest({}, None) if isinstance(honest, InputError) else honest
