"""The whole page for a scene: the first frame at build time, and every later one in the page."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

import htpy as h
from htpy import Node
from markupsafe import Markup

from featrace.lab import data_sets, link
from featrace.lab.job_runner import Cancelled
from featrace.lab.scene import Scene
from featrace.lab.tabs import TABS, Tab
from featrace.messages import _
from featrace.view.html import controls, settings_menu, share_menu
from featrace.view.html.race import board, commentary
from featrace.view.html.slots import Attributes, Filler, Skeleton, Slot, Slots, either, flag, html
from featrace.view.html.waiting import in_place_of
from featrace.view.html.widgets import complaint, hint
from featrace.web_files import LAB_FILE

_REGIONS = {"race": "below", "data": "upload"}  # the slot of any other tab has the tab's name


class Frame(NamedTuple):
    skeletons: dict[str, Skeleton]  # by the id of the element that holds each; the outer first
    slots: Slots
    pictures: Callable[[], Slots]  # more slots, which may follow a frame later


def draw(scene: Scene) -> Frame:
    session, state, race = scene.session, scene.state, scene.race
    on_the_board = state.tab == "race" and not state.sheet
    slots = controls.slots(scene) | _common_slots(scene)
    if not session.embed:
        slots |= settings_menu.slots(scene) | share_menu.slots(scene) | _tab_slots(scene)
    elif race:
        slots |= board.slots(scene, race)

    def pictures() -> Slots:
        return board.pictures(scene, race) if race and on_the_board and not session.embed else {}

    def filled(part: Callable[[Scene, Filler], Node]) -> Callable[[], str]:
        return lambda: html(part(scene, Filler(slots | pictures())))

    skeletons = {"app": Skeleton(state.lang, filled(_embed if session.embed else _lab))}
    if on_the_board:
        skeletons["board"] = Skeleton(_board_shape(scene), filled(_board))
    return Frame(skeletons, slots, pictures)


def _board_shape(scene: Scene) -> str:
    return str(tuple(board.shape(scene, scene.race)) if scene.race else _no_race(scene))


def _no_race(scene: Scene) -> str:
    return f"{scene.failure} {data_sets.slow_warning(scene)}"


def _board_holder(scene: Scene, fill: Filler) -> Node:
    if scene.state.tab != "race" or scene.state.sheet:
        return h.div("#board.board")
    return h.div("#board.board", data_shape=_board_shape(scene))[_board(scene, fill)]


def _board(scene: Scene, fill: Filler) -> Node:
    if scene.race:
        return board.skeleton(board.shape(scene, scene.race), fill)
    if scene.failure and not isinstance(scene.failure, Cancelled):
        return h.div("#result.card.no-race")[h.b[_("No race.")], complaint(scene.failure)]
    waiting = in_place_of(scene.failure, _("Fitting the models…"), "race")
    return h.div("#result.card.no-race")[waiting, hint(str(data_sets.slow_warning(scene) or ""))]


def _embed(scene: Scene, fill: Filler) -> Node:
    return [
        h.div(".top")[
            fill(h.h1, "question", data_question=True),
            fill(h.p, "link-note", "note", role="status"),
            fill(h.a, "full-lab", target="_blank", rel="noopener"),
        ],
        controls.in_the_embed(fill),
        _board_holder(scene, fill),
        fill(h.p, "announce", "unseen", aria_live="polite"),
    ]


def _lab(scene: Scene, fill: Filler) -> Node:
    def tab(name: str) -> Node:
        acts = {"role": "tab", "data_action": "show", "value": f"tab:{name}"}
        return fill.open(h.button, f"tab-{name}", aria_controls=f"panel-{name}", **acts)[
            _(TABS[name].title)
        ]

    fixed = {"race": _board_holder(scene, fill), "data": fill(h.div, "file-holder")}

    def panel(name: str) -> Node:
        content = region(_REGIONS.get(name, name))
        attributes = {"role": "tabpanel", "aria_labelledby": f"tab-{name}"}
        return h.div(f"#panel-{name}.panel", **attributes)[fixed.get(name), content]

    def region(name: str) -> Node:
        slot = fill.slots.get(name, Slot(html(hint(_("Python is starting…")))))
        return h.div(f"#{name}.stack", tabindex=-1)[slot.content]

    return [
        h.div(".top")[
            h.h1[_("Feature Selection Race")],
            h.div(".tabs", role="tablist", aria_label=_("Sections"))[map(tab, TABS)],
            h.div(".tools")[
                h.button("#open-settings", popovertarget="settings")[_("Settings")],
                settings_menu.draw(fill),
                h.button("#open-share", popovertarget="share")[_("Share")],
                share_menu.draw(fill),
            ],
        ],
        fill(h.p, "link-note", "note", role="status"),
        controls.in_the_lab(fill),
        map(panel, TABS),
        region("sheet"),
        h.style[Markup("".join(_styles_of(name, tab) for name, tab in TABS.items()))],
        fill(h.p, "announce", "unseen", aria_live="polite"),
    ]


def _common_slots(scene: Scene) -> Slots:
    session, state = scene.session, scene.state
    keys = ", ".join(session.refused[:3]) + ("…" if session.refused[3:] else "")
    note = _("Bad value in the link ({keys}), so the default is used.", keys=keys)
    page: Attributes = {
        "data-tab": "sheet" if state.sheet else state.tab,
        "data-predict": state.predict,
        "data-lesson": state.lesson is not None,
        "data-at-start": state.step == 0,
    }
    slots = {
        "app": Slot(None, page),
        # A setting may be refused as its menu closes, so the reason stands here too.
        "link-note": Slot(note if keys else str(session.complaint)),
        "announce": Slot(commentary.announcement(scene)),
    }
    if session.embed:
        there = f"{LAB_FILE}#{link.write(state)}"
        text = either(_("Open the full lab ↗"), _("Lab ↗"))
        slots["full-lab"] = Slot(text, {"href": there})
    return slots


def _tab_slots(scene: Scene) -> Slots:
    state, slots = scene.state, {}
    for name in TABS:
        chosen = name == state.tab
        attributes = {"aria-selected": flag(chosen), "tabindex": "0" if chosen else "-1"}
        slots[f"tab-{name}"] = Slot(None, attributes)
    # Only the tab on show is drawn, and its code is imported when it is first wanted.
    module = "worksheet" if state.sheet else f"tabs.{TABS[state.tab].module}"
    drawn: Slots = import_module(f"featrace.view.html.{module}").slots(scene)
    return slots | drawn


def _styles_of(name: str, tab: Tab) -> str:
    """By the page's `data-tab` alone, since the loader sets that before Python has started."""
    hidden = {"": ".lead, .controls", "data": ".controls, #new-data", "race": ".games"}
    shown = f"[data-tab={name}] #panel-{name} {{ display: block; }}"
    if name == "race":
        return shown
    return f"{shown} [data-tab={name}] :is({hidden[tab.controls]}) {{ display: none; }}"
