"""The tracks, the table and the result panel: their skeleton, and what a scene puts in it."""

from collections.abc import Iterable

import htpy as h
from htpy import Node
from markupsafe import Markup, escape

from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import cannot_start
from featrace.engine.rules import CV
from featrace.engine.search import METHODS, Look
from featrace.lab import predict
from featrace.lab.scene import Scene
from featrace.messages import _
from featrace.view.html.race import commentary
from featrace.view.html.slots import Attributes, Filler, Slot, Slots, either, flag
from featrace.view.text import moves, numbers, verdict
from featrace.view.text.names import how_it_works, method_name, move_name, rule_name

LONG_NAME = 7  # letters; longer names get wider chips
CELLS = ("name", "features", "cv", "work", "truth")


def shape(scene: Scene) -> tuple[tuple[str, ...], int, bool]:
    """The methods, the number of features, and whether there is a truth to find."""
    if scene.race is None:
        return (), 0, False
    dataset = scene.race.dataset
    return tuple(scene.race.tracks), len(dataset.names), dataset.truth is not None


def has_long_names(race: NamedRace) -> bool:
    return max(map(len, race.dataset.names)) > LONG_NAME


def skeleton(scene: Scene, fill: Filler) -> Node:
    methods, features, has_truth = shape(scene)
    return [
        tracks(methods, features, fill),
        _table(methods, has_truth, fill) if methods else None,
        fill(h.p, "result", "card result"),
    ]


def tracks(methods: Iterable[str], features: int, fill: Filler) -> Node:
    return [_track(method, features, fill) for method in methods]


def _track(method: str, features: int, fill: Filler) -> Node:
    def chip(feature: int) -> Node:
        slot = f"{method}-{feature}"
        acts = {"type": "button", "data_action": "chip", "value": f"{method}:{feature}"}
        element = fill.open(h.button, slot, "chip", **acts) if fill.live else None
        return (element or fill.open(h.span, slot, "chip", role="img"))[
            fill(h.span, f"{slot}-name", "name"), " ", fill(h.span, f"{slot}-number", "number")
        ]

    stops = fill.open(h.button, f"{method}-stops", "stops", data_action="stops", value=method)
    return h.div(".card.track", role="group", data_method=method, aria_label=method_name(method))[
        h.div(".track-head")[
            h.b(".method")[method_name(method)],
            fill(h.span, f"{method}-status", "status"),
            stops[_("It stops")] if fill.live else None,
            fill(h.b, f"{method}-score", "score"),
        ],
        fill.open(h.div, f"{method}-chips", "chips")[map(chip, range(features))],
        fill(h.p, f"{method}-path", "path"),
    ]


def _table(methods: Iterable[str], has_truth: bool, fill: Filler) -> Node:
    titles = [
        _("Method"),
        either(_("Features"), _("Size")),
        _("CV R²"),
        either(_("Models scored"), _("Models")),
        either(_("Found the truth?"), _("Truth?")),
    ]
    cells = CELLS if has_truth else CELLS[:-1]
    return h.div(".card.standings")[
        h.table[
            h.thead[h.tr[(h.th(scope="col")[title] for title in titles[: len(cells)])]],
            h.tbody[
                (
                    h.tr(data_row=method)[
                        fill(h.th, f"{method}-name", f"method {method}", scope="row"),
                        (fill(h.td, f"{method}-{cell}", cell) for cell in cells[1:]),
                    ]
                    for method in methods
                )
            ],
        ]
    ]


def slots(scene: Scene) -> Slots:
    race = scene.race
    winner = race.verdict.winner if race and scene.finished else ""
    filled = {"result": Slot(commentary.panel(scene), {"data-winner": winner or False})}
    if race:
        for method in race.tracks:
            filled |= _track_slots(scene, race, method)
            filled |= _chip_slots(scene, race, method)
            filled |= _row_slots(scene, race, method, winner)
    return filled


def _track_slots(scene: Scene, race: NamedRace, method: str) -> Slots:
    look, step = scene.look(method), scene.state.step
    asked = (method in predict.waiting(scene)) or predict.call_of(scene, method) is not None
    stops: Attributes = {
        "hidden": not asked,
        "aria-disabled": flag(method not in predict.waiting(scene)),
    }
    return {
        f"{method}-status": Slot(_status(scene, race, method, look)),
        f"{method}-stops": Slot(None, stops),
        f"{method}-score": Slot(_score(race, look) if look else ""),
        f"{method}-chips": Slot(None, {"data-long": has_long_names(race)}),
        f"{method}-path": Slot(_path(race, method, step) if look else ""),
    }


def _status(scene: Scene, race: NamedRace, method: str, look: Look | None) -> str:
    if look is None:
        return str(cannot_start(race))
    if method in predict.waiting(scene):
        return _("what next?")
    move = move_name(race, look.features, look.move)
    if (called := predict.call_of(scene, method)) is not None:
        right = predict.is_right(scene, method, scene.state.step, called)
        return _("right: {move}", move=move) if right else _("no: {move}", move=move)
    if look.move is not None:
        return _("next: {move}", move=move)
    reasons = moves.stop_reason(race, method, look)
    return either(*(_("stopped: {reason}", reason=reason) for reason in reasons))


def _score(race: NamedRace, look: Look) -> str:
    if race.rule.held_out:
        return numbers.fixed(look.cv_r2)
    if not race.rule.ranks_models:
        return f"{rule_name(CV)} {numbers.fixed(look.cv_r2)}"
    return f"{rule_name(race.rule)} {numbers.value(race.rule, look.judgement.values[-1])}"


def _path(race: NamedRace, method: str, step: int) -> Markup:
    start, *made = moves.path(race, method, step)
    stages = [f"<span>{escape(start[0])} {start[1]}</span>"]
    stages += [f"<span>→ <b>{escape(move)}</b> {figure}</span>" for move, figure in made]
    if not step:
        stages.append(f"· {escape(how_it_works(method))}")
    return Markup(" ".join(stages))


def _chip_slots(scene: Scene, race: NamedRace, method: str) -> Slots:
    look, state, names = scene.look(method), scene.state, race.dataset.names
    texts = numbers.chip_numbers(race.judge, look) if look else ["–"] * len(names)
    legal = look.legal if look else []
    move = look.move if look and method not in predict.waiting(scene) else None
    truth = (scene.finished and race.truth) or frozenset()
    answer = predict.call_of(scene, method)
    words = _("in"), _("out"), _("not allowed"), _("next move"), _("true feature"), _("forced in")
    filled = {}
    for feature, (name, text) in enumerate(zip(names, texts, strict=True)):
        inside = feature in look.features if look else METHODS[method].starts_full
        barred, kept = feature not in legal, feature in race.keep
        holds = inside, not inside, barred, feature == move, feature in truth, kept
        cues = ", ".join([word for word, true in zip(words, holds, strict=True) if true])
        number = f"({text})" if barred and text != "–" else text
        opens = not (state.predict or scene.session.embed)
        filled[f"{method}-{feature}"] = Slot(
            None,
            {
                "data-feature": name,
                "data-in": inside,
                "data-next": feature == move,
                "data-true": feature in truth,
                "data-barred": barred,
                "data-answer": feature == answer,
                "aria-label": f"{name} {number}, {cues}",
                "aria-expanded": opens and flag(state.chip == (method, feature)),
                "disabled": scene.session.embed and not state.predict,
            },
        )
        filled[f"{method}-{feature}-name"] = Slot(name)
        filled[f"{method}-{feature}-number"] = Slot(number)
    return filled


def _row_slots(scene: Scene, race: NamedRace, method: str, winner: str) -> Slots:
    look = scene.look(method)
    cells = [method_name(method) + (" ★" if method == winner else ""), "–", "–", "0", "–"]
    if look:
        hidden = either(_("hidden until the finish"), _("hidden"))
        names = escape(", ".join(race.named(look.features)))
        cells[1:] = [
            Markup(f'{len(look.features)}<span class="wide">{names and " · "}{names}</span>'),
            numbers.fixed(look.cv_r2),
            str(look.models_scored),
            verdict.truth_check(race, look.features) if winner else hidden,
        ]
    shown = CELLS if race.truth is not None else CELLS[:-1]
    return {f"{method}-{cell}": Slot(text) for cell, text in zip(shown, cells, strict=False)}
