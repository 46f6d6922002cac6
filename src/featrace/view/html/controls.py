"""The buttons and the menu that drive the race, and the line that says what is being raced."""

import htpy as h
from htpy import Node

from featrace.analysis.fold_plans import FOLDS
from featrace.lab import data_sets
from featrace.lab.scene import Scene
from featrace.messages import _, ngettext
from featrace.view.html.slots import Filler, Slot, Slots, either, flag, html
from featrace.view.text.numbers import plain
from featrace.view.text.rules import demand


def skeleton(fill: Filler) -> Node:
    def button(action: str, classes: str = "") -> Node:
        return fill(h.button, action, classes, type="button", data_action=action)

    return [
        h.div(".controls")[
            h.div(".steps")[button("next", "primary"), map(button, ("play", "back", "reset"))],
            h.div(".choice")[
                fill(h.select, "data", data_action="data", aria_label=_("Data set")),
                button("new-data"),
            ],
        ],
        h.div(".caption")[fill(h.p, "caption"), fill(h.p, "tally", "tally")],
    ]


def slots(scene: Scene) -> Slots:
    session, state = scene.session, scene.state
    at_start = {"aria-disabled": flag(state.step == 0)}
    titles, chosen = data_sets.menu(session), data_sets.chosen(session)
    progress = session.progress
    tally = _("{right} of {asked} right", right=progress.right, asked=progress.called)
    return {
        "next": Slot(_("Next Step"), {"aria-disabled": flag(scene.finished)}),
        "play": Slot(_("Pause") if session.running else _("Start Race")),
        "back": Slot(_("Back"), at_start),
        "reset": Slot(_("Reset")),
        "data": Slot(options(titles), {"value": chosen}),
        "new-data": Slot(_("New Data"), {"aria-disabled": flag(session.racing_own)}),
        "caption": Slot(caption(scene)),
        "tally": Slot(tally, {"hidden": not state.predict}),
    }


def options(titles: dict[str, str], chosen: str | None = None) -> str:
    return html([h.option(value=key, selected=key == chosen)[text] for key, text in titles.items()])


def caption(scene: Scene) -> str:
    if scene.race is None:
        return ""
    dataset = scene.race.dataset
    size = [
        ngettext("{n} feature", "{n} features", len(dataset.names)),
        ngettext("{n} row", "{n} rows", len(dataset.y)),
    ]
    if scene.session.racing_own:
        origin = _("shuffled") if scene.race.plan.shuffled else _("in file order")
    else:
        origin = _("sample {seed}", seed=scene.state.seed)
    target, rule = _("Target: {name}", name=dataset.target), demand(scene.race.judge)
    if scene.state.noise != 1 and not scene.session.racing_own:
        size.append(_("noise × {times}", times=plain(scene.state.noise)))
    if len(scene.race.folds.tests) != FOLDS:
        size.append(_("{n} folds", n=len(scene.race.folds.tests)))
    one_sample = scene.state.tab != "many" or scene.state.sheet
    whole = " · ".join([target, *size, *([origin] if one_sample else []), rule])
    if not scene.session.embed:
        return whole
    short = _("a place costs {threshold}", threshold=plain(scene.race.judge.threshold))
    return either(whole, " · ".join([target, origin, short]))
