"""Under a finished race: how far to trust it, the model itself, and the detail on request."""

import htpy as h
from htpy import Node

from featrace.analysis.record import RaceRecord
from featrace.analysis.stability import USUAL_RESAMPLES
from featrace.lab.race_results import Findings
from featrace.lab.repeated_races import SoFar
from featrace.lab.scene import Scene
from featrace.messages import _, ngettext
from featrace.view.html.results.coefficients import reading_help, titled_coefficients
from featrace.view.html.results.honest import honest_scores
from featrace.view.html.results.residuals import residual_plot
from featrace.view.html.results.stability import came_back
from featrace.view.html.slots import Slot, Slots, html
from featrace.view.html.waiting import if_slow, in_place_of, survey_status
from featrace.view.html.widgets import (
    bullets,
    button,
    card,
    disclosure,
    hint,
    holder,
    row,
    side_by_side,
)
from featrace.view.text.numbers import count
from featrace.view.text.verdict import cautions


def slots(scene: Scene) -> Slots:
    findings: Findings = scene.results.below
    record = findings.record
    if not isinstance(record, RaceRecord):
        waiting = in_place_of(record, _("Comparing with other models"), "findings")
        return {"below": Slot(html(card(_("How far to trust it"), waiting)))}
    race, (winning, *others) = record.race, record.bootstrapped
    # What the resamples change has slots of its own, so that a click between two rounds lands.
    inner = {
        "winning-model": [titled_coefficients(race, winning), reading_help(race, winning)],
        "steadiness": came_back(record.survey, race.verdict.winner) if record.survey else None,
    }
    if others:
        inner["other-models"] = [titled_coefficients(race, model) for model in others]
    panel = html(
        _wild_cell(record),
        side_by_side(
            card(
                _("How far to trust it"),
                honest_scores(record),
                hint(*cautions(race, record.honest)) if race.truth is None else None,
                holder("steadiness"),
                _stability(record, findings.resamples),
            ),
            card(_("The winning model"), holder("winning-model"), h.div[_on_request(record)]),
        ),
    )
    return {"below": Slot(panel)} | {name: Slot(html(nodes)) for name, nodes in inner.items()}


def _wild_cell(record: RaceRecord) -> Node:
    if record.wild_cell is None:
        return None
    number = record.wild_cell.row_number
    leave_out = button(_("Leave out row {row}", row=number), "choose", f"exclude-row:{number}")
    return h.div(".card.prose.warning")[row(h.p[str(record.wild_cell.note)], leave_out)]


def _stability(record: RaceRecord, resamples: SoFar) -> Node:
    if record.race.truth is not None:
        return row(button(_("Try it on many samples"), "show", "tab:many", "quiet", key="many"))
    if not resamples.wanted:
        text = _("Check it on {n} resamples", n=USUAL_RESAMPLES)
        offer = button(text, "survey", str(USUAL_RESAMPLES), key="resamples")
        return row(offer, if_slow(record.race, "race", USUAL_RESAMPLES))
    doing = _("Racing {n} resamples", n=count(resamples.wanted))
    more = button(_("See what they picked"), "show", "tab:many", "quiet", key="resamples")
    return survey_status(resamples, doing, "resamples") or row(more)


def _on_request(record: RaceRecord) -> Node:
    race, others = record.race, len(record.models) - 1
    parts = []
    if others:
        title = ngettext("The other final model", "The other final models", others)
        parts.append(disclosure("others", title, holder("other-models")))
    plot = residual_plot(race, record.models[0].features)
    parts.append(disclosure("residuals", _("Residual plot"), plot))
    wild = record.wild_cell and record.wild_cell.note
    if notes := [note for note in record.notes if note != wild]:
        title = ngettext("{n} note on the data", "{n} notes on the data", len(notes))
        leaking = bool(race.family.giveaways())  # which no one should have to ask about
        parts.append(disclosure("data-notes", title, bullets(notes), opened=leaking))
    downloads = {
        "report": _("Report (HTML)"),
        "csv": _("Result (CSV)"),
        "json": _("Result (JSON)"),
        "rows": _("Rows (CSV)"),
        "script": _("scikit-learn script"),
    }
    buttons = (
        button(text, "download", kind, key=f"get-{kind}") for kind, text in downloads.items()
    )
    return [parts, disclosure("downloads", _("Downloads"), row(buttons))]
