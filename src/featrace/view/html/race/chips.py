"""A track's chips: each has a feature's name, its number, and a bar for what it is worth."""

from math import log

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.engine.rules import Judge
from featrace.engine.search import METHODS, Look
from featrace.lab import predict_game
from featrace.lab.scene import Scene
from featrace.messages import _
from featrace.view.html.slots import Filler, Slot, Slots, flag
from featrace.view.text.names import labels
from featrace.view.text.numbers import chip_numbers

LINE = 0.3  # where the threshold stands along a bar, as in board.css
FULL_BAR = 150  # thresholds


def skeleton(method: str, features: int, fill: Filler) -> Node:
    def chip(feature: int) -> Node:
        slot, acts = f"{method}-{feature}", {"data_action": "chip", "value": f"{method}:{feature}"}
        return fill.open(h.button, slot, "chip", type="button", **acts)[
            fill(h.span, f"{slot}-name", "name"), " ", fill(h.span, f"{slot}-number", "number")
        ]

    return h.div(".chips")[map(chip, range(features))]


def slots(scene: Scene, race: NamedRace, method: str, *, asking: bool, hiding: bool) -> Slots:
    look, state, embed = scene.look(method), scene.state, scene.session.embed
    texts = chip_numbers(race.judge, look) if look else ["–"] * len(race.dataset.names)
    bars = _bars(race.judge, look) if look else [0.0] * len(texts)
    legal = look.legal if look else []
    move = look.move if look and not hiding else None
    truth = (scene.finished and race.truth) or frozenset()
    called = predict_game.call_of(scene, method)
    cues = _("in"), _("out"), _("not allowed"), _("next move"), _("true feature"), _("forced in")
    filled = {}
    for feature, (name, text) in enumerate(zip(labels(race), texts, strict=True)):
        inside = feature in look.features if look else METHODS[method].starts_full
        barred, kept = feature not in legal, feature in race.keep
        holds = inside, not inside, barred, feature == move, feature in truth, kept
        spoken = ", ".join([cue for cue, true in zip(cues, holds, strict=True) if true])
        number = f"({text})" if barred and text != "–" else text
        filled[f"{method}-{feature}"] = Slot(
            None,
            {
                "data-feature": race.dataset.names[feature],
                "data-in": inside,
                "data-next": feature == move,
                "data-true": feature in truth,
                "data-barred": barred,
                "data-forced": kept,
                "data-called": feature == called,
                "style": f"--worth:{bars[feature]:.2f}",
                "aria-label": f"{name} {number}, {spoken}",
                "aria-expanded": not (asking or embed) and flag(state.chip == (method, feature)),
                "disabled": embed and not state.predict,
            },
        )
        filled[f"{method}-{feature}-name"] = Slot(name)
        filled[f"{method}-{feature}-number"] = Slot(number)
    return filled


def _bars(judge: Judge, look: Look) -> list[float]:
    """What each feature adds, or its removal would cost. Past the line, it earns its place."""
    usual = 0.005 if judge.rule.higher_is_better and judge.rule.ranks_models else 3.0
    unit = (judge.rule.charges_for_a_place and judge.threshold) or usual
    bars = []
    for feature, margin in enumerate(look.judgement.margins.tolist()):
        beyond = (-margin if feature in look.features else margin) / unit
        # The two scales leave a gap at the line, so that no bar seems to end on it.
        if beyond > 0:
            bars.append(min(1.0, LINE + 0.06 + (0.94 - LINE) * log(1 + beyond, FULL_BAR)))
        else:
            bars.append(max(0.0, (LINE - 0.04) * (1 + beyond)))
    return bars
