"""At the finish: the honest score and, for a user's table, what to take away."""

import htpy as h
from htpy import Node

from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import notes
from featrace.data.simulated.samples import FRESH_ROWS
from featrace.lab.scene import Scene
from featrace.messages import _
from featrace.view.html.widgets import button, card, grid, hint, method_label, row
from featrace.view.text.coefficients import baseline_note, coefficient_table
from featrace.view.text.names import optimism_meaning
from featrace.view.text.numbers import fixed, signed
from featrace.view.text.verdict import cautions


def draw(scene: Scene, race: NamedRace) -> Node:
    simulated = race.truth is not None
    assert scene.results.honest is not None
    scores = _scores(race, scene.results.honest)
    return [
        card(_("The honest score"), hint(_explanation(simulated)), scores),
        None if simulated else _takeaway(race),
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


def _scores(race: NamedRace, honest: Honest) -> Node:
    if not honest.scores:
        return hint(
            _("The search could not be repeated in every fold: too few rows, or a perfect fit.")
        )
    column = _("R² on new rows") if race.truth is not None else _("Nested CV R²")
    finals = race.finals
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
    if race.truth is not None or honest.winner is None:
        return [table, hint(optimism_meaning())]
    winner = _("Racing and then taking the winner scores {score}.", score=fixed(honest.winner))
    return [table, hint(winner, *cautions(race, honest))]


def _takeaway(race: NamedRace) -> Node:
    titles = [_("Term"), *map(method_label, race.finals)]
    rows = coefficient_table(race)
    return card(
        _("The final models"),
        hint(
            _("Coefficients in the table's own units, fitted to every row used."),
            baseline_note(race),
        ),
        grid(_("Coefficients"), titles, rows, "terms"),
        h.ul(".notes")[(h.li[str(note)] for note in notes(race))],
        row(
            button(_("Result (CSV)"), "download", "csv"),
            button(_("Result (JSON)"), "download", "json"),
            button(_("Rows (CSV)"), "download", "rows", key="rows"),
            button(_("scikit-learn script"), "download", "script"),
        ),
    )
