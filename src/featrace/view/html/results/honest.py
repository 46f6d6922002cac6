"""Scores on rows that the search never saw, beside those of not selecting at all."""

import htpy as h
from htpy import Node

from featrace.analysis.comparison import BASELINE, Comparison
from featrace.analysis.record import RaceRecord
from featrace.messages import _
from featrace.view.html.chart import Axis, whisker
from featrace.view.html.widgets import grid, hint, method_label
from featrace.view.text.comparison import honest_explanation, honest_table, honest_title, worth_it


def honest_scores(record: RaceRecord) -> Node:
    race, comparison = record.race, record.comparison
    if comparison is None:
        return None
    verdict = h.p[" ".join(worth_it(race, comparison))]
    if not comparison.entries:
        return verdict
    table = honest_table(race, comparison)
    column, spans = table.titles.index(honest_title(race)), _spans(comparison)
    rows = []
    for name, cells in zip(comparison.entries, table.rows, strict=True):
        row: list[Node] = [*cells]
        if name in race.finals:
            row[0] = method_label(name)
        if spans:
            row[column] = whisker(spans.get(name), name, cells[column])
        rows.append(row)
    errors = _("After ± is the standard error across the folds, which each line spans.")
    return [
        verdict,
        grid(_("The honest score"), table.titles, rows, "rivals"),
        hint(honest_explanation(race), errors if spans else ""),
    ]


def _spans(comparison: Comparison) -> dict[str, list[float]]:
    """Each score, less and plus its standard error, as shares of one scale.

    The model with no features is left off, since it would squeeze the rest together.
    """
    ends = {
        name: [entry.score + side * entry.standard_error for side in (-1, 0, 1)]
        for name, entry in comparison.entries.items()
        if entry.standard_error is not None and name != BASELINE
    }
    if not ends:
        return {}
    scale = Axis.around("", [end for three in ends.values() for end in three])
    return {name: scale.share(three).tolist() for name, three in ends.items()}
