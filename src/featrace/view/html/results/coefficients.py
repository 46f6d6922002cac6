"""A final model's coefficients, and how far each can be trusted."""

import htpy as h
from htpy import Node

from featrace.analysis.coefficients import FinalModel
from featrace.analysis.named_race import NamedRace
from featrace.messages import _
from featrace.view.html.chart import bar
from featrace.view.html.widgets import grid, hint
from featrace.view.text.coefficients import model_title, term_notes, term_table
from featrace.view.text.names import label


def coefficients(race: NamedRace, model: FinalModel) -> Node:
    method, table = model.methods[0], term_table(race, model)
    rows: list[list[Node]] = [[label(race, name), *cells] for name, *cells in table.rows]
    for term, row in zip(model.terms, rows, strict=True):
        if term.picked is not None:
            column = table.titles.index(_("Picked"))
            row[column] = bar(term.picked, method, str(row[column]))
    name = _("Coefficients of {model}", model=model_title(model))
    return grid(name, table.titles, rows, "terms", key=f"terms-{method}")


def titled_coefficients(race: NamedRace, model: FinalModel) -> Node:
    return h.div(".model")[h.p[h.b[model_title(model)]], coefficients(race, model)]


def reading_help(race: NamedRace, *models: FinalModel) -> Node:
    """Each sentence once, however many of the models it is true of."""
    return hint(*dict.fromkeys(note for model in models for note in term_notes(race, model)))
