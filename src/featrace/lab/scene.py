"""A session with the results that its screen needs. The view is a function of this."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from featrace.analysis.named_race import NamedRace
from featrace.engine.search import Look
from featrace.lab import data_sets
from featrace.lab.job_runner import JobRunner, Task
from featrace.lab.session import Session
from featrace.lab.state import State
from featrace.lab.tabs import TABS
from featrace.messages import InputError

if TYPE_CHECKING:
    from featrace.lab.drafts import Draft


class Scene(NamedTuple):
    session: Session
    race: NamedRace | None = None  # None while it is being run
    failure: InputError | None = None  # why there is no race
    results: Any = None  # what the `gather` of the tab on show gives, for that tab's view
    draft: Draft | InputError | None = None  # of the table that is raced, if one is
    arrival: Draft | InputError | None = None  # of a file that has just been given
    working: Task | None = None  # the long work that the screen is waiting for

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
    runner.start_asking(session.cancelled)
    arrival, draft = data_sets.ask_for_drafts(session, runner)
    race = data_sets.ask_for_race(session, draft, runner)
    scene = Scene(session, draft=draft, arrival=arrival)
    scene = (
        scene._replace(failure=race) if isinstance(race, InputError) else scene._replace(race=race)
    )
    module = "worksheet" if session.state.sheet else TABS[session.state.tab].module
    results = import_module(f"featrace.lab.{module}").gather(scene, runner)
    return scene._replace(results=results, working=runner.stop_asking())
