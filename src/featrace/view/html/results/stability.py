"""What a selection chooses when it is run again and again: its features, and its models."""

import htpy as h
from htpy import Node

from featrace.analysis.stability import Samples, Survey
from featrace.messages import _
from featrace.view.html.chart import bar
from featrace.view.html.widgets import bullets, grid, hint, method_label
from featrace.view.text.names import labels
from featrace.view.text.numbers import percent
from featrace.view.text.stability import (
    commonest_table,
    inclusion_note,
    stand_in_sentences,
    steadiness,
)

MOST_FEATURES = 40


def inclusion(survey: Survey, *, ranked: bool = True) -> Node:
    """A bar for each feature and method. Rows that are not `ranked` stay put as the bars grow."""
    race, names = survey.race, labels(survey.race)
    shares = {method: tally.inclusion for method, tally in survey.tallies.items()}
    order = survey.most_picked_first
    shown = order[:MOST_FEATURES] if ranked else sorted(order[:MOST_FEATURES])
    simulated = isinstance(survey.source, Samples)

    def cell(method: str, feature: int) -> Node:
        share, own = shares[method][feature], feature in race.finals[method].features
        return bar(share, method, percent(share) + " ★" * (own and not simulated))

    rows = [
        [
            [names[f], [" ", h.mark(".true")[_("true")]] if f in (race.truth or ()) else None],
            *(cell(method, f) for method in shares),
        ]
        for f in shown
    ]
    title, titles = _("How often each feature was picked"), map(method_label, shares)
    classes = "bars" if simulated else "bars starred"
    cut = _("Only the {n} most often picked are listed.", n=MOST_FEATURES)
    return [
        grid(title, [_("Feature"), *titles], rows, classes, key="inclusion"),
        hint("" if simulated else inclusion_note(), cut if len(order) > MOST_FEATURES else ""),
    ]


def came_back(survey: Survey, method: str) -> Node:
    return h.p[steadiness(survey, method)]


def models_chosen(survey: Survey, method: str) -> Node:
    """A method's commonest models, and the features that take each other's place in them."""
    summary = came_back(survey, method)
    tally = survey.tallies.get(method)
    if tally is None or tally.share_of(survey.race.finals[method].features) == 1:
        return summary
    titles, rows = commonest_table(survey, method)
    return [
        summary,
        grid(titles[-1], titles, rows, "listing", key=f"commonest-{method}"),
        bullets(stand_in_sentences(survey, method)),
    ]
