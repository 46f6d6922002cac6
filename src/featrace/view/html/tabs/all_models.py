"""All models: where the methods and the student stand among every subset, and the lasso."""

from functools import lru_cache
from typing import NamedTuple

import htpy as h
from htpy import Node

from featrace.analysis.best_subsets import ranking_judge
from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import MISSING_SIZES
from featrace.analysis.sizes import SizePaths
from featrace.engine.search import Look
from featrace.lab.all_models import AllModels
from featrace.lab.model_map import ModelMap
from featrace.lab.scene import Scene
from featrace.lab.state import State
from featrace.messages import _
from featrace.view.html import model_chart
from featrace.view.html.results import sizes
from featrace.view.html.slots import Slot, Slots, flag, html
from featrace.view.html.tabs import lasso
from featrace.view.html.waiting import if_slow, in_place_of
from featrace.view.html.widgets import button, card, disclosure, grid, hint, method_label, row
from featrace.view.text.names import labels, rule_name
from featrace.view.text.numbers import count


class Entry(NamedTuple):
    """A line of the standings."""

    title: Node
    features: frozenset[int]
    value: float | None
    work: str


def slots(scene: Scene) -> Slots:
    race, state = scene.race, scene.state
    if race is None:
        waiting = in_place_of(scene.failure, _("Racing"), "search")
        return {"models": Slot(html(card(_("All models"), waiting)))}
    results: AllModels = scene.results
    pointer: Slots = {}
    if isinstance(results.model_map, ModelMap):
        own = results.model_map.value(results.own) if isinstance(results.own, Look) else None
        top: Node = _all_models(state, race, results.model_map, own)
        pointer = model_chart.pointer_slots(
            race, results.model_map, state.zoom, scene.session.pointed
        )
    else:
        status = in_place_of(results.model_map, _("Searching"), "search")
        top = card(_("All models"), status, if_slow(race, "subsets"))
    return {"models": Slot(html(top, _by_size(scene, race), lasso.draw(scene, race))), **pointer}


@lru_cache(maxsize=1)  # pointing at a model changes only the marker and its readout
def _all_models(state: State, race: NamedRace, model_map: ModelMap, value: float | None) -> str:
    mine = state.mine | race.keep
    own = Entry(h.b(".method.you")[_("You")], mine, value, count(state.tried))
    seen = {method: looks[: state.step + 1] for method, looks in race.tracks.items() if looks}
    paths = {
        method: [(look.features, model_map.value(look)) for look in looks]
        for method, looks in seen.items()
    }
    entries = [
        Entry(method_label(method), *paths[method][-1], count(looks[-1].models_scored))
        for method, looks in seen.items()
    ]
    found, top = model_map.found, model_map.top
    work = _("not all") if found.spread is None else count(found.count)
    entries += [own, Entry(_("Best subset"), top.features, top.value, work)]
    zoom = _("Show all") if state.zoom else _("Zoom to the best")
    cut_short = found.best[-1].size < len(race.dataset.names)
    chart = h.section(".card.prose")[
        row(
            h.h2[_("All {n} models", n=count(found.count))],
            button(zoom, "show", f"zoom:{not state.zoom:d}", "quiet", key="zoom"),
            classes="apart",
        ),
        hint(model_chart.caption(race, model_map), str(MISSING_SIZES) if cut_short else ""),
        model_chart.draw(
            model_map, state.zoom, paths, None if own.value is None else (mine, own.value)
        ),
    ]
    standings = card(_("Standings"), _standings(model_map, entries), _own_model(race, mine))
    return html(h.div(".side-by-side.wide-first")[chart, standings])


def _standings(model_map: ModelMap, entries: list[Entry]) -> Node:
    rows = []
    for title, features, value, work in entries:
        rank = None if value is None else model_map.rank(features, value)
        figures = [model_chart.score(model_map, value), count(rank) if rank else "–", work]
        rows.append([title, str(len(features)), *figures])
    rule = rule_name(model_map.judge.rule)
    return grid(_("Standings"), [_("Method"), _("Size"), rule, _("Rank"), _("Models scored")], rows)


def _own_model(race: NamedRace, mine: frozenset[int]) -> Node:
    toggles = [
        h.button(
            f"#toggle-{feature}",
            type="button",
            data_action="flip",
            value=feature,
            data_feature=name,
            aria_pressed=flag(feature in mine),
            disabled=feature in race.keep,
        )[shown]
        for feature, (name, shown) in enumerate(zip(race.dataset.names, labels(race), strict=True))
    ]
    return [
        hint(_("Flip features in and out of your own model, and watch its dot move.")),
        h.div(".toggles", role="group", aria_label=_("Your model"))[toggles],
    ]


def _by_size(scene: Scene, race: NamedRace) -> Node:
    opened, found = scene.state.sizes, scene.results.sizes
    text = _("Hide the charts") if opened else _("Show the charts")
    toggle = button(text, "show", f"sizes:{not opened:d}", key="sizes", aria_expanded=flag(opened))
    body: Node = hint(
        _("Training and held-out error, and the textbook's yardsticks, size by size.")
    )
    if opened and isinstance(found, SizePaths):
        body = _size_charts(race, found, scene.state.lang)
    elif opened:
        body = in_place_of(found, _("Following each size"), "sizing")
    title = h.h2[_("How many features are enough?")]
    return h.section(".card.prose")[row(title, toggle, classes="apart"), body]


@lru_cache(maxsize=1)  # the race's steps do not change them
def _size_charts(race: NamedRace, found: SizePaths, language: str) -> str:
    if not found.paths:
        return html(hint(_("This rule is undefined at some sizes. Try another.")))
    names, rule = labels(race), ranking_judge(race.judge).rule
    tables = [sizes.models_by_size(names, found), sizes.detours(names, found, rule)]
    return html(
        sizes.chosen_sizes(found, rule),
        sizes.size_charts(found, rule),
        disclosure("models-by-size", sizes.size_title(found), tables),
    )
