"""What appears below the race, on request or at the finish."""

from importlib import import_module

from htpy import Node

from featrace.lab.scene import Scene
from featrace.view.slots import Slot, Slots, html
from featrace.view.widgets import button, hint, row
from featrace.words import _


def slots(scene: Scene) -> Slots:
    state = scene.state
    cards = {
        "details": state.chip is not None,
        "ending": scene.finished,
        "picture": state.chart or scene.finished,
    }
    nodes: list[Node] = []
    if scene.contest:
        # The opening screen shows none of these, so the page's start does not import them.
        for name in filter(cards.get, cards):
            module = import_module(f"featrace.view.panels.{name}")
            nodes.append(module.draw(scene, scene.contest))
        if not scene.finished:
            nodes.append(_offer(scene))
    return {"below": Slot(html(nodes))}


def _offer(scene: Scene) -> Node:
    chart = scene.state.chart
    text = _("Hide the chart") if chart else _("Show the race as a chart")
    toggle = button(text, "show", f"chart:{not chart:d}", "quiet", key="chart")
    tip = "" if scene.state.predict else _("Click a chip to see where its number comes from.")
    return row(hint(tip), toggle, classes="apart")
