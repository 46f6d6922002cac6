"""Where the keyboard's focus goes when something opens or closes."""

from pyscript import document
from pyscript.ffi import is_none

from featrace.lab import predict_game
from featrace.lab.scene import Scene
from featrace.lessons import LESSON_IDS


def focus(name: str, **options: bool) -> None:
    element = document.getElementById(name)
    if not is_none(element):
        element.focus(**options)


def show_lesson_step() -> None:
    """A step may bring other data, so their question comes into view too."""
    document.getElementById("question").scrollIntoView()
    focus("guide-prompt", preventScroll=True)


def follow_change(action: str, before: Scene, after: Scene) -> None:
    """Take the focus to whatever has just opened, or back from what has closed."""
    was, now = before.state, after.state
    if action == "chip" and now.chip != was.chip:
        chip = was.chip
        opened = "details" if now.chip or not chip else f"{chip.method}-{chip.feature}"
        focus(opened, preventScroll=True)
    elif action == "first-rows":
        focus("details" if after.session.shows_rows else "see-data", preventScroll=True)
    elif action == "stops":  # its button has gone
        waiting = predict_game.waiting(after)
        focus(f"{waiting[0]}-0" if waiting else "next", preventScroll=True)
    elif action == "lesson-step" and now.lesson:
        show_lesson_step()
    elif action == "lesson-step":  # the tour leads on to the first lesson
        tour, first, *_later = LESSON_IDS
        focus(f"open-{first}" if was.lesson and was.lesson.lesson == tour else "summary")
    elif action == "answer" and after.session.progress is not before.session.progress:
        focus("guide-onward", preventScroll=True)
    elif action == "leave-lesson":
        focus("next", preventScroll=True)
    elif now.sheet != was.sheet and None in (now.sheet, was.sheet):
        focus("do-print-" if now.sheet else "open-share")
    elif action == "race-table":
        focus("next")
