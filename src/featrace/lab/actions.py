"""What each control does: from the scene on screen, and the control's value, to a new session."""

from collections.abc import Callable
from typing import Any

from featrace.data.simulated.samples import MAX_SEED
from featrace.lab import link
from featrace.lab.scene import Scene
from featrace.lab.session import Practice, Session, Upload
from featrace.lab.state import Chip, State
from featrace.messages import InputError, _

Action = Callable[[Scene, str], Session]
ACTIONS: dict[str, Action] = {}
OWN = "own"  # the menu's value for the user's table
SETTINGS = ("rows", "features", "noise", "folds", "rule", "threshold")


def action(function: Action) -> Action:
    """Register a function under the name that controls carry in `data-action`."""
    ACTIONS[function.__name__.strip("_").replace("_", "-")] = function
    return function


def _at_step(scene: Scene, step: int) -> Session:
    practice = scene.session.practice._replace(latest=None)
    return scene.session.with_state(step=max(0, step))._replace(practice=practice)


def _new_race(session: Session, **fields: Any) -> Session:
    """Back to the start, with nothing left over from the last race but the tally."""
    fresh: dict[str, Any] = {"step": 0, "chip": None, "mine": frozenset(), "tried": 1}
    practice = session.practice._replace(answers={}, latest=None)
    return session.with_state(**fresh | fields)._replace(
        running=False, practice=practice, pointed=None, halted=False
    )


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
    return _new_race(scene.session)


@action
def new_data(scene: Scene, value: str) -> Session:
    if scene.session.racing_own:
        return scene.session
    return _new_race(scene.session, seed=scene.state.seed % MAX_SEED + 1)


@action
def data(scene: Scene, value: str) -> Session:
    """Each data set opens at sample 1, which shows its usual story, and at its own size."""
    session = _new_race(scene.session, seed=1, rows=None, features=None, samples=0)
    if value == OWN:
        return session._replace(racing_own=session.own is not None)
    session = session.with_state(data=value)._replace(racing_own=False)
    return session if link.folds_fit(session.state) else session.with_state(folds=State().folds)


@action
def setting(scene: Scene, value: str) -> Session:
    key, text = value.split(":", 1)
    session = scene.session.with_state(threshold=None) if key == "rule" else scene.session
    try:
        state = link.change(session.state, key, text, simulated=not session.racing_own)
    except InputError as error:
        return scene.session._replace(complaint=str(error))
    return _new_race(session._replace(state=state), samples=0)


@action
def default_settings(scene: Scene, value: str) -> Session:
    return _new_race(scene.session, samples=0, **{key: getattr(State(), key) for key in SETTINGS})


@action
def show(scene: Scene, value: str) -> Session:
    """Set an option that leaves the race where it is. Without a value, it goes to its default."""
    key, text = value.split(":", 1)
    wanted = link.OPTIONS[key].read(text) if text else getattr(State(), key)
    session = scene.session.with_state(**{key: wanted})
    return session._replace(running=False) if key in ("tab", "sheet") else session


@action
def predict(scene: Scene, value: str) -> Session:
    session = _new_race(scene.session) if scene.finished and value == "1" else scene.session
    session = session.with_state(predict=value == "1", chip=None)
    return session._replace(practice=Practice(), running=False)


@action
def chip(scene: Scene, value: str) -> Session:
    """One meaning at a time: an answer in Predict mode, and otherwise the chip's details."""
    method, position = value.split(":")
    if scene.state.predict:
        return _answer(scene, method, int(position))
    clicked = Chip(method, int(position))
    if scene.session.embed or clicked == scene.state.chip:
        return scene.session.with_state(chip=None)
    return scene.session.with_state(chip=clicked)


@action
def stops(scene: Scene, value: str) -> Session:
    return _answer(scene, value, None)


def _answer(scene: Scene, method: str, answer: int | None) -> Session:
    look, practice = scene.look(method), scene.session.practice
    if look is None or not scene.asks(method):
        return scene.session
    answers = {**practice.answers, (method, scene.state.step): answer}
    practice = Practice(answers, method, practice.right + (answer == look.move), practice.asked + 1)
    return scene.session._replace(practice=practice, running=False)


@action
def flip(scene: Scene, value: str) -> Session:
    state = scene.state
    return scene.session.with_state(mine=state.mine ^ {int(value)}, tried=state.tried + 1)


@action
def point(scene: Scene, value: str) -> Session:
    if scene.atlas is None or isinstance(scene.atlas, InputError):
        return scene.session
    across, up, aspect = map(float, value.split(","))
    return scene.session._replace(pointed=scene.atlas.nearest(across, up, aspect, scene.state.zoom))


@action
def walk(scene: Scene, value: str) -> Session:
    if scene.atlas is None or isinstance(scene.atlas, InputError):
        return scene.session
    right, down = map(int, value.split(","))
    return scene.session._replace(pointed=scene.atlas.neighbour(scene.session.pointed, right, down))


@action
def halt(scene: Scene, value: str) -> Session:
    return scene.session._replace(halted=value == "1")


@action
def column(scene: Scene, value: str) -> Session:
    """A choice about one column of the user's table: `kind:position:choice`."""
    if scene.draft is None or isinstance(scene.draft, InputError):
        return scene.session
    kind, position, choice = value.split(":")
    upload, name = scene.draft.upload, scene.draft.table.columns[int(position or choice)].name
    if kind == "target":
        upload = upload._replace(target=name)
    elif kind == "use":
        upload = upload._replace(uses={**upload.uses, name: choice})
    else:
        upload = upload._replace(categories=upload.categories ^ {name})
    return scene.session._replace(upload=upload)


@action
def reading(scene: Scene, value: str) -> Session:
    """A choice about the user's file as a whole."""
    upload = scene.session.upload
    key, choice = value.split(":", 1)
    if upload is None or key == "cancel":
        return scene.session._replace(upload=None)
    if key == "shuffle":
        upload = upload._replace(shuffle=choice == "1")
    elif key == "decimal":
        upload = upload._replace(decimal=choice or None)
    else:
        upload = Upload(upload.name, upload.content, sheet=choice or None, shuffle=upload.shuffle)
    return scene.session._replace(upload=upload)


@action
def example(scene: Scene, value: str) -> Session:
    from featrace.data.examples import EXAMPLES, load

    chosen = EXAMPLES[value]
    uses = dict.fromkeys(chosen.exclude, "out")
    credit = f"{chosen.credit} · {_(chosen.licence)}"
    upload = Upload(chosen.file, load(value), credit, target=chosen.target, uses=uses)
    return scene.session._replace(upload=upload)


@action
def race_table(scene: Scene, value: str) -> Session:
    own = None if isinstance(scene.draft, InputError | None) else scene.draft.to_race()
    if own is None:
        return scene.session
    return _new_race(scene.session, tab="race", samples=0)._replace(own=own, racing_own=True)
