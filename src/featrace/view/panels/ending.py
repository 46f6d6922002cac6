"""At the finish: the honest score and, for a user's table, what to take away."""

import htpy as h
from htpy import Node

from featrace.data.samples import FRESH_ROWS
from featrace.lab.contest import Contest
from featrace.lab.honest import Honest
from featrace.lab.scene import Scene
from featrace.view.numbers import fixed, signed
from featrace.view.report import baseline_note, coefficient_table, notes
from featrace.view.verdict import cautions
from featrace.view.vocabulary import optimism_meaning
from featrace.view.widgets import button, card, grid, hint, method_label, row
from featrace.words import _


def draw(scene: Scene, contest: Contest) -> Node:
    simulated = contest.truth is not None
    assert scene.honest is not None
    scores = _scores(contest, scene.honest)
    return [
        card(_("The honest score"), hint(_explanation(simulated)), scores),
        None if simulated else _takeaway(contest),
    ]


def _explanation(simulated: bool) -> str:
    why = _("A search chooses whatever scores best on these rows, so its CV R² may flatter it.")
    if simulated:
        how = _(
            "Here each final model predicts {n},000 new rows that it never saw.",
            n=FRESH_ROWS // 1000,
        )
    else:
        how = _("Nested CV repeats the whole search inside each fold, and scores it on the rest.")
    return f"{why} {how}"


def _scores(contest: Contest, honest: Honest) -> Node:
    if not honest.scores:
        return hint(
            _("The search could not be repeated in every fold: too few rows, or a perfect fit.")
        )
    column = _("R² on new rows") if contest.truth is not None else _("Nested CV R²")
    finals = contest.race.finals
    rows = [
        (
            method_label(method),
            fixed(finals[method].cv_r2),
            h.b[fixed(score)],
            signed(finals[method].cv_r2 - score, 3),
        )
        for method, score in honest.scores.items()
    ]
    table = grid(_("The honest score"), [_("Method"), _("CV R²"), column, _("Optimism")], rows)
    if contest.truth is not None or honest.winner is None:
        return [table, hint(optimism_meaning())]
    winner = _("Racing and then taking the winner scores {score}.", score=fixed(honest.winner))
    return [table, hint(winner, *cautions(contest, honest))]


def _takeaway(contest: Contest) -> Node:
    titles = [_("Term"), *map(method_label, contest.race.finals)]
    rows = coefficient_table(contest)
    return card(
        _("The final models"),
        hint(
            _("Coefficients in the table's own units, fitted to every row used."),
            baseline_note(contest),
        ),
        grid(_("Coefficients"), titles, rows, "terms"),
        h.ul(".notes")[(h.li[note] for note in notes(contest))],
        row(
            button(_("Result (CSV)"), "download", "csv"),
            button(_("Result (JSON)"), "download", "json"),
            button(_("Rows (CSV)"), "download", "rows", key="rows"),
            button(_("scikit-learn script"), "download", "script"),
        ),
    )
