"""What appears below the race, on request or at the finish."""

from functools import lru_cache
from importlib import import_module

from htpy import Node

from featrace.lab.scene import Scene
from featrace.messages import _
from featrace.view.html.slots import Slot, Slots, html
from featrace.view.html.widgets import button, hint, row, working


def slots(scene: Scene) -> Slots:
    state = scene.state
    cards = {
        "chip_details": state.chip is not None,
        # These wait for the honest score, so that the last move is painted without delay.
        "results": scene.results.honest is not None,
        "work_chart": state.chart or scene.results.honest is not None,
    }
    nodes: list[Node] = []
    if scene.race:
        # The opening screen shows none of these, so the page's start does not import them.
        for name in filter(cards.get, cards):
            module = import_module(f"featrace.view.html.race.{name}")
            nodes.append(module.draw(scene, scene.race))
        if not scene.finished:
            nodes.append(_offer(state.chart, state.predict, state.lang))
        elif scene.results.honest is None and scene.session.racing_own:
            nodes.append(working(_("Scoring")))
    return {"below": Slot(html(nodes))}


@lru_cache
def _offer(chart: bool, predict: bool, language: str) -> str:
    text = _("Hide the chart") if chart else _("Show the race as a chart")
    toggle = button(text, "show", f"chart:{not chart:d}", "quiet", key="chart")
    tip = "" if predict else _("Click a chip to see where its number comes from.")
    return html(row(hint(tip), toggle, classes="apart"))
