"""Results as compact HTML for a notebook: the answer, how far to trust it, and more on request.

GitHub and untrusted notebooks strip the stylesheet, so the text and tables stand without it.
"""

from collections.abc import Iterable

import htpy as h
from htpy import Node
from markupsafe import Markup

from featrace.analysis.record import RaceRecord
from featrace.analysis.subsets_and_lasso import LassoRecord, SubsetsRecord
from featrace.messages import _, ngettext
from featrace.view.html.results import lasso, sizes, stability
from featrace.view.html.results.coefficients import reading_help, titled_coefficients
from featrace.view.html.results.honest import honest_scores
from featrace.view.html.results.paths import paths
from featrace.view.html.results.standings import verdict
from featrace.view.html.widgets import bullets, disclosure, grid, hint
from featrace.view.stylesheets import stylesheet
from featrace.view.text.lasso import choice_note, choice_table
from featrace.view.text.methods import heading
from featrace.view.text.names import method_name
from featrace.view.text.rules import demand
from featrace.view.text.sizes import best_model


def race_view(record: RaceRecord) -> str:
    race, (winning, *others) = record.race, record.bootstrapped
    more = ngettext("The other final model", "The other final models", len(others))
    return _view(
        heading(race.problem, demand(race.judge)),
        record.notes,
        verdict(record),
        paths(race),
        h.div(".side-by-side")[
            h.div[titled_coefficients(race, winning), reading_help(race, winning)],
            h.div[honest_scores(record)],
        ],
        disclosure("", more, (titled_coefficients(race, m) for m in others)) if others else None,
    )


def subsets_view(record: SubsetsRecord) -> str:
    names, rule, found = record.problem.dataset.names, record.judge.rule, record.sizes
    return _view(
        heading(record.problem),
        record.notes,
        h.p[h.b[best_model(record)]],
        sizes.chosen_sizes(found, rule),
        _if_styled(sizes.size_charts(found, rule)),
        disclosure("", sizes.size_title(found), sizes.models_by_size(names, found)),
        disclosure(
            "", _("Forward and Backward beside the best"), sizes.detours(names, found, rule)
        ),
    )


def lasso_view(record: LassoRecord) -> str:
    dataset = record.problem.dataset
    return _view(
        heading(record.problem),
        record.notes,
        lasso.lasso_story(dataset.names, record.path),
        _if_styled(lasso.lasso_charts(dataset.column_names, record.path)),
        grid(_("The lasso"), *choice_table(record), "terms"),
        hint(choice_note()),
    )


def stability_view(record: RaceRecord) -> str:
    race, survey = record.race, record.survey
    assert survey is not None
    winning = record.bootstrapped[0]
    models = (
        disclosure(
            "",
            _("{method}'s models", method=method_name(method)),
            stability.models_chosen(survey, method),
        )
        for method in race.finals
    )
    intervals = [titled_coefficients(race, winning), reading_help(race, winning)]
    return _view(
        heading(race.problem, demand(race.judge)),
        record.notes,
        stability.came_back(survey, race.verdict.winner),
        stability.inclusion(survey),
        models,
        disclosure("", _("Coefficients, with their intervals"), intervals),
    )


def _if_styled(charts: Node) -> Node:
    """A chart is a jumble without the stylesheet, so it is the stylesheet that reveals it."""
    return h.div(".if-styled", hidden=True)[charts]


def _view(title: str, notes: Iterable[object], *content: Node) -> str:
    # Nested in one class, the rules cannot reach the notebook around them.
    style = h.style[Markup(f".featrace-output {{\n{stylesheet('notebook.css')}}}")]
    # MathJax would take the text between two dollar signs for a formula.
    view = h.div(".featrace-output.tex2jax_ignore.mathjax_ignore")[
        style, h.div(".featrace.prose")[hint(title), content, bullets(notes)]
    ]
    return "".join(view.iter_chunks())
