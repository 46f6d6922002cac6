"""The question, the menu that chooses it, and the buttons that drive the race."""

from functools import lru_cache

import htpy as h
from htpy import Node

from featrace.analysis.fold_plans import FOLDS
from featrace.lab import data_sets, predict_game
from featrace.lab.scene import Scene
from featrace.messages import _, ngettext
from featrace.view.html.race.commentary import tour_link
from featrace.view.html.slots import Filler, Slot, Slots, either, flag, html
from featrace.view.text.names import as_sentence
from featrace.view.text.numbers import count, plain
from featrace.view.text.rules import demand


def choice(fill: Filler) -> Node:
    return h.div(".choice")[
        fill(h.select, "data", data_action="data", aria_label=_("Data set")),
        fill(h.button, "new-data", type="button", data_action="new-data"),
    ]


def steps(fill: Filler) -> Node:
    actions = ("play", "next", "back", "reset")
    return h.div(".steps")[(fill(h.button, a, type="button", data_action=a) for a in actions)]


def in_the_lab(fill: Filler) -> Node:
    def switch(slot: str, title: str, **acts: str) -> Node:
        return h.label(".switch")[
            fill.open(h.input, slot, type="checkbox", role="switch", **acts), title
        ]

    see = fill.open(h.button, "see-data", "quiet", data_action="first-rows")[_("See the data")]
    return [
        h.div(".lead")[
            fill(h.h2, "question", data_question=True),
            h.p(".caption")[fill(h.span, "caption"), " ", see],
            choice(fill),
        ],
        h.div(".controls")[
            steps(fill),
            h.div(".games")[
                switch("predict", _("Predict"), data_action="predict"),
                fill(h.span, "tally", "tally"),
                switch("join", _("Join in"), data_action="show", data_key="you"),
                fill(h.a, "tour"),
            ],
            fill(h.p, "demand", "demand"),
        ],
    ]


def in_the_embed(fill: Filler) -> Node:
    return [
        h.div(".controls")[steps(fill), choice(fill)],
        h.div(".caption")[fill(h.p, "caption"), fill(h.p, "tally", "tally")],
    ]


def slots(scene: Scene) -> Slots:
    session, state = scene.session, scene.state
    about, progress = data_sets.describe(scene), session.progress
    tally = _("{right} of {asked} right", right=progress.right, asked=progress.called)
    fresh = state.step == 0 and not state.predict  # Start Race leads until the first move
    held = scene.finished or bool(predict_game.waiting(scene))
    leader = "play" if fresh or session.running else "" if held else "next"
    filled = {
        "question": Slot(about.question),
        "play": Slot(
            _("Pause") if session.running else _("Start Race"),
            {"class": leader == "play" and "primary"},
        ),
        "next": Slot(
            _("Next Step"), {"aria-disabled": flag(held), "class": leader == "next" and "primary"}
        ),
        "back": Slot(_("Back"), {"aria-disabled": flag(state.step == 0)}),
        "reset": Slot(_("Reset")),
        "data": Slot(options(data_sets.menu(session)), {"value": data_sets.chosen(session)}),
        "new-data": Slot(about.redraw or _("New Data"), {"aria-disabled": flag(not about.redraw)}),
        "caption": Slot(_caption(scene, about)),
        "tally": Slot(
            tally, {"hidden": not (state.predict and progress.called) or bool(state.lesson)}
        ),
    }
    if session.embed:
        return filled
    tour = tour_link(scene)
    return filled | {
        "see-data": Slot(None, {"aria-expanded": flag(session.shows_rows)}),
        "tour": Slot(_("New here? Tour"), {"href": tour or False, "hidden": not tour}),
        "predict": Slot(None, {"checked": state.predict}),
        "join": Slot(None, {"checked": state.you}),
        "demand": Slot(as_sentence(demand(scene.race.judge)) if scene.race else ""),
    }


def options(titles: dict[str, str], chosen: str | None = None) -> str:
    return _options(tuple(titles.items()), chosen)


@lru_cache(maxsize=8)
def _options(titles: tuple[tuple[str, str], ...], chosen: str | None) -> str:
    return html([h.option(value=key, selected=key == chosen)[text] for key, text in titles])


def _caption(scene: Scene, about: data_sets.Description) -> str:
    race, state = scene.race, scene.state
    if race is None:
        return ""
    features = ngettext("{n} feature", "{n} features", len(race.dataset.names))
    details = [about.draw] if about.draw and (state.tab != "many") else []
    if state.noise != 1 and race.truth is not None:
        details.append(_("noise × {times}", times=plain(state.noise)))
    if len(race.folds.tests) != FOLDS:
        details.append(_("{n} folds", n=len(race.folds.tests)))
    rows = f"{count(len(race.dataset.y))} {about.rows}"
    rows += f" ({', '.join(details)})" if details else ""
    if scene.session.embed:
        rule = as_sentence(demand(race.judge))
        short = _("A feature must add {t}.", t=plain(race.judge.threshold))
        return either(f"{rows}, {features}. {rule}", f"{as_sentence(about.draw)} {short}")
    return either(f"{rows}, {features}. {about.remark}", f"{rows}, {features}.")
