"""A session with the results that its screen needs. The view is a function of this."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from featrace.data.samples import MAX_SEED
from featrace.engine.search import Look
from featrace.lab.contest import Contest, Terms
from featrace.lab.honest import Honest, honest_scores
from featrace.lab.session import Session
from featrace.lab.setup import FOLDS, race_sample, race_table
from featrace.lab.state import EMBED_DATA, State
from featrace.lab.workbench import Workbench
from featrace.words import InputError

if TYPE_CHECKING:
    from featrace.engine.lasso import Lasso
    from featrace.lab.atlas import Atlas
    from featrace.lab.draft import Draft
    from featrace.lab.many import Survey


class Scene(NamedTuple):
    """A result is None while it is being worked out, or if the screen does not show it."""

    session: Session
    contest: Contest | None = None
    failure: InputError | None = None  # why there is no race
    honest: Honest | None = None
    survey: Survey | InputError | None = None
    lasso: Lasso | InputError | None = None
    atlas: Atlas | InputError | None = None
    draft: Draft | InputError | None = None

    @property
    def state(self) -> State:
        return self.session.state

    @property
    def last_step(self) -> int:
        """Predict mode has one more, so that the finish does not give the last answer away."""
        return self.contest.race.steps + self.state.predict if self.contest else 0

    @property
    def finished(self) -> bool:
        return self.contest is not None and self.state.step >= self.last_step

    def look(self, method: str) -> Look | None:
        return self.contest.race.look(method, self.state.step) if self.contest else None

    def asks(self, method: str) -> bool:
        """Whether the student has yet to predict what this method does next."""
        step = self.state.step
        running = self.contest is not None and step < len(self.contest.race.tracks[method])
        return (
            self.state.predict and running and (method, step) not in self.session.practice.answers
        )


def gather(session: Session, bench: Workbench) -> Scene:
    """Ask for each result that the screen needs, the most urgent first."""
    bench.start_asking()
    scene = _with_race(Scene(session), bench)
    state, contest = session.state, scene.contest
    at_finish = state.tab == "race" and scene.finished and not session.embed
    if contest and (state.sheet == "key" or at_finish):
        honest = bench.ask(honest_scores, contest)
        scene = scene._replace(
            honest=Honest({}, None) if isinstance(honest, InputError) else honest
        )
    if state.sheet is None and state.tab in _TAB_NEEDS:
        scene = _TAB_NEEDS[state.tab](scene, bench)
    if contest and state.tab == "race" and not session.racing_own:
        _expect_next_races(state, bench)
    bench.stop_asking()
    return scene


def _with_race(scene: Scene, bench: Workbench) -> Scene:
    state, own = scene.state, scene.session.own
    if own and scene.session.racing_own:
        terms = Terms(state.rule, state.threshold, own.keep)
        race = bench.ask(race_table, own.dataset, state.folds, own.shuffle, terms)
    else:
        race = bench.ask(race_sample, state.setup, state.seed)
    if isinstance(race, InputError):
        return scene._replace(failure=race)
    return scene._replace(contest=race)


def _expect_next_races(state: State, bench: Workbench) -> None:
    """The races that New Data and the menu lead to, so that those answer at once."""
    if (state.rows, state.features, state.folds) == (None, None, FOLDS):
        bench.expect(race_sample, state.setup, state.seed % MAX_SEED + 1)
        for data in EMBED_DATA:
            if (data, 1) != (state.data, state.seed):
                bench.expect(race_sample, state._replace(data=data).setup, 1)


# Each tab imports its own code, so that the page's start does not pay for it.


def _with_survey(scene: Scene, bench: Workbench) -> Scene:
    from featrace.lab.many import survey

    if not scene.state.samples or scene.session.racing_own:
        return scene
    return scene._replace(survey=bench.ask(survey, scene.state.setup, scene.state.samples))


def _with_models(scene: Scene, bench: Workbench) -> Scene:
    from featrace.engine.lasso import lasso
    from featrace.lab.atlas import chart_models

    if scene.contest is None:
        return scene
    path = bench.ask(lasso, scene.contest.table, scene.contest.race.keep)
    atlas = None if scene.session.halted else bench.ask(chart_models, scene.contest)
    return scene._replace(lasso=path, atlas=atlas)


def _with_draft(scene: Scene, bench: Workbench) -> Scene:
    upload = scene.session.upload
    if upload is None:
        return scene
    from featrace.lab import draft

    table = bench.ask(draft.read, upload.content, upload.decimal, upload.sheet)
    if table is None or isinstance(table, InputError):
        return scene._replace(draft=table)
    return scene._replace(draft=bench.ask(draft.choose, upload, table))


_TAB_NEEDS = {"many": _with_survey, "models": _with_models, "data": _with_draft}
