"""A lesson's step, under the tracks: what it asks, the ways to answer, and then why."""

from typing import NamedTuple

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.lab import lesson, predict_game
from featrace.lab.scene import Scene
from featrace.lab.state import LessonPlace
from featrace.lab.student_progress import Answer
from featrace.lessons import lesson_named
from featrace.lessons.facts import Facts, told
from featrace.lessons.steps import Call, Choose, Write
from featrace.messages import _, ngettext
from featrace.view.html.race.commentary import on_the_calls
from featrace.view.html.slots import Filler, Slot, Slots, either, flag, html
from featrace.view.html.widgets import button, hint, working


class Stage(NamedTuple):
    """How far a step has come."""

    options: Node = None
    feedback: Node = None
    right: bool | None = None
    writing: bool = False
    done: bool = False


def skeleton(fill: Filler) -> Node:
    text = {"rows": "2", "data_action": "write", "aria_labelledby": "guide-prompt"}
    text["maxlength"] = str(lesson.LONGEST_ANSWER)
    return h.section("#guide.card.guide", data_guide=True, aria_labelledby="guide-place")[
        h.div(".row.guide-head")[
            fill(h.span, "guide-place"),
            fill(h.button, "guide-previous", "quiet", data_action="lesson-step"),
            h.button("#guide-leave.quiet", data_action="leave-lesson")[_("Leave")],
            fill(h.button, "guide-onward", data_action="lesson-step"),
        ],
        fill(h.p, "guide-prompt", tabindex="-1"),
        fill(h.div, "guide-options", "row"),
        fill.open(h.div, "guide-writing")[
            fill(h.textarea, "guide-text", **text),
            h.button("#guide-hand-in", data_action="answer")[_("Done")],
        ],
        fill(h.p, "guide-feedback", aria_live="polite"),
    ]


def slots(scene: Scene, race: NamedRace) -> Slots:
    place, facts = scene.state.lesson, scene.results.facts
    assert place is not None
    whole, step = lesson_named(place.lesson), lesson.step_at(place)
    answer = lesson.answer_to(scene.session, place)
    if not lesson.is_on_its_race(scene, place):
        prompt, stage = _("This step is about another race."), Stage(_set_up_again(place))
    elif facts is None:
        prompt = "" if "{" in step.prompt else _(step.prompt)
        stage = Stage(working(_("Racing {n} samples", n=step.samples)) if step.samples else None)
    else:
        prompt, stage = told(step.prompt, facts), _stage(scene, race, place, facts)
    last = place.step + 1 == len(whole.steps)
    onward = (_("Finish") if last else _("Continue")) if stage.done else _("Skip")
    where = _("step {n} of {all}", n=place.step + 1, all=len(whole.steps))
    return {
        "guide-place": Slot(either(f"{_(whole.title)} · {where}", where)),
        "guide-previous": Slot(
            _("Previous"), {"value": str(place.step - 1), "hidden": not place.step}
        ),
        "guide-onward": Slot(
            onward, {"value": str(place.step + 1), "class": "primary" if stage.done else "quiet"}
        ),
        "guide-prompt": Slot(prompt),
        "guide-options": Slot(html(stage.options)),
        "guide-writing": Slot(None, {"hidden": not stage.writing}),
        "guide-text": Slot(answer.text if answer else "", {"value": answer.text if answer else ""}),
        "guide-feedback": Slot(
            html(stage.feedback), {"data-right": stage.right is not None and flag(stage.right)}
        ),
    }


def _stage(scene: Scene, race: NamedRace, place: LessonPlace, facts: Facts) -> Stage:
    step = lesson.step_at(place)
    question, answer, why = (
        step.question,
        lesson.answer_to(scene.session, place),
        told(step.why, facts),
    )
    if isinstance(question, Call):
        return _calling(scene, race, place, question, why)
    if answer and answer.given:
        return _answered(question, answer, why)
    if question.after_finish and not scene.finished:
        first = _("First run the race: press Start Race, or Next Step.")
        soon = _("You can answer at the finish. Next Step gets there sooner.")
        return Stage(None, h.b[soon if scene.session.running else first])
    set_at = min(lesson.state_for(place, scene.state.lang).step, scene.last_step)
    moved = scene.state.step != set_at and not (question.after_finish or step.samples)
    again = _set_up_again(place) if moved else None
    if isinstance(question, Choose):
        options = enumerate(question.options)
        return Stage([[button(_(option.text), "answer", str(n)) for n, option in options], again])
    return Stage(again, writing=True)


def _answered(question: Choose | Write, answer: Answer, why: str) -> Stage:
    own: Node = None
    if isinstance(question, Write):
        own, lead = hint(_("You wrote: {text}", text=answer.text)), _("One good answer:")
    elif question.guess and answer.correction:
        lead = _("A fair guess, but it turns out: {answer}.", answer=answer.correction)
    elif answer.correction:
        lead = _("✗ Not quite. The answer is: {answer}.", answer=answer.correction)
    else:
        lead = _("✓ Right: {answer}.", answer=answer.text)
    return Stage(own, [h.b[lead], " ", why], answer.right, done=True)


def _calling(scene: Scene, race: NamedRace, place: LessonPlace, question: Call, why: str) -> Stage:
    right, made = lesson.calls_made(scene, place)
    at_its_step = scene.state.step == lesson.state_for(place, scene.state.lang).step
    waiting = bool(predict_game.waiting(scene))
    seen_to_the_end = predict_game.race_progress(scene).shown >= scene.last_step
    done = seen_to_the_end if question.to_the_finish else not (waiting and at_its_step)
    if scene.session.last_call:
        lead, *rest = on_the_calls(scene, race, onward=not done)
        return Stage(None, [h.b[lead], " ", " ".join(rest)], done=done)
    if done:
        tally = _("{right} of {asked} right.", right=right, asked=made)
        return Stage(
            None, [h.b[tally], " ", why] if made else _("You have seen these moves."), done=True
        )
    if not waiting:
        return Stage(None, h.b[_("Now press Next Step.")])
    later = sum(len(looks[scene.state.step + 1 :]) for looks in race.tracks.values())
    left = len(predict_game.waiting(scene)) + later * question.to_the_finish
    return Stage(hint(ngettext("{n} call to go.", "{n} calls to go.", left)))


def _set_up_again(place: LessonPlace) -> Node:
    return button(_("Set up this step's race again"), "lesson-step", str(place.step), "quiet")
