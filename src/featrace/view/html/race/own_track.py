"""The student's own track. Its chips have no numbers: a flip is how they find one out."""

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.engine.search import Look
from featrace.lab.own_model import YOU
from featrace.lab.scene import Scene
from featrace.messages import InputError, _
from featrace.view.html.race import track
from featrace.view.html.slots import Filler, Slot, Slots, flag
from featrace.view.text.names import labels


def skeleton(features: int, fill: Filler) -> Node:
    def chip(feature: int) -> Node:
        slot = f"{YOU}-{feature}"
        button = fill.open(h.button, slot, "chip", data_action="flip", value=str(feature))
        return button[fill(h.span, f"{slot}-name", "name")]

    return track.frame(YOU, fill)[
        track.head(YOU, fill, fill(h.span, f"{YOU}-status", "status")),
        h.div(".chips")[map(chip, range(features))],
    ]


def slots(scene: Scene, race: NamedRace, own: Look | InputError | None, *, won: bool) -> Slots:
    status = (
        str(own)
        if isinstance(own, InputError)
        else _("beat them: click chips to build a model; each click counts as work")
    )
    filled = {f"{YOU}-track": Slot(None, {"data-won": won}), f"{YOU}-status": Slot(status)}
    truth = (scene.finished and race.truth) or frozenset()
    for feature, name in enumerate(labels(race)):
        inside = feature in scene.state.mine | race.keep
        filled[f"{YOU}-{feature}-name"] = Slot(name)
        filled[f"{YOU}-{feature}"] = Slot(
            None,
            {
                "data-feature": race.dataset.names[feature],
                "data-in": inside,
                "data-true": feature in truth,
                "data-forced": feature in race.keep,
                "aria-pressed": flag(inside),
                "aria-label": name,
                "disabled": feature in race.keep,
            },
        )
    if own is None:  # the runner waits where it is for the new score
        return filled
    return filled | track.standing(race, YOU, None if isinstance(own, InputError) else own)
