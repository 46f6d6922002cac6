"""What each control does: from the scene on screen, and the control's value, to a new session.

The actions of one tab are in its own module.
"""

from collections.abc import Callable
from typing import Any

from featrace.data.simulated.samples import MAX_SEED
from featrace.lab import data_sets, link, predict_game
from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.lab.state import Chip, State
from featrace.lab.student_progress import STOP
from featrace.messages import InputError

Action = Callable[[Scene, str], Session]
ACTIONS: dict[str, Action] = {}
SETTINGS = ("rows", "features", "noise", "folds", "rule", "threshold")


def action(function: Action) -> Action:
    """Register a function under the name that controls carry in `data-action`."""
    ACTIONS[function.__name__.strip("_").replace("_", "-")] = function
    return function


def _at_step(scene: Scene, step: int) -> Session:
    """While the student has a move to call, the race waits."""
    if step > scene.state.step and predict_game.waiting(scene):
        return scene.session
    return scene.session.with_state(step=max(0, step))


def new_race(session: Session, **fields: Any) -> Session:
    """Back to the start, with nothing left over from the last race but the student's progress."""
    fresh: dict[str, Any] = {"step": 0, "chip": None, "mine": frozenset(), "tried": 1}
    session = session.with_state(**fresh | fields)
    return session._replace(running=False, pointed=None, cancelled=())


@action
def next_(scene: Scene, value: str) -> Session:
    return _at_step(scene, scene.state.step + 1)._replace(running=False)


@action
def tick(scene: Scene, value: str) -> Session:
    return _at_step(scene, scene.state.step + 1) if scene.session.running else scene.session


@action
def play(scene: Scene, value: str) -> Session:
    if scene.session.running:
        return scene.session._replace(running=False)
    return _at_step(scene, 0 if scene.finished else scene.state.step + 1)._replace(running=True)


@action
def back(scene: Scene, value: str) -> Session:
    return _at_step(scene, scene.state.step - 1)._replace(running=False)


@action
def reset(scene: Scene, value: str) -> Session:
    return new_race(scene.session)


@action
def new_data(scene: Scene, value: str) -> Session:
    if not (scene.state.simulated or scene.race is None or scene.race.plan.shuffled):
        return scene.session
    return new_race(scene.session, seed=scene.state.seed % MAX_SEED + 1)


@action
def data(scene: Scene, value: str) -> Session:
    """Each data set opens at sample 1, which shows its usual story, and at its own size."""
    if value not in data_sets.menu(scene.session):
        return scene.session
    return open_data_set(scene.session, value)


def open_data_set(session: Session, key: str) -> Session:
    """A table that the user comes back to gets its settings back, unless they have set others."""
    session = new_race(session, data=key, seed=1, rows=None, features=None, samples=0, chosen=())
    state, usual = session.state, State()
    if not state.simulated:
        left = session.tables.left_at.get(key, usual)
        state = state._replace(noise=usual.noise, chosen=left.chosen, seed=left.seed)
        if state.folds == usual.folds:
            state = state._replace(folds=left.folds)
        if (state.rule, state.threshold) == (usual.rule, usual.threshold):
            state = state._replace(rule=left.rule, threshold=left.threshold)
    return session._replace(
        state=state if link.folds_fit(state) else state._replace(folds=usual.folds)
    )


@action
def setting(scene: Scene, value: str) -> Session:
    key, text = value.split(":", 1)
    session = scene.session.with_state(threshold=None) if key == "rule" else scene.session
    try:
        state = link.change(session.state, key, text)
    except InputError as error:
        return scene.session._replace(complaint=str(error))
    return _on_new_terms(session._replace(state=state))


@action
def default_settings(scene: Scene, value: str) -> Session:
    return _on_new_terms(scene.session.with_state(**{k: getattr(State(), k) for k in SETTINGS}))


def _on_new_terms(session: Session) -> Session:
    """The student's own model stays, to be judged anew."""
    state = session.state
    mine = state.mine & set(range(state.setup.population.width)) if state.simulated else state.mine
    return new_race(session, samples=0, mine=mine, tried=state.tried)


@action
def show(scene: Scene, value: str) -> Session:
    """Set an option that leaves the race where it is. Without a value, it goes to its default."""
    key, text = value.split(":", 1)
    wanted = link.OPTIONS[key].read(text) if text else getattr(State(), key)
    session = scene.session.with_state(**{key: wanted})
    if key == "sheet":
        session = session._replace(sheet_is_teachers=True)
    return session._replace(running=False) if key in ("tab", "sheet") else session


@action
def cancel(scene: Scene, value: str) -> Session:
    """Call off the work that the screen is waiting for, whatever it is."""
    session = scene.session
    if scene.working is None:
        return session
    return session._replace(cancelled=(*session.cancelled, scene.working), running=False)


@action
def resume(scene: Scene, value: str) -> Session:
    return scene.session._replace(cancelled=())


@action
def predict_(scene: Scene, value: str) -> Session:
    """Go on to the first move that has not been shown or, if all have, to a new sample."""
    session = scene.session.with_state(predict=value == "1", chip=None)._replace(running=False)
    if value != "1" or scene.race is None:
        return session
    unseen = max(scene.state.step, predict_game.race_progress(scene).shown)
    if unseen <= scene.race.steps:
        return session.with_state(step=unseen)
    return new_data(scene._replace(session=new_race(session)), "")


@action
def chip(scene: Scene, value: str) -> Session:
    """A call while its track waits for one, and otherwise the chip's details."""
    method, position = value.split(":")
    if method in predict_game.waiting(scene):
        return predict_game.call(scene, method, int(position))
    clicked = Chip(method, int(position))
    if scene.session.embed or clicked == scene.state.chip:
        return scene.session.with_state(chip=None)
    return scene.session.with_state(chip=clicked)._replace(shows_rows=False)


@action
def stops(scene: Scene, value: str) -> Session:
    return predict_game.call(scene, value, STOP)


@action
def first_rows(scene: Scene, value: str) -> Session:
    session = scene.session.with_state(chip=None, tab="race")
    return session._replace(shows_rows=not session.shows_rows or scene.state.tab != "race")


@action
def flip(scene: Scene, value: str) -> Session:
    state = scene.state
    return scene.session.with_state(mine=state.mine ^ {int(value)}, tried=state.tried + 1)
