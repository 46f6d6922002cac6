"""The race's one screen: where its parts stand, and what a scene puts in each."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.engine.search import Look
from featrace.lab import predict_game
from featrace.lab.own_model import YOU, race_with
from featrace.lab.scene import Scene
from featrace.view.html.race import commentary, course, fit_plot, own_track, standings, track
from featrace.view.html.slots import Attributes, Filler, Slot, Slots, html
from featrace.view.text.names import labels

# With more features, or longer names, features become rows and methods columns.
MOST_IN_A_ROW, LONGEST_IN_A_ROW = 10, 10
LETTERS_IN_A_LINE = 16


class Shape(NamedTuple):
    """All that the skeleton depends on."""

    methods: tuple[str, ...]
    features: int
    has_truth: bool
    columns: bool
    name_lines: int  # on a phone, where features are rows
    embed: bool
    you: bool
    guided: bool

    @property
    def runners(self) -> Sequence[str]:
        return (*self.methods, YOU) if self.you else self.methods


def shape(scene: Scene, race: NamedRace) -> Shape:
    names, state = race.dataset.names, scene.state
    longest = max(map(len, names))
    columns = len(names) > MOST_IN_A_ROW or longest > LONGEST_IN_A_ROW
    return Shape(
        tuple(race.tracks),
        len(names),
        race.truth is not None,
        columns,
        min(-(-longest // LETTERS_IN_A_LINE), 4),
        scene.session.embed,
        state.you,
        state.lesson is not None,
    )


def skeleton(shape: Shape, fill: Filler) -> Node:
    tracks = [
        track.skeleton(method, shape.features, fill, embed=shape.embed, columns=shape.columns)
        for method in shape.methods
    ]
    if shape.you:
        tracks.append(own_track.skeleton(shape.features, fill))
    table = standings.skeleton(shape.runners, fill, has_truth=shape.has_truth, embed=shape.embed)
    result = commentary.skeleton(fill)
    if shape.embed:
        return [h.div(".tracks.rows")[tracks], table, result]
    guide: Node = None
    if shape.guided:
        from featrace.view.html.race.guide import skeleton as guide_skeleton

        guide = guide_skeleton(fill)
    if shape.columns:
        names = fill(h.div, "feature-names", "feature-names", aria_hidden="true")
        field = h.div(
            ".tracks.columns.card", style=f"--rows:{shape.features};--lines:{shape.name_lines}"
        )[h.div(".lanes")[names, tracks], track.paths(shape.methods, fill)]
    else:
        field = h.div(".tracks.rows", style=f"--across:{shape.features}")[tracks]
    aside = shape.guided or shape.columns
    return [
        h.div(".race-column")[field, guide, None if aside else result],
        h.div(".side-column")[
            h.div(".overview")[
                course.skeleton(shape.runners, fill), table, fill(h.div, "closer-look")
            ],
            result if aside else None,
        ],
    ]


def slots(scene: Scene, race: NamedRace) -> Slots:
    waiting, own = predict_game.waiting(scene), _own_look(scene)
    judged = race_with(race, own) if own and scene.finished else race
    winner = judged.verdict.winner if scene.finished else ""
    filled = commentary.slots(scene, race, own)
    looks = {method: scene.look(method) for method in race.tracks}
    for method in race.tracks:
        filled |= track.slots(
            scene,
            race,
            method,
            asking=method in waiting,
            hiding=method in waiting or scene.results.withheld == "moves",
            won=method == winner and scene.results.withheld == "nothing",
        )
    if scene.state.you:
        filled |= own_track.slots(scene, race, scene.results.own, won=winner == YOU)
        looks |= {YOU: own} if scene.results.own else {}
    filled |= standings.slots(race, looks, winner, embed=scene.session.embed)
    if scene.session.embed:
        return filled
    if shape(scene, race).columns:
        filled["feature-names"] = Slot(_feature_names(tuple(labels(race))))
    if scene.state.lesson:
        from featrace.view.html.race import guide

        filled |= guide.slots(scene, race)
    return filled | {"closer-look": Slot(_closer_look(scene, race))}


def pictures(scene: Scene, race: NamedRace) -> Slots:
    """The slots that may follow the others by a frame."""
    paths: dict[str, Sequence[Look]] = {}
    filled: Slots = {}
    found = scene.results.predictions
    predictions = found if isinstance(found, Mapping) else {}
    for method, looks in race.tracks.items():
        look = scene.look(method)
        filled |= fit_plot.slots(race, method, predictions.get(look.features) if look else None)
        if look is None:  # it cannot start, so nothing of an earlier race may stay
            gone: Attributes = {"d": False, "style": False}
            parts = f"{method}-fit-dots", f"course-{method}", f"course-{method}-runner"
            filled |= dict.fromkeys(parts, Slot(None, gone))
        paths |= {method: looks[: scene.state.step + 1]} if looks else {}
    if own := _own_look(scene):
        paths[YOU] = [own]
    return filled | course.slots(scene, race, paths)


def _own_look(scene: Scene) -> Look | None:
    own = scene.results.own
    return own if isinstance(own, Look) else None


@lru_cache(maxsize=1)
def _feature_names(names: tuple[str, ...]) -> str:
    return html(
        h.div(".track-head"),
        [h.div(title=name)[h.span[name]] for name in names],
    )


def _closer_look(scene: Scene, race: NamedRace) -> str:
    """The opening screen shows neither of these, so the page's start does not import them."""
    if scene.state.chip:
        from featrace.view.html.race import chip_details

        return html(chip_details.draw(scene, race))
    if scene.session.shows_rows:
        from featrace.view.html.race import first_rows

        return html(first_rows.draw(scene, race))
    return ""
