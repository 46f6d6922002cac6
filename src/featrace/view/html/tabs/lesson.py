"""The Lesson tab: where to start or resume, a student's answers, and notes for the teacher."""

import htpy as h
from htpy import Node

from featrace.lab import link
from featrace.lab.lesson import answer_to, state_for
from featrace.lab.scene import Scene
from featrace.lab.state import LessonPlace
from featrace.lab.student_progress import Answer
from featrace.lessons import LESSON_IDS, lesson_named
from featrace.messages import N_, _, ngettext
from featrace.view.html.slots import Slot, Slots, html
from featrace.view.html.widgets import button, disclosure, hint, row

_RULES = (
    N_(
        "A model's score is its CV R²: the rows are cut into five folds, each fold is predicted by "
        "a fit to the other four, and the five R² values are averaged."
    ),
    N_(
        "To flip a feature is to add it if it is out, or remove it if it is in. A chip's number is "
        "what that flip would do to the score."
    ),
    N_("Forward starts empty. It adds the largest gain, if that is over 0.005."),
    N_(
        "Backward starts full. It removes the feature that costs least, unless every "
        "removal costs over 0.005. A chip that shows −0.0020 costs 0.0020; one with a "
        "plus sign costs less than nothing."
    ),
    N_(
        "Stepwise starts empty and may do either. It takes the widest margin: an "
        "addition's number minus 0.005, or a removal's number plus 0.005. It stops when "
        "no margin is above zero."
    ),
    N_(
        "Models scored measures work: 1 for the start, plus every allowed flip each time "
        "a method looks, also the last time, when it finds no move."
    ),
    N_(
        "The highest score wins. Scores within 0.005 of it tie; then fewer features win, "
        "and then fewer models scored."
    ),
    N_(
        "Textbooks usually run backward elimination on p-values. Here all three methods "
        "share one rule, so that they can be compared. Settings has the other rules."
    ),
)
_READING = {
    "https://www.statlearning.com/": N_(
        "James and others, An Introduction to Statistical Learning, chapter 6"
    ),
    "https://scikit-learn.org/stable/modules/feature_selection.html": N_(
        "scikit-learn's guide to sequential feature selection"
    ),
    "https://en.wikipedia.org/wiki/Stepwise_regression": N_("Wikipedia on stepwise regression"),
}


def slots(scene: Scene) -> Slots:
    answers = {name: _answers(scene, name) for name in LESSON_IDS}
    reading = [
        h.li[h.a(href=url, target="_blank", rel="noopener")[_(title)]]
        for url, title in _READING.items()
    ]
    summary = _summary(answers) if any(any(given) for given in answers.values()) else None
    filled = {
        "lesson": Slot(
            html(
                h.div(".lessons")[(_offer(scene, name, answers[name]) for name in LESSON_IDS)],
                summary,
                h.section(".card.prose", aria_label=_("More"))[
                    disclosure(
                        "rules", _("The rules of the race"), h.ul[(h.li[_(r)] for r in _RULES)]
                    ),
                    disclosure("reading", _("Further reading"), h.ul[reading]),
                    disclosure("plan", _("For the teacher"), map(_plan, LESSON_IDS)),
                ],
            )
        )
    }
    # The name has a slot of its own, so that typing it does not redraw the buttons beside it.
    return filled | (
        {"student": Slot(None, {"value": scene.session.progress.name})} if summary else {}
    )


def _answers(scene: Scene, name: str) -> list[Answer | None]:
    places = (LessonPlace(name, step) for step in range(len(lesson_named(name).steps)))
    return [answer_to(scene.session, place) for place in places]


def _offer(scene: Scene, name: str, answers: list[Answer | None]) -> Node:
    lesson, here = lesson_named(name), scene.state.lesson
    open_steps = [step for step, answer in enumerate(answers) if not (answer and answer.given)]
    if here and here.lesson == name:
        text, step = _("Resume"), here.step
    elif not open_steps:
        text, step = _("Look again"), 0
    else:
        text, step = _("Resume") if any(answers) else _("Start"), open_steps[0]
    there = link.write(state_for(LessonPlace(name, step), scene.state.lang))
    length = ngettext("{n} minute", "{n} minutes", lesson.minutes)
    done = _("{n} of {all} answered", n=len(answers) - len(open_steps), all=len(answers))
    return h.section(".card.prose")[
        h.h2[_(lesson.title)],
        h.p[_(lesson.pitch)],
        row(
            h.a(
                id=f"open-{name}",
                class_=["button", {"primary": bool(open_steps)}],
                href=f"#{there}",
                aria_label=f"{text}: {_(lesson.title)}",
            )[text],
            hint(done if any(answers) else length),
        ),
    ]


def _summary(answers: dict[str, list[Answer | None]]) -> Node:
    name = h.input("#student", type="text", data_action="sign", autocomplete="off")
    lessons = [_marked(key, given) for key, given in answers.items() if any(given)]
    return h.section("#summary.card.prose.summary", tabindex=-1)[
        h.h2[_("Your answers")],
        h.label(".check")[_("Name:"), name],
        row(
            button(_("Print"), "print", "summary"),
            button(_("Copy"), "copy-answers"),
            h.span("#answers-copied.hint", role="status"),
            hint(_("They are kept only in this browser tab, until you close it.")),
        ),
        h.div("#answers.prose")[lessons],
    ]


def _marked(name: str, answers: list[Answer | None]) -> Node:
    judged = [answer.right for answer in answers if answer and answer.right is not None]
    marks = {True: "✓ ", False: "✗ ", None: ""}
    items = [
        h.li[
            h.span(".hint")[answer.prompt],
            h.b(".answer")[marks[answer.right], answer.text],
            hint(_correction(answer)),
        ]
        if answer
        else h.li[h.span(".hint")[_("Not answered.")]]
        for answer in answers
    ]
    tally = _("Choices: {right} of {asked} right.", right=sum(judged), asked=len(judged))
    return [h.h3[_(lesson_named(name).title)], h.p[tally] if judged else None, h.ol[items]]


def _correction(answer: Answer) -> str:
    if not answer.correction:
        return ""
    if answer.right is None:
        return _("A fair guess, but it turns out: {answer}.", answer=answer.correction)
    return _("The answer is: {answer}.", answer=answer.correction)


def _plan(name: str) -> Node:
    lesson = lesson_named(name)
    entries = [[h.dt[_(heading)], h.dd[_(text)]] for heading, text in lesson.plan]
    return [h.h3[_(lesson.title)], h.dl[entries]] if entries else None
