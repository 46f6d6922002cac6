"""The whole page for a scene: the first frame at build time, and every later one in the page."""

from importlib import import_module
from typing import NamedTuple

import htpy as h
from htpy import Node

from featrace.lab import link
from featrace.lab.scene import Scene
from featrace.lab.tabs import TABS
from featrace.messages import _
from featrace.view.html import controls, settings_menu, share_menu
from featrace.view.html.race import board, commentary
from featrace.view.html.slots import Attributes, Filler, Skeleton, Slot, Slots, flag, html
from featrace.view.html.widgets import hint, working


class Frame(NamedTuple):
    skeletons: dict[str, Skeleton]  # by the id of the element that holds each; the outer first
    slots: Slots


def draw(scene: Scene) -> Frame:
    session, state = scene.session, scene.state
    slots = controls.slots(scene) | _common_slots(scene)
    if state.tab == "race" and not state.sheet:
        slots |= board.slots(scene)
    if not session.embed:
        slots |= settings_menu.slots(scene) | share_menu.slots(scene) | _lab_slots(scene)
    fill = Filler(slots)
    page = _embed if session.embed else _lab
    skeletons = {"app": Skeleton(state.lang, lambda: html(page(scene, fill)))}
    if "result" in slots:
        skeletons["board"] = Skeleton(_board_shape(scene), lambda: html(_board(scene, fill)))
    return Frame(skeletons, slots)


def _board_shape(scene: Scene) -> str:
    return f"{board.shape(scene)} {scene.failure is None}"


def _board_holder(scene: Scene, fill: Filler) -> Node:
    if "result" not in fill.slots:
        return h.div("#board.board")
    return h.div("#board.board", data_shape=_board_shape(scene))[_board(scene, fill)]


def _board(scene: Scene, fill: Filler) -> Node:
    waiting = scene.race is None and scene.failure is None
    return [board.skeleton(scene, fill), working(_("Racing")) if waiting else None]


def _embed(scene: Scene, fill: Filler) -> Node:
    return [
        h.div(".top")[
            h.h1[_("Feature Selection Race")],
            fill(h.p, "link-note", "note", role="status"),
            fill(h.a, "full-lab", target="_blank", rel="noopener"),
        ],
        controls.skeleton(fill),
        _board_holder(scene, fill),
        fill(h.p, "announce", "unseen", aria_live="polite"),
    ]


def _lab(scene: Scene, fill: Filler) -> Node:
    def tab(name: str) -> Node:
        acts = {"role": "tab", "data_action": "show", "value": f"tab:{name}"}
        return fill.open(h.button, f"tab-{name}", aria_controls=f"panel-{name}", **acts)[
            _(TABS[name].title)
        ]

    def panel(name: str, *content: Node) -> Node:
        return h.div(f"#panel-{name}.panel", role="tabpanel", aria_labelledby=f"tab-{name}")[
            content
        ]

    def region(name: str) -> Node:
        slot = fill.slots.get(name, Slot(html(hint(_("Python is starting…")))))
        return h.div(f"#{name}.stack")[slot.content]

    switch = fill.open(h.input, "predict", type="checkbox", role="switch", data_action="predict")
    return [
        h.div(".top")[
            h.h1[_("Feature Selection Race")],
            h.div(".tools")[
                h.label(".switch")[switch, _("Predict")],
                h.button("#open-settings", popovertarget="settings")[_("Settings")],
                settings_menu.draw(fill),
                h.button("#open-share", popovertarget="share")[_("Share")],
                share_menu.draw(fill),
            ],
        ],
        h.div(".tabs", role="tablist", aria_label=_("Sections"))[map(tab, TABS)],
        fill(h.p, "link-note", "note", role="status"),
        controls.skeleton(fill),
        panel("race", _board_holder(scene, fill), region("below")),
        panel("many", region("many")),
        panel("models", region("models")),
        panel("data", region("upload")),
        panel("lesson", region("lesson")),
        region("sheet"),
        fill(h.p, "announce", "unseen", aria_live="polite"),
    ]


def _common_slots(scene: Scene) -> Slots:
    session, state = scene.session, scene.state
    keys = ", ".join(session.refused[:3]) + ("…" if session.refused[3:] else "")
    note = _("Bad value in the link ({keys}), so the default is used.", keys=keys)
    page: Attributes = {
        "data-tab": "sheet" if state.sheet else state.tab,
        "data-predict": state.predict,
        "data-at-start": state.step == 0,
    }
    slots = {
        "app": Slot(None, page),
        "link-note": Slot(note if keys else ""),
        "announce": Slot(commentary.announcement(scene)),
    }
    if session.embed:
        there = f"index.html#{link.write(state)}"
        slots["full-lab"] = Slot(_("Open the full lab ↗"), {"href": there})
    return slots


def _lab_slots(scene: Scene) -> Slots:
    state = scene.state
    slots = {"predict": Slot(None, {"checked": state.predict})}
    for name in TABS:
        chosen = name == state.tab
        attributes = {"aria-selected": flag(chosen), "tabindex": "0" if chosen else "-1"}
        slots[f"tab-{name}"] = Slot(None, attributes)
    # Only the panel on show is drawn, and its code is imported when it is first wanted.
    panel = "worksheet" if state.sheet else f"tabs.{TABS[state.tab].module}"
    drawn: Slots = import_module(f"featrace.view.html.{panel}").slots(scene)
    return slots | drawn
