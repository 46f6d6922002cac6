"""The two lessons. Each activity links to the state that it needs."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import htpy as h
from htpy import Node

from featrace.lab import link
from featrace.lab.scene import Scene
from featrace.lab.state import State
from featrace.messages import _
from featrace.view.html.slots import Slot, Slots, html
from featrace.view.html.widgets import card, hint, row

Go = Callable[..., Node]  # a link, from its text and the fields of a state


def slots(scene: Scene) -> Slots:
    return {"lesson": Slot(_lessons(scene.state.lang))}


@lru_cache(maxsize=1)
def _lessons(language: str) -> str:
    def go(text: str, **fields: Any) -> Node:
        return h.a(".button", href="#" + link.write(State(lang=language, **fields)))[text]

    first = [*_overview(), *_how_to(go), *_activities(go), *_assessment(go)]
    return html(
        card(_("Lesson 1: three ways to choose features"), first),
        card(_("Lesson 2, optional: when a good score is false"), _overfitting(go)),
        card(_("Further reading"), _reading()),
    )


def _overview() -> list[Node]:
    facts = {
        _("Level"): _("Grades 11 and 12, or first-year college. Bloom's level: Analyze."),
        _("Time"): _("15 to 20 minutes."),
        _("Before you start"): _(
            "You should know multiple regression, R² and k-fold cross-validation, and have heard "
            "of forward selection, backward elimination and stepwise selection."
        ),
        _("Objective"): _(
            "Carry out each method by hand, one move at a time, and compare the features, the "
            "score and the work of the three on the same data."
        ),
    }
    return [
        h.dl[([h.dt[title], h.dd[text]] for title, text in facts.items())],
        h.h3[_("The rules")],
        h.p[
            _(
                "A model's score is its CV R²: the rows are cut into five folds, each fold is "
                "predicted by a fit to the other four, and the five R² values are averaged. To "
                "flip a feature is to add it if it is out, or remove it if it is in. A chip's "
                "number is what that flip would do to the score. A place in the model costs 0.005."
            )
        ],
        _items(
            h.ul,
            _("Forward starts empty. It adds the largest gain, if that is over 0.005."),
            _(
                "Backward starts full. It removes the feature that costs least, unless every "
                "removal costs over 0.005. A chip that shows −0.0020 costs 0.0020; one with a "
                "plus sign costs less than nothing."
            ),
            _(
                "Stepwise starts empty and may do either. It takes the widest margin: an "
                "addition's number minus 0.005, or a removal's number plus 0.005. It stops when "
                "no margin is above zero."
            ),
            _(
                "Models scored measures work: 1 for the start, plus every allowed flip each time "
                "a method looks, also the last time, when it finds no move."
            ),
            _(
                "The highest score wins. Scores within 0.005 of it tie; then fewer features win, "
                "and then fewer models scored."
            ),
        ),
        hint(
            _(
                "Textbooks usually run backward elimination on p-values. Here all three methods "
                "share one rule, so that they can be compared. Settings has the other rules."
            )
        ),
    ]


def _how_to(go: Go) -> list[Node]:
    return [
        h.h3[_("How to run a race")],
        _items(
            h.ol,
            _("On each track, work out the move from the numbers. Compare with the outline."),
            _("Press Next Step to make the moves, or Start Race to let it run."),
            _("At the finish, compare the table with the gold bars, which mark the true features."),
            _("On another data set, guess first which method will be cheapest, and which best."),
            _(
                "On “A redundant stand-in” and “A pair that works together”, press New Data a "
                "few times, and watch how often the ending changes."
            ),
        ),
        row(go(_("Open the first race"))),
        hint(_("After each link, the Lesson tab brings you back here.")),
    ]


def _activities(go: Go) -> list[Node]:
    return [
        h.h3[_("Activity 1: call the moves (5 minutes)")],
        h.p[
            _(
                "The outline is hidden. Before every step, pick each method's move, or say that "
                "it stops. At the finish, write down how many models each method scored."
            )
        ],
        row(go(_("Predict: few useful features"), predict=True)),
        h.h3[_("Activity 2: who works least? (5 minutes)")],
        h.p[
            _(
                "Now most features matter. Run the race, and note the models scored again. Use "
                "the counts to say why Backward is the cheaper here, and Forward was before."
            )
        ],
        row(go(_("Race: most features useful"), data="most")),
        h.h3[_("Activity 3: two ways to fool Forward (8 minutes)")],
        h.p[
            _(
                "Run both races. For each, say in two sentences why Forward and Backward end "
                "apart, citing chip numbers. Follow “rooms” in the first, and “sales” and “costs” "
                "in the second, and cite a number from the first move as well as the last. "
                "Click a chip to see the points behind its number."
            )
        ],
        row(go(_("Race: the stand-in"), data="stand-in"), go(_("Race: the pair"), data="pair")),
    ]


def _assessment(go: Go) -> list[Node]:
    frozen = {"data": "stand-in", "seed": 2, "step": 4}
    return [
        h.h3[_("Assessment")],
        _items(
            h.ol,
            _("Read the frozen tracks. What does each method do next, and why?"),
            _(
                "Invent two tables that would fool Forward: one into taking too much, and one "
                "into leaving out what Backward would hold on to. Name the target and the "
                "features, and say how they are related."
            ),
        ),
        row(
            go(_("The frozen tracks"), predict=True, **frozen),
            go(_("As a worksheet"), sheet="worksheet", **frozen),
        ),
    ]


def _overfitting(go: Go) -> list[Node]:
    return [
        h.p[
            _(
                "15 minutes, after Lesson 1. Objective: explain why the score that a search "
                "chose by is too high, and name a fair way to measure a chosen model."
            )
        ],
        h.h3[_("Activity 1: find a pattern in nothing (5 minutes)")],
        h.p[
            _(
                "Here there are 50 rows and 30 features, none related to the target. Guess how "
                "many Forward will keep, and run the race. Below it, compare each CV R² with the "
                "R² on new rows. An R² under zero is worse than guessing the mean."
            )
        ],
        row(go(_("Race: nothing but noise"), data="noise")),
        h.h3[_("Activity 2: was it bad luck? (5 minutes)")],
        h.p[
            _(
                "Race 100 samples. What does Forward report on average, and what is it really "
                "worth? Each flip was scored on held-out rows, so how did the search cheat?"
            )
        ],
        row(go(_("100 samples of noise"), data="noise", tab="many", samples=100)),
        h.h3[_("Activity 3: what helps? (5 minutes)")],
        h.p[
            _(
                "Predict what more rows, or fewer features, will do to the optimism. Then test "
                "both. Last, say how you could get an honest score when no new rows can be drawn."
            )
        ],
        row(
            go(_("With 500 rows"), data="noise", tab="many", samples=100, rows=500),
            go(_("With 8 features"), data="noise", tab="many", samples=100, features=8),
        ),
    ]


def _reading() -> Node:
    sources = {
        "https://www.statlearning.com/": _(
            "James and others, An Introduction to Statistical Learning, chapter 6"
        ),
        "https://scikit-learn.org/stable/modules/feature_selection.html": _(
            "scikit-learn's guide to sequential feature selection"
        ),
        "https://en.wikipedia.org/wiki/Stepwise_regression": _("Wikipedia on stepwise regression"),
    }
    links = (h.a(href=url, target="_blank", rel="noopener")[text] for url, text in sources.items())
    return h.ul[(h.li[anchor] for anchor in links)]


def _items(kind: h.Element, *sentences: str) -> Node:
    return kind[(h.li[sentence] for sentence in sentences)]
