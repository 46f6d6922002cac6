"""The panel under the table, and what a screen reader is told."""

from htpy import b, span
from markupsafe import Markup

from featrace.data.recipes import RECIPES
from featrace.data.samples import Sample
from featrace.engine.rules import CV, P_VALUE
from featrace.lab.contest import Contest
from featrace.lab.scene import Scene
from featrace.view import moves, verdict
from featrace.view.slots import html
from featrace.view.vocabulary import method_name, move_name, p_value_warning
from featrace.view.wording import chip_meaning
from featrace.words import _


def panel(scene: Scene) -> Markup:
    lead, *sentences = _sentences(scene)
    gold = scene.finished and scene.contest and scene.contest.truth
    legend = span(".wide")[" ", _("Gold bars mark the true features.")] if gold else None
    return html(b[lead], " ", " ".join(filter(None, sentences)), legend)


def announcement(scene: Scene) -> str:
    """The moves just made, and the panel if it has news."""
    contest, step = scene.contest, scene.state.step
    if contest is None or scene.session.practice.latest:
        return " ".join(_sentences(scene))
    said = [_("Move {n}.", n=step) if step else _("At the start.")]
    for method, looks in contest.race.tracks.items():
        if 0 < step < len(looks):
            before = looks[step - 1]
            made = move_name(contest, before.features, before.move)
            figure = moves.path(contest, method, step)[-1][1]
            said.append(f"{method_name(method)}: {made}, {figure}.")
        if step == len(looks) - 1 and not scene.asks(method):
            said.append(_("{method} has stopped.", method=method_name(method)))
    return " ".join(said + (_sentences(scene) if scene.finished else []))


def _sentences(scene: Scene) -> list[str]:
    contest = scene.contest
    if scene.failure:
        return [_("No race."), str(scene.failure)]
    if contest is None:
        return [_("Fitting the models…")]
    warning = p_value_warning() if contest.rule is P_VALUE else ""
    if scene.finished:
        story = verdict.decision(contest), verdict.disagreement(contest)
        return [verdict.headline(contest), *story, warning]
    if scene.state.predict:
        return _predicting(scene, contest)
    return [*_watching(scene, contest), warning]


def _watching(scene: Scene, contest: Contest) -> list[str]:
    step = scene.state.step
    lead = _("Move {n}.", n=step) if step else _("Ready.")
    looks = [(method, scene.look(method)) for method in contest.race.tracks]
    surprises = [moves.passed_over(contest, method, look) for method, look in looks if look]
    if any(surprises):
        return [lead, *surprises]
    reading = [chip_meaning(contest.judge), _("The outlined chip is the next move."), _brackets()]
    if step:
        return [lead, *reading]
    sample = contest.dataset
    story = _(RECIPES[sample.population.data].story) if isinstance(sample, Sample) else ""
    empty = _("An empty model only predicts its training mean, so it scores a little under zero.")
    return [lead, story, *reading, empty if contest.rule is CV and not contest.race.keep else ""]


def _predicting(scene: Scene, contest: Contest) -> list[str]:
    practice = scene.session.practice
    waiting = any(scene.asks(method) for method in contest.race.tracks)
    onward = "" if waiting else _("Now press Next Step.")
    look = scene.look(practice.latest) if practice.latest else None
    if practice.latest is None or look is None:
        ask = _("On each track, pick the chip that flips next, or “It stops”.")
        return [_("Your call."), onward or ask, chip_meaning(contest.judge), _brackets()]
    answer = practice.answers[practice.latest, scene.state.step]
    reason = moves.why(contest, practice.latest, look)
    if answer == look.move:
        return [_("Right."), reason, onward]
    flaw = "" if answer is None else moves.why_not(contest, practice.latest, look, answer)
    return [_("Not quite."), flaw, reason, onward]


def _brackets() -> str:
    return _("Brackets mark a flip that the method may not make.")
