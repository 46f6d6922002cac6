"""The opening state, drawn at build time by the page's own view code, in each language."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import htpy as h
from markupsafe import Markup

from featrace import messages
from featrace.lab import link
from featrace.lab.controller import Controller
from featrace.lab.state import State
from featrace.site.catalogs import write_catalogs
from featrace.view.html import frame
from featrace.view.html.slots import html
from featrace.view.html.tabs import lesson


def each_language() -> Iterator[str]:
    """Speak each language in turn."""
    with TemporaryDirectory() as folder:
        write_catalogs(Path(folder))
        try:
            for language in messages.LANGUAGES:
                messages.speak(language, Path(folder))
                yield language
        finally:
            messages.speak("en")


def first_frame(kind: str, language: str, built_in: str) -> Markup:
    """The `main` element of the "lab" or the "embed". Its language must be the one spoken."""
    controller = Controller(embed=kind == "embed", built_in=built_in)
    controller.open(link.write(State(lang=language)))
    controller.finish_work()
    drawn = frame.draw(controller.scene)
    drawn.slots.update(lesson.slots(controller.scene))  # readable before Python has loaded
    app = drawn.skeletons["app"]
    return html(h.main("#app", drawn.slots["app"].attributes, data_shape=app.shape)[app.draw()])


def opening_link() -> dict[str, str | None]:
    """The value of each key of a link at which the first frame is true."""
    opening = State()
    return {
        key: None if getattr(opening, key) is None else option.write(getattr(opening, key))
        for key, option in link.OPTIONS.items()
        if key not in ("lang", "tab")  # the loader follows these two itself
    }
