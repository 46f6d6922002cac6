"""The panel under the table, and what a screen reader is told."""

from htpy import b, span
from markupsafe import Markup

from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import P_VALUE_WARNING
from featrace.data.simulated.recipes import RECIPES
from featrace.data.simulated.samples import Sample
from featrace.lab import predict
from featrace.lab.scene import Scene
from featrace.messages import _
from featrace.view.html.slots import html
from featrace.view.text import moves, verdict
from featrace.view.text.names import method_name, move_name
from featrace.view.text.rules import chip_meaning


def panel(scene: Scene) -> Markup:
    lead, *sentences = _sentences(scene)
    gold = scene.finished and scene.race and scene.race.truth
    legend = span(".wide")[" ", _("Gold bars mark the true features.")] if gold else None
    return html(b[lead], " ", " ".join(filter(None, sentences)), legend)


def announcement(scene: Scene) -> str:
    """The moves just made, and the panel if it has news."""
    race, step = scene.race, scene.state.step
    if race is None or scene.session.last_call:
        return " ".join(_sentences(scene))
    said = [_("Move {n}.", n=step) if step else _("At the start.")]
    for method, looks in race.tracks.items():
        if 0 < step < len(looks):
            before = looks[step - 1]
            made = move_name(race, before.features, before.move)
            figure = moves.path(race, method, step)[-1][1]
            said.append(f"{method_name(method)}: {made}, {figure}.")
        if step == len(looks) - 1 and method not in predict.waiting(scene):
            said.append(_("{method} has stopped.", method=method_name(method)))
    return " ".join(said + (_sentences(scene) if scene.finished else []))


def _sentences(scene: Scene) -> list[str]:
    race = scene.race
    if scene.failure:
        return [_("No race."), str(scene.failure)]
    if race is None:
        return [_("Fitting the models…")]
    warning = str(P_VALUE_WARNING) if not race.rule.ranks_models else ""
    if scene.finished:
        story = verdict.decision(race), verdict.disagreement(race)
        return [verdict.headline(race), *story, warning]
    if scene.state.predict:
        return _predicting(scene, race)
    return [*_watching(scene, race), warning]


def _watching(scene: Scene, race: NamedRace) -> list[str]:
    step = scene.state.step
    lead = _("Move {n}.", n=step) if step else _("Ready.")
    looks = [(method, scene.look(method)) for method in race.tracks]
    surprises = [moves.passed_over(race, method, look) for method, look in looks if look]
    if any(surprises):
        return [lead, *surprises]
    reading = [chip_meaning(race.judge), _("The outlined chip is the next move."), _brackets()]
    if step:
        return [lead, *reading]
    sample = race.dataset
    story = _(RECIPES[sample.population.data].question) if isinstance(sample, Sample) else ""
    empty = _("An empty model only predicts its training mean, so it scores a little under zero.")
    return [lead, story, *reading, empty if race.rule.held_out and not race.keep else ""]


def _predicting(scene: Scene, race: NamedRace) -> list[str]:
    latest = scene.session.last_call
    waiting = any((method in predict.waiting(scene)) for method in race.tracks)
    onward = "" if waiting else _("Now press Next Step.")
    look = scene.look(latest) if latest else None
    if latest is None or look is None:
        ask = _("On each track, pick the chip that flips next, or “It stops”.")
        return [_("Your call."), onward or ask, chip_meaning(race.judge), _brackets()]
    answer = predict.call_of(scene, latest)
    answer = None if answer == -1 else answer
    reason = moves.why(race, latest, look)
    if answer == look.move:
        return [_("Right."), reason, onward]
    flaw = "" if answer is None else moves.why_not(race, latest, look, answer)
    return [_("Not quite."), flaw, reason, onward]


def _brackets() -> str:
    return _("Brackets mark a flip that the method may not make.")
