"""A worksheet for the race that a link names, and its answer key, both ready to print."""

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.lab import data_sets
from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.messages import _
from featrace.view.html import controls
from featrace.view.html.race import board
from featrace.view.html.slots import Filler, Slot, Slots, html
from featrace.view.html.widgets import button, complaint, grid, hint, method_label, row, working
from featrace.view.text import moves, verdict
from featrace.view.text.names import feature_list, method_name
from featrace.view.text.numbers import fixed
from featrace.view.text.rules import chip_meaning


def slots(scene: Scene) -> Slots:
    key = scene.state.sheet == "key"
    other = (_("Worksheet"), "sheet:worksheet") if key else (_("Answer key"), "sheet:key")
    toolbar = row(
        button(_("Print"), "print", "", "primary"),
        button(other[0], "show", other[1], key="other-sheet"),
        button(_("Back to the lab"), "show", "sheet:"),
        classes="toolbar",
    )
    if scene.race is None:
        body = complaint(scene.failure) if scene.failure else working(_("Racing"))
    else:
        body = _sheet(scene, scene.race, key)
    return {"sheet": Slot(html(toolbar, h.article(".sheet.prose")[body]))}


def _sheet(scene: Scene, race: NamedRace, key: bool) -> Node:
    step = min(scene.state.step, max(race.steps - 1, 0))
    title = _("Answer key") if key else _("Worksheet")

    def answer(text: Node, lines: int = 1) -> Node:
        return h.p(".answer")[text] if key else [h.p(".blank") for _line in range(lines)]

    calls = [
        h.div(".call")[method_label(method), h.div[answer(moves.why(race, method, look))]]
        for method in race.tracks
        if (look := race.look(method, step))
    ]
    story = verdict.headline(race), verdict.decision(race)
    return [
        row(
            h.h1[f"{_('Feature Selection Race')}: {title}"],
            None if key else h.p(".signature")[_("Name:")],
            classes="apart",
        ),
        h.p[
            data_sets.menu(scene.session)[data_sets.chosen(scene.session)],
            " · ",
            controls.caption(scene),
        ],
        hint(
            chip_meaning(race.judge),
            _("A ticked chip is in the model."),
            _("Brackets mark a flip that the method may not make."),
        ),
        h.section[
            h.h2[_("1. The race is frozen. What does each method do next, and why?")],
            _frozen(scene, race, step, key),
            calls,
        ],
        h.section[
            h.h2[
                _(
                    "2. Invent two tables that would fool Forward: "
                    "into taking too much, and too little."
                )
            ],
            answer(_invented(), 5),
            None if key else hint(_("Finish this page before you turn over.")),
        ],
        h.section(".overleaf")[
            h.h2[_("3. Here is the finish. Fill in the table.")],
            _frozen(scene, race, race.steps, key),
            _table(race, key),
        ],
        h.section[h.h2[_("4. Who wins, and what decides it?")], answer(" ".join(story), 2)],
        h.section[
            h.h2[
                _("5. Do the methods end on the same features? If not, explain with chip numbers.")
            ],
            answer(verdict.disagreement(race), 3),
        ],
        h.section[
            h.h2[_("6. Would you expect the winner to score the same on new rows? Why?")],
            answer(_on_new_rows(scene, race), 2),
        ],
    ]


def _invented() -> str:
    return _(
        "Too much: a rough total of two true features looks best on its own, so Forward takes it "
        "first and can never drop it. Too little: two features that move together, where only "
        "their difference matters, so neither helps alone."
    )


def _frozen(scene: Scene, race: NamedRace, step: int, key: bool) -> Node:
    """On the worksheet these are the tracks of Predict mode, which give no move away."""
    still = Scene(Session(scene.state._replace(step=step, predict=not key, chip=None)), race)
    fill = Filler(board.slots(still), live=False)
    return h.div(".board")[board.tracks(race.tracks, len(race.dataset.names), fill)]


def _table(race: NamedRace, key: bool) -> Node:
    rows: list[list[Node]] = []
    for method, looks in race.tracks.items():
        if looks and key:
            counts = " + ".join(str(len(look.legal)) for look in looks)
            work = f"1 + {counts} = {looks[-1].models_scored}"
            cells = [feature_list(race, looks[-1].features), work]
            rows.append([method_label(method), fixed(looks[-1].cv_r2), *cells])
        elif looks:
            rows.append([method_label(method), fixed(looks[-1].cv_r2), "", ""])
    titles = [_("Method"), _("CV R²"), _("Features"), _("Models scored")]
    return grid(_("The finish"), titles, rows, "wordy")


def _on_new_rows(scene: Scene, race: NamedRace) -> str:
    winner = race.verdict.winner
    reason = _(
        "Usually a little less, because the search chose the model for its score on these rows."
    )
    if scene.results is None or winner not in scene.results.scores:
        return reason
    fields = {
        "method": method_name(winner),
        "reported": fixed(race.finals[winner].cv_r2),
        "honest": fixed(scene.results.scores[winner]),
    }
    return (
        reason
        + " "
        + _(
            "Luck can tip one sample either way: here {method} reports {reported}, "
            "and scores {honest} on rows that it never saw.",
            **fields,
        )
    )
