"""Turn the document's events into actions. Controls name theirs in `data-action`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pyscript import document, window
from pyscript.ffi import create_proxy, is_none

from featrace.lab.tabs import TABS
from featrace.page import bundles, files
from featrace.page.app import App
from featrace.page.focus import focus, follow_change, show_lesson_step

_ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}


async def start() -> None:
    """Take over from the first frame, and carry out what was pressed in the meantime."""
    app = App()
    while app.address.has_unread_link:  # a lesson link may be followed while a bundle loads
        app.open_link()
        await app.steps.taken()
    handlers = {
        "click": _click,
        "change": _change,
        "keydown": _key,
        "hashchange": _follow_link,
        "beforeunload": _keep_what_is_typed,
    }
    if not app.controller.scene.session.embed:
        app.spawn(bundles.fetch_in_idle_time())
        for kind, handler in files.HANDLERS.items():
            _listen(app, window, kind, handler)
        for kind in ("pointermove", "pointerdown"):
            _listen(app, document.getElementById("app"), kind, _point)
    for kind, handler in handlers.items():
        _listen(app, window, kind, handler)
    for control in window.featrace.takeOver():
        _operate(app, control)
    await app.steps.taken()
    document.body.getBoundingClientRect()  # lay the state out now, so that no chip fades into it
    document.getElementById("app").setAttribute("data-ready", "")


def _listen(app: App, target: Any, kind: str, handler: Callable[[App, Any], None]) -> None:
    target.addEventListener(kind, create_proxy(lambda event: handler(app, event)))


def _operate(app: App, control: Any) -> None:
    action, key = control.getAttribute("data-action"), control.getAttribute("data-key")
    value = f"{control.checked:d}" if control.type == "checkbox" else control.value
    if action in ("copy", "download", "print", "copy-answers"):
        app.spawn(bundles.patiently(partial(_act_outside, app, action, value)))
        return
    before = app.controller.scene
    app.do(action, value if is_none(key) else f"{key}:{value}")
    app.steps.take(lambda: follow_change(action, before, app.controller.scene))


async def _act_outside(app: App, action: str, value: str) -> None:
    from featrace.page.effects import EFFECTS

    await EFFECTS[action](app, value)


def _click(app: App, event: Any) -> None:
    control = event.target.closest("button[data-action]")
    if not is_none(control):
        _operate(app, control)
    elif not is_none(pointer := event.target.closest("[data-points-to]")):
        focus(pointer.getAttribute("data-points-to"))
    elif not is_none(event.target.closest("#open-share")):
        document.getElementById("copied").hidden = True  # it may be of an earlier state


def _change(app: App, event: Any) -> None:
    control = event.target
    if control.hasAttribute("data-action"):
        app.screen.forget(control.id)
        _operate(app, control)


def _keep_what_is_typed(app: App, event: Any) -> None:
    """A student's text is reported only when its box loses the focus."""
    if document.activeElement.id in ("guide-text", "student"):
        _operate(app, document.activeElement)


def _key(app: App, event: Any) -> None:
    name, key = event.target.id, getattr(event, "key", "")
    if name == "model-map" and key in _ARROWS:
        event.preventDefault()
        app.do("walk", "{},{}".format(*_ARROWS[key]))
    elif key == "Escape" and not is_none(event.target.closest("#details")):
        _operate(app, document.getElementById("do-close"))
    elif name.startswith("tab-") and key in ("ArrowLeft", "ArrowRight", "Home", "End"):
        event.preventDefault()
        names = list(TABS)
        here = names.index(name.removeprefix("tab-"))
        tab = names[{"Home": 0, "End": -1}.get(key, (here + _ARROWS.get(key, (0,))[0]) % len(TABS))]
        app.do("show", f"tab:{tab}")
        focus(f"tab-{tab}")


def _point(app: App, event: Any) -> None:
    area = event.target
    if area.id == "model-map":
        width, height = area.clientWidth, area.clientHeight
        app.do("point", f"{event.offsetX / width},{1 - event.offsetY / height},{width / height}")


def _follow_link(app: App, event: Any) -> None:
    app.open_link()
    app.steps.take(partial(_arrive, app))


def _arrive(app: App) -> None:
    state = app.controller.scene.state
    window.scrollTo(0, 0)
    active = document.activeElement
    if state.lesson and state.tab == "race":
        show_lesson_step()
    elif is_none(active.offsetParent) or active.id.startswith("tab-"):  # hidden now, or nowhere
        focus(f"tab-{state.tab}", preventScroll=True)
