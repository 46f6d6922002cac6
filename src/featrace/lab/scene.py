"""A session with the results that its screen needs. The view is a function of this."""

from importlib import import_module
from typing import Any, NamedTuple

from featrace.analysis.named_race import NamedRace
from featrace.engine.search import Look
from featrace.lab import data_sets
from featrace.lab.job_runner import JobRunner
from featrace.lab.session import Session
from featrace.lab.state import State
from featrace.lab.tabs import TABS
from featrace.messages import InputError


class Scene(NamedTuple):
    session: Session
    race: NamedRace | None = None  # None while it is being run
    failure: InputError | None = None  # why there is no race
    results: Any = None  # what the `gather` of the tab on show gives, for that tab's view

    @property
    def state(self) -> State:
        return self.session.state

    @property
    def last_step(self) -> int:
        """Predict mode has one more, so that the finish does not give the last answer away."""
        return self.race.steps + self.state.predict if self.race else 0

    @property
    def finished(self) -> bool:
        return self.race is not None and self.state.step >= self.last_step

    def look(self, method: str) -> Look | None:
        return self.race.look(method, self.state.step) if self.race else None


def gather(session: Session, runner: JobRunner) -> Scene:
    """Ask for each result that the screen needs, the most urgent first."""
    runner.start_asking()
    race = data_sets.ask_for_race(session, runner)
    scene = Scene(session, failure=race) if isinstance(race, InputError) else Scene(session, race)
    module = "worksheet" if session.state.sheet else TABS[session.state.tab].module
    scene = scene._replace(results=import_module(f"featrace.lab.{module}").gather(scene, runner))
    runner.stop_asking()
    return scene
