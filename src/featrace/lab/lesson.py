"""A guided lesson: which step a student is at, the race that it needs, and their answers."""

from __future__ import annotations

from functools import lru_cache
from typing import Literal

from featrace.analysis.honest import Honest, honest_scores
from featrace.analysis.simulation import Setup, race_sample
from featrace.analysis.stability import Samples, Survey, fill
from featrace.jobs import Job, portion
from featrace.lab import data_sets, link, predict_game
from featrace.lab.actions import action, new_race
from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.lab.state import LessonPlace, State
from featrace.lab.student_progress import Answer
from featrace.lessons import lesson_named
from featrace.lessons.facts import Facts, facts_of, told
from featrace.lessons.steps import Call, Choose, Step
from featrace.messages import InputError, _

PAST_THE_FINISH = 99  # steps
LONGEST_ANSWER = 2000  # letters
Withheld = Literal["nothing", "commentary", "moves"]


def gather(scene: Scene, runner: JobRunner) -> None:
    """The Lesson tab needs no results. A step is shown on the Race tab."""


def step_at(place: LessonPlace) -> Step:
    return lesson_named(place.lesson).steps[place.step]


@lru_cache(maxsize=32)
def state_for(place: LessonPlace, language: str) -> State:
    return link.read(step_at(place).link)[0]._replace(lesson=place, lang=language)


def answer_to(session: Session, place: LessonPlace) -> Answer | None:
    return session.progress.answers.get(_key(place))


def is_on_its_race(scene: Scene, place: LessonPlace) -> bool:
    state, wanted, step = scene.state, state_for(place, scene.state.lang), step_at(place)
    return (
        data_sets.chosen(scene.session) == wanted.data
        and state.setup == wanted.setup
        and (state.seed == wanted.seed or step.samples > 0)
        and (state.predict or not isinstance(step.question, Call))
    )


def withheld(scene: Scene) -> Withheld:
    """What the screen keeps back while a question is open, lest it print the answer."""
    place = scene.state.lesson
    if place is None or not is_on_its_race(scene, place):
        return "nothing"
    question, given = step_at(place).question, answer_to(scene.session, place)
    if isinstance(question, Call) or (given and given.given):
        return "nothing"
    return "moves" if isinstance(question, Choose) and question.hides_moves else "commentary"


def ask_for_facts(scene: Scene, runner: JobRunner) -> Facts | None:
    place, race = scene.state.lesson, scene.race
    if place is None or race is None or not is_on_its_race(scene, place):
        return None
    wanted, samples = state_for(place, scene.state.lang), step_at(place).samples
    honest = runner.ask(honest_scores, race)
    many = usual = None
    if samples:
        usual_setup = State(data=wanted.data).setup
        many = usual = runner.ask(_at_the_usual_size, usual_setup, samples)
        if wanted.setup != usual_setup:
            many = runner.ask(_survey, wanted.setup, samples)
        if many is None or usual is None:
            return None
    if (
        not isinstance(honest, Honest)
        or isinstance(many, InputError)
        or isinstance(usual, InputError)
    ):
        return None
    return facts_of(race, wanted.step, honest, many, usual)


def _at_the_usual_size(setup: Setup, samples: int) -> Job[Survey]:
    """A job of its own, so that its result is kept while other sizes are raced."""
    return _survey(setup, samples)


def _survey(setup: Setup, samples: int) -> Job[Survey]:
    first = yield from portion(race_sample(setup, 1), 0, 0)
    return (yield from fill(Survey(first, Samples(setup)), samples))


def calls_made(scene: Scene, place: LessonPlace) -> tuple[int, int]:
    """How many of this step's calls were right, and how many were made."""
    question, first = step_at(place).question, state_for(place, scene.state.lang).step
    outcomes = []
    for key, called in predict_game.race_progress(scene).calls.items():
        method, step = key.split(".")
        if isinstance(question, Call) and (question.to_the_finish or int(step) == first):
            outcomes.append(predict_game.is_right(scene, method, int(step), called))
    return sum(outcomes), len(outcomes)


@action
def lesson_step(scene: Scene, value: str) -> Session:
    """Go to a step by its number from 0. Past the last comes the summary."""
    place = scene.state.lesson
    if place is None:
        return scene.session
    session, wanted = scene.session, LessonPlace(place.lesson, max(0, int(value)))
    if wanted.step >= len(lesson_named(place.lesson).steps):
        return session.with_state(tab="lesson", lesson=None, predict=False)._replace(running=False)
    state = state_for(wanted, scene.state.lang)
    question, given = step_at(wanted).question, answer_to(session, wanted)
    was_run = given and not isinstance(question, Call) and question.after_finish
    step = PAST_THE_FINISH if was_run else state.step
    return new_race(session._replace(state=state, shows_rows=False), step=step)


@action
def leave_lesson(scene: Scene, value: str) -> Session:
    return scene.session.with_state(lesson=None)


@action
def answer(scene: Scene, value: str) -> Session:
    """The first answer stands: an option by its number, or the text that has been written."""
    place, facts = scene.state.lesson, scene.results.facts
    if place is None or facts is None:
        return scene.session
    step, before = step_at(place), answer_to(scene.session, place)
    prompt = told(step.prompt, facts)
    if isinstance(step.question, Choose) and before is None:
        options, marked = step.question.options, not step.question.guess
        chosen, right = options[int(value)], next(one for one in options if one.holds(facts))
        correction = "" if chosen is right else _(right.text)
        given = Answer(
            prompt, _(chosen.text), chosen is right if marked else None, True, correction
        )
        return _with_answer(scene.session, place, given)
    if before is None or not before.text.strip():
        return scene.session
    return _with_answer(scene.session, place, before._replace(given=True))


@action
def write(scene: Scene, value: str) -> Session:
    place, facts = scene.state.lesson, scene.results.facts
    before = answer_to(scene.session, place) if place else None
    if place is None or facts is None or (before and before.given):
        return scene.session
    draft = Answer(told(step_at(place).prompt, facts), value[:LONGEST_ANSWER], given=False)
    return _with_answer(scene.session, place, draft)


@action
def sign(scene: Scene, value: str) -> Session:
    return scene.session._replace(progress=scene.session.progress._replace(name=value[:80]))


def with_calls_noted(scene: Scene, place: LessonPlace) -> Session:
    """The tally of a step's calls is its answer."""
    if not isinstance(step_at(place).question, Call) or not is_on_its_race(scene, place):
        return scene.session
    right, made = calls_made(scene, place)
    tally = _("{right} of {asked} right", right=right, asked=made)
    return _with_answer(scene.session, place, Answer(_(step_at(place).prompt), tally))


def _with_answer(session: Session, place: LessonPlace, given: Answer) -> Session:
    progress = session.progress
    return session._replace(
        progress=progress._replace(answers={**progress.answers, _key(place): given})
    )


def _key(place: LessonPlace) -> str:
    return f"{place.lesson}.{place.step}"
