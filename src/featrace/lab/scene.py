"""A session with the results that its screen needs. The view is a function of this."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from featrace.analysis.fold_plans import FOLDS, FoldOptions
from featrace.analysis.honest import Honest, honest_scores
from featrace.analysis.named_race import NamedRace, Terms
from featrace.analysis.simulation import race_sample, race_table
from featrace.data.simulated.samples import MAX_SEED
from featrace.engine.linear.family import Linear
from featrace.engine.search import Look
from featrace.lab.job_runner import JobRunner
from featrace.lab.session import Session
from featrace.lab.state import EMBED_DATA, State
from featrace.messages import InputError

if TYPE_CHECKING:
    from featrace.analysis.resampling import Survey
    from featrace.engine.lasso.penalty import Lasso
    from featrace.lab.model_map import ModelMap
    from featrace.lab.user_table import Draft


class Scene(NamedTuple):
    """A result is None while it is being worked out, or if the screen does not show it."""

    session: Session
    race: NamedRace | None = None
    failure: InputError | None = None  # why there is no race
    honest: Honest | None = None
    survey: Survey | InputError | None = None
    lasso: Lasso | InputError | None = None
    atlas: ModelMap | InputError | None = None
    draft: Draft | InputError | None = None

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

    def asks(self, method: str) -> bool:
        """Whether the student has yet to predict what this method does next."""
        step = self.state.step
        running = self.race is not None and step < len(self.race.tracks[method])
        return (
            self.state.predict and running and (method, step) not in self.session.practice.answers
        )


def gather(session: Session, runner: JobRunner) -> Scene:
    """Ask for each result that the screen needs, the most urgent first."""
    runner.start_asking()
    scene = _with_race(Scene(session), runner)
    state, race = session.state, scene.race
    at_finish = state.tab == "race" and scene.finished and not session.embed
    if race and (state.sheet == "key" or at_finish):
        honest = runner.ask(honest_scores, race)
        scene = scene._replace(
            honest=Honest({}, None) if isinstance(honest, InputError) else honest
        )
    if state.sheet is None and state.tab in _TAB_NEEDS:
        scene = _TAB_NEEDS[state.tab](scene, runner)
    if race and state.tab == "race" and not session.racing_own:
        _expect_next_races(state, runner)
    runner.stop_asking()
    return scene


def _with_race(scene: Scene, runner: JobRunner) -> Scene:
    state, own = scene.state, scene.session.own
    if own and scene.session.racing_own:
        terms = Terms(state.rule, state.threshold, own.keep)
        folds = FoldOptions(None if state.folds == FOLDS else state.folds, not own.shuffle)
        race = runner.ask(race_table, own.dataset, folds, terms)
    else:
        race = runner.ask(race_sample, state.setup, state.seed)
    if isinstance(race, InputError):
        return scene._replace(failure=race)
    return scene._replace(race=race)


def _expect_next_races(state: State, runner: JobRunner) -> None:
    """The races that New Data and the menu lead to, so that those answer at once."""
    if (state.rows, state.features, state.folds) == (None, None, FOLDS):
        runner.expect(race_sample, state.setup, state.seed % MAX_SEED + 1)
        for data in EMBED_DATA:
            if (data, 1) != (state.data, state.seed):
                runner.expect(race_sample, state._replace(data=data).setup, 1)


# Each tab imports its own code, so that the page's start does not pay for it.


def _with_survey(scene: Scene, runner: JobRunner) -> Scene:
    from featrace.analysis.resampling import survey

    if not scene.state.samples or scene.session.racing_own:
        return scene
    return scene._replace(survey=runner.ask(survey, scene.state.setup, scene.state.samples))


def _with_models(scene: Scene, runner: JobRunner) -> Scene:
    from featrace.engine.lasso.penalty import lasso
    from featrace.lab.model_map import chart_models

    if scene.race is None:
        return scene
    assert isinstance(scene.race.family, Linear)
    path = runner.ask(lasso, scene.race.family.reduction, scene.race.keep)
    atlas = None if scene.session.halted else runner.ask(chart_models, scene.race)
    return scene._replace(lasso=path, atlas=atlas)


def _with_draft(scene: Scene, runner: JobRunner) -> Scene:
    upload = scene.session.upload
    if upload is None:
        return scene
    from featrace.lab import user_table

    table = runner.ask(user_table.read, upload.content, upload.decimal, upload.sheet)
    if table is None or isinstance(table, InputError):
        return scene._replace(draft=table)
    return scene._replace(draft=runner.ask(user_table.choose, upload, table))


_TAB_NEEDS = {"many": _with_survey, "models": _with_models, "data": _with_draft}
