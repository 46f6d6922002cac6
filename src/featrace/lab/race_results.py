"""What the panel under a finished race needs, beyond the honest score."""

from typing import NamedTuple

from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.analysis.record import RaceRecord, record_race
from featrace.lab.job_runner import JobRunner
from featrace.lab.repeated_races import SoFar, ask_for_resamples
from featrace.lab.scene import Scene
from featrace.messages import InputError


class Findings(NamedTuple):
    record: RaceRecord | InputError | None = None
    resamples: SoFar = SoFar()


def gather(scene: Scene, race: NamedRace, honest: Honest, runner: JobRunner) -> Findings:
    record = runner.ask(record_race, race, honest)
    if not isinstance(record, RaceRecord) or race.truth is not None:
        return Findings(record)
    resamples = ask_for_resamples(scene, race, runner)
    return Findings(record._replace(survey=resamples.survey), resamples)
