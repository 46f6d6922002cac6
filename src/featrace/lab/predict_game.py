"""Predict, as a fair game: a move scores once, and only if it was never shown."""

from zlib import crc32

from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.lab.student_progress import STOP, RaceProgress

RACES_REMEMBERED = 200


def race_progress(scene: Scene) -> RaceProgress:
    return scene.session.progress.races.get(_checksum(scene), RaceProgress())


def call_of(scene: Scene, method: str) -> int | None:
    """What the student called for this method at this step, while they are predicting."""
    if not scene.state.predict:
        return None
    return race_progress(scene).calls.get(f"{method}.{scene.state.step}")


def waiting(scene: Scene) -> list[str]:
    """The methods whose next move the student has yet to call."""
    step = scene.state.step
    if not scene.state.predict or scene.race is None:
        return []
    shown, calls = race_progress(scene)
    running = [method for method, looks in scene.race.tracks.items() if shown <= step < len(looks)]
    return [method for method in running if f"{method}.{step}" not in calls]


def is_right(scene: Scene, method: str, step: int, called: int) -> bool:
    assert scene.race is not None
    return scene.race.tracks[method][step].move == (None if called == STOP else called)


def call(scene: Scene, method: str, called: int) -> Session:
    if method not in waiting(scene):
        return scene.session
    seen, step = race_progress(scene), scene.state.step
    session = _with_race(scene, seen._replace(calls={**seen.calls, f"{method}.{step}": called}))
    session = session._replace(last_call=method)
    if place := scene.state.lesson:  # a lesson's step counts its own calls
        from featrace.lab.lesson import with_calls_noted

        return with_calls_noted(scene._replace(session=session), place)
    before = session.progress
    right = before.right + is_right(scene, method, step, called)
    return session._replace(progress=before._replace(right=right, called=before.called + 1))


def noting_what_is_shown(scene: Scene) -> Session:
    """The paths give away the moves so far, an outline the next one, and a key all of them."""
    state, seen = scene.state, race_progress(scene)
    outlined = state.tab == "race" and not (state.predict or state.sheet)
    shown = scene.last_step + 1 if state.sheet == "key" else state.step + outlined
    return _with_race(scene, seen._replace(shown=shown)) if shown > seen.shown else scene.session


def _with_race(scene: Scene, race: RaceProgress) -> Session:
    progress, key = scene.session.progress, _checksum(scene)
    others = [item for item in progress.races.items() if item[0] != key][-RACES_REMEMBERED:]
    return scene.session._replace(progress=progress._replace(races=dict([*others, (key, race)])))


def _checksum(scene: Scene) -> str:
    """Tells races apart, and keeps nothing of a user's table."""
    if scene.race is None:
        return ""
    race = scene.race
    starts = [round(looks[0].cv_r2, 8) for looks in race.tracks.values() if looks]
    return str(crc32(repr((starts, race.rule.name, race.judge.threshold, race.keep)).encode()))
