"""The panel that says what is happening or who has won, and what a screen reader is told."""

import htpy as h
from htpy import Node

from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import P_VALUE_WARNING
from featrace.engine.search import Look
from featrace.lab import data_sets, link, predict_game
from featrace.lab.own_model import YOU, race_with
from featrace.lab.scene import Scene
from featrace.lab.state import LessonPlace, State
from featrace.lab.student_progress import STOP
from featrace.messages import _
from featrace.view.html.slots import Attributes, Filler, Slot, Slots, either, html
from featrace.view.html.waiting import in_place_of
from featrace.view.html.widgets import hint
from featrace.view.text import moves, verdict
from featrace.view.text.names import method_name, move_name
from featrace.view.text.numbers import fixed
from featrace.view.text.rules import chip_meaning


def skeleton(fill: Filler) -> Node:
    return fill.open(h.div, "result", "card result")[
        fill(h.p, "result-text"), fill(h.div, "result-aside", "aside")
    ]


def slots(scene: Scene, race: NamedRace, own: Look | None) -> Slots:
    lead, *sentences = _sentences(scene, race, own)
    state, finished = scene.state, scene.finished
    gold: Node = None
    if finished and race.truth and scene.results.withheld == "nothing":
        gold = [
            " ",
            h.span(".gold-key")[either(_("Gold marks the true features."), _("Gold: true."))],
        ]
    marks: Attributes = {
        "data-winner": finished and race.verdict.winner,
        "data-guide": state.predict and not (state.lesson or finished),
    }
    return {
        "result": Slot(None, marks),
        "result-text": Slot(html(h.b[lead], " ", " ".join(filter(None, sentences)), gold)),
        "result-aside": Slot("" if scene.session.embed else html(_aside(scene, race))),
    }


def announcement(scene: Scene) -> str:
    """The moves just made, and the panel if it has news."""
    race, step = scene.race, scene.state.step
    if race is None:
        return str(scene.failure or _("Fitting the models…"))
    if scene.session.last_call:
        return " ".join(on_the_calls(scene, race))
    said = [_("Step {n}.", n=step) if step else _("At the start.")]
    for method, looks in race.tracks.items():
        if 0 < step < len(looks):
            before = looks[step - 1]
            made = move_name(race, before.features, before.move)
            figure = moves.path(race, method, step)[-1][1]
            said.append(f"{method_name(method)}: {made}, {figure}.")
        if step == len(looks) - 1 and method not in predict_game.waiting(scene):
            said.append(_("{method} has stopped.", method=method_name(method)))
    told = scene.finished and scene.state.tab == "race" and not scene.state.sheet
    return " ".join(said + (_sentences(scene, race, None) if told else []))


def on_the_calls(scene: Scene, race: NamedRace, *, onward: bool = True) -> list[str]:
    """What Predict asks for now, or why the latest call was right or wrong."""
    method, waiting = scene.session.last_call, predict_game.waiting(scene)
    then = _("Now press Next Step.") * (onward and not (waiting or scene.session.running))
    look = scene.look(method) if method else None
    called = predict_game.call_of(scene, method) if method else None
    if method and look and called is not None:
        reason = moves.why(race, method, look)
        if predict_game.is_right(scene, method, scene.state.step, called):
            return [_("Right."), reason, then]
        flaw = "" if called == STOP else moves.why_not(race, method, look, called)
        return [_("Not quite."), flaw, reason, then]
    if waiting:
        lead = (
            _("The race is waiting for your calls.") if scene.session.running else _("Your call.")
        )
        ask = _("On each track, click the chip that moves next, or “It stops”.")
        skipped = scene.state.step and not predict_game.race_progress(scene).calls
        more = _("The moves that you had seen are made.") if skipped else _brackets()
        return [lead, ask, chip_meaning(race.judge), more]
    return [_("You have seen these moves."), then]


def _sentences(scene: Scene, race: NamedRace, own: Look | None) -> list[str]:
    warning = "" if race.rule.ranks_models else str(P_VALUE_WARNING)
    if scene.results.withheld != "nothing":
        over = _("The race has finished.") if scene.finished else _("Read the tracks.")
        return [over, _("The commentary waits for your answer.")]
    if scene.finished and own:
        return [*verdict.against_the_methods(race_with(race, own), YOU), warning]
    if scene.finished:
        return [verdict.headline(race), verdict.decision(race), verdict.disagreement(race), warning]
    if scene.state.predict and not scene.state.lesson:
        return on_the_calls(scene, race)
    return [*_watching(scene, race), warning]


def _watching(scene: Scene, race: NamedRace) -> list[str]:
    step = scene.state.step
    lead = _("Step {n}.", n=step) if step else _("Each chip is a feature.")
    looks = [(method, scene.look(method)) for method in race.tracks if not scene.state.predict]
    surprises = [moves.passed_over(race, method, look) for method, look in looks if look]
    if any(surprises):
        return [lead, *surprises]
    if step:
        return [lead, *moves.just_made(race, step), _tip(scene, race)]
    if scene.state.lesson:
        return [lead, chip_meaning(race.judge)]
    inside = _("A coloured one is in that method's model, and the outlined one moves next.")
    scale = _("A score of 1 means perfect predictions, and 0 useless ones.")
    return [lead, inside, chip_meaning(race.judge), scale * race.rule.held_out]


def _tip(scene: Scene, race: NamedRace) -> str:
    """One at each step, so that no screen explains everything at once."""
    tips = [_("A chip's bar crosses its thin line when the feature earns its place."), _brackets()]
    if not scene.session.embed:
        plots = _("The small plots gather on the diagonal as the guesses improve.")
        if race.dataset.classes:
            plots = _("In the small plots, yes and no draw apart as the guesses improve.")
        tips += [plots, _("Click a chip to see where its number comes from.")]
    step = scene.state.step
    return tips[step - 1] if step <= len(tips) and not scene.state.lesson else ""


def _brackets() -> str:
    return _("Brackets mark a move that the method may not make.")


def _aside(scene: Scene, race: NamedRace) -> Node:
    if scene.finished and scene.results.withheld == "nothing":
        return _honest_score(scene, race)
    tour = tour_link(scene)
    return h.a(".button.wide", href=tour)[_("New here? Take the one-minute tour")] if tour else None


def tour_link(scene: Scene) -> str | None:
    """It is on offer at the start of a race, until the student has answered anything."""
    state = scene.state
    if state.step or state.lesson or state.predict or scene.session.progress.answers:
        return None
    return "#" + link.write(State(lang=state.lang, lesson=LessonPlace("tour", 0)))


def _honest_score(scene: Scene, race: NamedRace) -> Node:
    honest = scene.results.honest
    if honest is None and race.truth is not None:  # it takes only a moment
        return None
    if not isinstance(honest, Honest):
        waiting = in_place_of(honest, _("Scoring"), "honest")
        return [waiting, hint(str(data_sets.slow_warning(scene) or ""))]
    if honest.winner is None:
        return None
    more = None if scene.state.lesson else h.button(".quiet", data_points_to="below")[_("More ↓")]
    return h.p(".honest")[
        h.b[fixed(honest.winner)],
        h.span[_("Honest score, on rows that the race never saw."), " ", more],
    ]
