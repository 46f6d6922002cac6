"""The course: the methods moving among all the models, by size or by their work."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import htpy as h
import numpy as np
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.analysis.ranking import figure
from featrace.engine.arrays import Floats
from featrace.engine.search import Look
from featrace.lab.race import RaceResults, has_dots
from featrace.lab.scene import Scene
from featrace.messages import InputError, _
from featrace.view.html.chart import SIDE, Axis, Plot
from featrace.view.html.race.scale import scale_of
from featrace.view.html.slots import Attributes, Filler, Slot, Slots, html
from featrace.view.text import numbers
from featrace.view.text.names import initial, method_name, rule_name

if TYPE_CHECKING:
    from featrace.lab.model_map import ModelMap

TOUCHING = 0.025  # of the chart


def skeleton(runners: Sequence[str], fill: Filler) -> Node:
    def runner(method: str) -> Node:
        carrier = fill.open(h.span, f"course-{method}-runner", "carrier")
        return carrier[h.span(class_=f"runner {method}")[initial(method)]]

    lines = [fill.open(h.path, f"course-{method}", f"trail {method}") for method in runners]
    return h.section(".card.course", data_course=True, aria_labelledby="course-title")[
        h.div(".row.apart")[
            fill(h.h3, "course-title"), fill(h.button, "course-axis", "quiet", data_action="show")
        ],
        fill(h.p, "course-hint", "hint"),
        fill.open(h.div, "course-field", "field-of-play", role="img")[
            h.svg[
                fill(h.g, "course-axes"),
                h.svg(viewBox=f"0 0 {SIDE} {SIDE}", preserveAspectRatio="none")[
                    fill.open(h.path, "course-crowd", "models"), lines
                ],
            ],
            map(runner, runners),
        ],
        fill(h.p, "course-across", "hint across", aria_hidden="true"),
    ]


def slots(scene: Scene, race: NamedRace, paths: Mapping[str, Sequence[Look]]) -> Slots:
    """`paths` has the looks of each runner so far."""
    by_work, results, scale = scene.state.chart, scene.results, scale_of(race)
    assert isinstance(results, RaceResults)
    plot, axes = _plot(race, by_work)
    filled, said, places = {}, [], {}
    for method, looks in paths.items():
        xs = [look.models_scored if by_work else len(look.features) for look in looks]
        ys = [figure(race, look) for look in looks]
        across, up = plot.x.share(xs).clip(0, 1), plot.y.share(ys).clip(0, 1)
        filled[f"course-{method}"] = Slot(None, {"d": _trail(across, up, race.steps + 1)})
        places[method] = float(across[-1]), float(up[-1])
        said.append(f"{method_name(method)}: {xs[-1]}, {numbers.value(scale.rule, ys[-1])}.")
    for method, (x, y) in places.items():
        style = f"--x:{x:.3f};--y:{max(y, 0.03):.3f};--aside:{_steps_aside(places, method)}"
        filled[f"course-{method}-runner"] = Slot(None, {"style": style, "data-below": y == 0})
    dotted = has_dots(race) and not by_work and not isinstance(results.crowd, InputError)
    models = numbers.count(2 ** (len(race.dataset.names) - len(race.keep)))
    title = _("The course: all {n} models", n=models) if dotted else _("The course")
    hint = (
        _("Higher is better; left is less work.")
        if by_work
        else _("Higher is better; left is simpler.")
    )
    across_title = _("models scored") if by_work else _("features in the model")
    description = f"{across_title}; {rule_name(scale.rule)}. {' '.join(said)}"
    crowd: Attributes = {"data-stale": True}
    if dotted and results.crowd and not isinstance(results.crowd, InputError):
        crowd = {"d": _dots(race, results.crowd), "data-stale": False}
    return filled | {
        "course-title": Slot(title),
        "course-axis": Slot(
            _("show size") if by_work else _("show work"), {"value": f"chart:{not by_work:d}"}
        ),
        "course-hint": Slot(_("Each dot is a model.") + " " + hint if dotted else hint),
        "course-field": Slot(None, {"aria-label": description}),
        "course-axes": Slot(axes),
        "course-crowd": Slot(None, crowd),
        "course-across": Slot(across_title),
    }


@lru_cache(maxsize=1)
def _plot(race: NamedRace, by_work: bool) -> tuple[Plot, str]:
    """One frame for the whole race, so that only the runners move."""
    scale, features = scale_of(race), len(race.dataset.names)
    margin = 0.09 * (scale.best - scale.worst) or (0.05 if scale.rule.higher_is_better else -1)
    sizes = [(float(n), str(n)) for n in range(0, features + 1, 1 + features // 11)]
    across = Axis("", -0.5, features + 0.5, sizes)
    if by_work:
        across = Axis("", 0, 1.08 * max(look.models_scored for look in race.finals.values()))
    plot = Plot(across, Axis("", scale.worst - margin, scale.best + margin))
    return plot, html(plot.axes())


def _steps_aside(places: dict[str, tuple[float, float]], method: str) -> float:
    """Runners at one place stand shoulder to shoulder around it."""
    x, y = places[method]
    here = [
        other for other, (left, up) in places.items() if max(abs(left - x), abs(up - y)) < TOUCHING
    ]
    return here.index(method) - (len(here) - 1) / 2


def _trail(across: Floats, up: Floats, points: int) -> str:
    """Always as many points, the last one repeated, so that CSS can stretch one into the next."""
    xs, ys = np.rint(SIDE * np.array([across, 1 - up])).astype(int).tolist()
    stops = list(map("{} {}".format, xs, ys))
    return "M" + "L".join(stops + stops[-1:] * (points - len(stops)))


@lru_cache(maxsize=1)
def _dots(race: NamedRace, crowd: ModelMap) -> str:
    return _plot(race, False)[0].spots(crowd.across, crowd.values)
