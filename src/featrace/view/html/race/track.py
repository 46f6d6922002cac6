"""One method's track: its status, runner and score, its chips, and the path that it has taken."""

from collections.abc import Sequence

import htpy as h
from htpy import Node
from markupsafe import Markup, escape

from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import cannot_start
from featrace.analysis.ranking import figure
from featrace.engine.search import FORWARD, Look
from featrace.lab import predict_game
from featrace.lab.scene import Scene
from featrace.lab.student_progress import STOP
from featrace.messages import _
from featrace.view.html.race import chips, fit_plot
from featrace.view.html.race.scale import scale_of
from featrace.view.html.slots import Attributes, Filler, Slot, Slots, either
from featrace.view.text import moves, numbers
from featrace.view.text.names import (
    how_it_works,
    initial,
    labels,
    method_name,
    move_name,
    quoted,
    rule_name,
)


def skeleton(method: str, features: int, fill: Filler, *, embed: bool, columns: bool) -> Node:
    stops = fill.open(h.button, f"{method}-stops", "stops", data_action="stops", value=method)
    # A long column's next move may be out of sight, so its status leads there.
    status = fill(h.button if columns else h.span, f"{method}-status", "status")
    plot = None if embed else fit_plot.skeleton(method, fill)
    return frame(method, fill)[
        head(method, fill, status, stops[_("It stops")], plot if columns else None),
        chips.skeleton(method, features, fill),
        None if columns else [fill(h.p, f"{method}-path", "path"), plot],
    ]


def paths(methods: Sequence[str], fill: Filler) -> Node:
    """Where tracks are columns, their paths stand below them, each on the whole width."""
    return h.dl(".paths")[
        (
            [h.dt(class_=f"method {one}")[method_name(one)], fill(h.dd, f"{one}-path", "path")]
            for one in methods
        )
    ]


def frame(method: str, fill: Filler) -> h.Element:
    group = {"role": "group", "data_method": method, "aria_label": method_name(method)}
    return fill.open(h.div, f"{method}-track", "card track", **group)


def head(method: str, fill: Filler, *middle: Node) -> Node:
    lane = fill.open(h.span, f"{method}-lane", "lane", aria_hidden="true")
    return h.div(".track-head")[
        h.b(".method")[method_name(method)],
        middle,
        lane[h.span(".carrier")[h.span(".runner")[h.span[initial(method)]]]],
        fill(h.b, f"{method}-score", "score"),
    ]


def slots(
    scene: Scene, race: NamedRace, method: str, *, asking: bool, hiding: bool, won: bool
) -> Slots:
    look = scene.look(method)
    called = predict_game.call_of(scene, method)
    stops: Attributes = {"hidden": not asking}
    if look is None:
        status, path = Slot(str(cannot_start(race))), Slot("")
    else:
        right = called is not None and predict_game.is_right(
            scene, method, scene.state.step, called
        )
        chip = 0 if hiding or look.move is None else look.move
        marks: Attributes = {
            "data-call": called is not None and ("right" if right else "wrong"),
            "data-points-to": f"{method}-{chip}",
        }
        text = _("what next?") * asking if hiding else _status(race, method, look, called, right)
        status, path = Slot(text, marks), Slot(_path(race, method, scene.state.step))
    return {
        f"{method}-track": Slot(None, {"data-won": won, "data-asking": asking}),
        f"{method}-status": status,
        f"{method}-stops": Slot(None, stops),
        f"{method}-path": path,
        **standing(race, method, look),
        **chips.slots(scene, race, method, asking=asking, hiding=hiding),
    }


def standing(race: NamedRace, method: str, look: Look | None) -> Slots:
    """The runner's place, and the score beside it."""
    scale = scale_of(race)
    score = numbers.value(scale.rule, figure(race, look)) if look else ""
    if look and not race.rule.held_out:
        score = Markup("<small>{}</small> {}").format(rule_name(scale.rule), score)
    place = scale.along_the_lane(figure(race, look)) if look else 0
    return {
        f"{method}-lane": Slot(None, {"style": f"--at:{place:.3f}"}),
        f"{method}-score": Slot(score),
    }


def _status(race: NamedRace, method: str, look: Look, called: int | None, right: bool) -> str:
    move = move_name(race, look.features, look.move)
    if called is not None:
        shown = numbers.chip_numbers(race.judge, look)
        move += "" if look.move is None else f" ({shown[look.move]})"
        if right:
            return _("✓ Right: {move}", move=move)
        yours = _("a stop") if called == STOP else quoted(labels(race)[called])
        return either(
            _("✗ You called {yours}. The move is: {move}", yours=yours, move=move),
            _("✗ The move is: {move}", move=move),
        )
    if look.move is not None:
        return _("next: {move}", move=move)
    reasons = moves.stop_reason(race, method, look)
    return either(*(_("stopped: {reason}", reason=reason) for reason in reasons))


def _path(race: NamedRace, method: str, step: int) -> Markup:
    start, *made = moves.path(race, method, step)
    stages = [f"<span>{escape(start[0])} {start[1]}</span>"]
    stages += [f"<span>→ <b>{escape(move)}</b> {value}</span>" for move, value in made]
    if not step:
        stages.append(f"· {escape(how_it_works(method))}")
    if not step and method == FORWARD.name and race.rule.held_out and not race.keep:
        empty = _("With none, it can only guess an average, so it scores just under 0.")
        stages.append(f'<i class="wide">{escape(empty)}</i>')
    return Markup(" ".join(stages))
