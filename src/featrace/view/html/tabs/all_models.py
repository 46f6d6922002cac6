"""All models: every subset as a dot, the methods' paths across them, and the student's own."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import htpy as h
import numpy as np
from htpy import Node

from featrace.analysis.best_subsets import value_of
from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import MISSING_SIZES
from featrace.engine.lasso.penalty import Lasso
from featrace.lab.all_models import AllModels
from featrace.lab.model_map import ModelMap
from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.lab.state import State
from featrace.messages import InputError, _
from featrace.view.html.chart import Axis, Plot, legend
from featrace.view.html.slots import Slot, Slots, flag, html
from featrace.view.html.tabs import lasso
from featrace.view.html.widgets import (
    button,
    card,
    complaint,
    grid,
    hint,
    method_label,
    row,
    working,
)
from featrace.view.text import numbers
from featrace.view.text.names import feature_list, method_name, rule_name

Stop = tuple[frozenset[int], float]  # a model and its value


class Entry(NamedTuple):
    """A line of the standings."""

    title: Node
    features: frozenset[int]
    value: float | None
    work: int


def slots(scene: Scene) -> Slots:
    race, atlas = scene.race, scene.results.atlas
    if race is None:
        return {"models": Slot(html(complaint(scene.failure) if scene.failure else None))}
    if isinstance(atlas, ModelMap):
        charted = Slot(_charted(scene.state, race, atlas, scene.results.lasso))
        return {"models": charted, **_pointer(scene, race, atlas)}
    if atlas:
        status = complaint(atlas)
    elif scene.session.halted:
        status = row(button(_("Search all models"), "halt", "0", key="halt"))
    else:
        status = working(_("Scoring every model"), button(_("Cancel"), "halt", "1", key="halt"))
    return {"models": Slot(html(card(_("All models"), status), lasso.draw(scene, race)))}


@lru_cache(maxsize=1)  # pointing at a model changes only the marker and its readout
def _charted(
    state: State, race: NamedRace, atlas: ModelMap, path: Lasso | InputError | None
) -> str:
    scene = Scene(Session(state), race, results=AllModels(path))
    mine = state.mine | atlas.keep
    own = Entry(h.b[_("You")], mine, value_of(atlas.judge, mine), state.tried)
    paths = _paths(scene, race, atlas)
    zoom = _("Show all") if state.zoom else _("Zoom to the best")
    title = _("All {n} models", n=f"{atlas.found.count:,}")
    return html(
        h.section(".card.prose")[
            row(
                h.h2[title],
                button(zoom, "show", f"zoom:{not state.zoom:d}", "quiet", key="zoom"),
                classes="apart",
            ),
            _chart(atlas, state.zoom, paths, own),
            h.p("#readout.readout", aria_live="polite"),
            hint(_caption(race, atlas)),
            _own_track(race, atlas, own),
            _standings(scene, race, atlas, paths, own),
            _best_of_each_size(race, atlas, state.lang),
        ],
        lasso.draw(scene, race),
    )


def _paths(scene: Scene, race: NamedRace, atlas: ModelMap) -> dict[str, list[Stop]]:
    return {
        method: [(look.features, atlas.value(look)) for look in looks[: scene.state.step + 1]]
        for method, looks in race.tracks.items()
        if looks
    }


def _plot(atlas: ModelMap, zoom: bool) -> Plot:
    (left, right), (bottom, top) = atlas.bounds(zoom)
    stride = 1 + len(atlas.free) // 13
    sizes = [(float(n), str(n)) for n in range(len(atlas.keep), int(right) + 1, stride)]
    better = _("{rule} (better is up)", rule=rule_name(atlas.judge.rule))
    return Plot(Axis(_("Features in the model"), left, right, sizes), Axis(better, bottom, top))


def _chart(atlas: ModelMap, zoom: bool, paths: dict[str, list[Stop]], own: Entry) -> Node:
    plot = _plot(atlas, zoom)

    def points(stops: Sequence[Stop]) -> tuple[list[float], list[float]]:
        return [atlas.place(model) for model, _value in stops], [value for _model, value in stops]

    best = points([(best.features, best.value) for best in atlas.found.best])
    marks = [_crowd(plot, atlas), plot.dots(*best, "best")]
    for method, stops in paths.items():
        marks += [
            plot.line(*points(stops), method),
            plot.dots(*points(stops[-1:]), f"{method} now"),
        ]
    you: Node = None
    if own.value is not None:
        marks.append(plot.dots(*points([(own.features, own.value)]), "you"))
        if 0 <= plot.y.share([own.value])[0] <= 1:
            you = plot.label(atlas.place(own.features), own.value, _("You"), "below")
    description = _(
        "Score against size. The best of all has {n} features and scores {value}. "
        "Use the arrow keys to visit the models.",
        n=atlas.top.size,
        value=_figure(atlas, atlas.top.value),
    )
    touch = h.div("#atlas.touch", tabindex=0, role="application", aria_label=description)
    keys = [("dots best", _("best of its size")), ("dots you", _("You"))]
    return [
        plot.figure(description, plot.layer(marks, h.path("#marker.dots.marker")), you, area=touch),
        legend([*((f"line {method}", method_name(method)) for method in paths), *keys]),
    ]


def _crowd(plot: Plot, atlas: ModelMap) -> Node:
    """Every model if they are few; otherwise the range and the middle half of each size."""
    found = atlas.found
    if found.values is not None:
        return plot.dots(atlas.across, atlas.values, "crowd")
    return [
        [
            plot.line([best.size] * 2, spread[[0, 4]], "range"),
            plot.line([best.size] * 2, spread[[1, 3]], "half"),
        ]
        for best, spread in zip(
            found.best, () if found.spread is None else found.spread, strict=False
        )
    ]


def _caption(race: NamedRace, atlas: ModelMap) -> str:
    if atlas.found.values is not None:
        text = _(
            "Each dot is one model, nudged sideways to be seen. "
            "Each step moves the methods among them."
        )
    elif atlas.found.spread is not None:
        text = _("A thin line spans all the models of a size, and a thick one their middle half.")
    else:
        text = _("Only the best of each size is drawn: the rest were ruled out without a fit.")
    borrowed = _("A model has no p-value of its own, so they are ranked by CV R².")
    return text if atlas.judge is race.judge else f"{text} {borrowed}"


def _own_track(race: NamedRace, atlas: ModelMap, own: Entry) -> Node:
    chips = [
        h.button(
            f"#mine-{feature}.chip",
            data_action="flip",
            value=feature,
            data_feature=name,
            data_in=feature in own.features,
            aria_pressed=flag(feature in own.features),
            disabled=feature in atlas.keep,
        )[h.span(".name")[name]]
        for feature, name in enumerate(race.dataset.names)
    ]
    return h.div(".track.mine", role="group", aria_label=_("Your track"))[
        h.div(".track-head")[
            h.b(".method")[_("You")],
            h.span(".status")[_("flip chips to beat the methods")],
            h.b(".score")[_figure(atlas, own.value)],
        ],
        h.div(".chips", data_long=max(map(len, race.dataset.names)) > 7)[chips],
    ]


def _standings(
    scene: Scene, race: NamedRace, atlas: ModelMap, paths: dict[str, list[Stop]], own: Entry
) -> Node:
    count = atlas.found.count
    entries = [
        Entry(method_label(method), *paths[method][-1], look.models_scored)
        for method in paths
        if (look := scene.look(method))
    ]
    entries += [own, Entry(_("Best subset"), atlas.top.features, atlas.top.value, count)]
    rows = []
    for title, features, value, work in entries:
        rank = None if value is None else atlas.rank(features, value)
        share = _("{n} of {all}", n=f"{work:,}", all=f"{count:,}")
        rows.append([title, str(len(features)), _figure(atlas, value), f"{rank or '–'}", share])
    titles = [_("Method"), _("Size"), rule_name(atlas.judge.rule), _("Rank"), _("Models scored")]
    return grid(_("Standings"), titles, rows)


@lru_cache(maxsize=1)
def _best_of_each_size(race: NamedRace, atlas: ModelMap, language: str) -> str:
    rows = [
        [str(best.size), _figure(atlas, best.value), feature_list(race, best.features)]
        for best in atlas.found.best
    ]
    title = _("The best model of each size")
    titles = [_("Size"), rule_name(atlas.judge.rule), _("Features")]
    note = str(MISSING_SIZES) if atlas.found.best[-1].size < len(race.dataset.names) else None
    return html(
        hint(note) if note else None,
        h.details("#best-models")[h.summary[title], grid(title, titles, rows, "wordy")],
    )


def _pointer(scene: Scene, race: NamedRace, atlas: ModelMap) -> Slots:
    point = scene.session.pointed
    if point is None:
        invitation = _("Point at a dot, or use the arrow keys on the chart, to see its features.")
        return {"marker": Slot(None, {"d": False}), "readout": Slot(invitation)}
    features, value = atlas.model(point), float(atlas.values[point])
    names = ", ".join(race.named(features)) or _("no features")
    rank = atlas.rank(features, value)
    place = _("rank {rank}", rank=rank) if rank else _("best of its size")
    marker = _plot(atlas, scene.state.zoom).spots(atlas.across[[point]], np.array([value]))
    readout = f"{rule_name(atlas.judge.rule)} {_figure(atlas, value)}, {place}: {names}"
    return {"marker": Slot(None, {"d": marker}), "readout": Slot(readout)}


def _figure(atlas: ModelMap, value: float | None) -> str:
    """One more digit than on the tracks, since the best models are close."""
    digits = 4 if atlas.judge.rule.higher_is_better else 2
    return "–" if value is None else numbers.fixed(value, digits)
