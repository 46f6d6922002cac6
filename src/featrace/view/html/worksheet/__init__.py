"""Worksheets and their keys, ready to print, in place of the lab."""

import htpy as h
from htpy import Node

from featrace.analysis.simulation import LIMITS
from featrace.lab.scene import Scene
from featrace.lab.worksheet import Sheets
from featrace.messages import _
from featrace.view.html.slots import Slot, Slots, html
from featrace.view.html.waiting import in_place_of
from featrace.view.html.widgets import button, complaint, hint, row
from featrace.view.html.worksheet.class_key import class_key
from featrace.view.html.worksheet.drawn_cache import remembered
from featrace.view.html.worksheet.pages import Heading, heading_of, pages
from featrace.view.text.names import listed, method_name


def slots(scene: Scene) -> Slots:
    sheets: Sheets = scene.results
    state = scene.state
    ready = len(sheets.made) == state.copies and scene.working is None
    drawn = _sheets(scene, sheets, heading_of(scene))  # even while more are to come
    body = drawn if ready else _waiting(scene, sheets)
    return {"sheet": Slot(html(_toolbar(scene, ready), body))}


def _sheets(scene: Scene, sheets: Sheets, heading: Heading) -> Node:
    key = scene.state.sheet == "key"
    if key and scene.state.copies > 1:
        return class_key(sheets.made, heading)
    return [remembered(pages, sheet, heading, key, sheets.honest) for sheet in sheets.made]


def _waiting(scene: Scene, sheets: Sheets) -> Node:
    copies = scene.state.copies
    if sheets.failure or copies == 1 or not sheets.made:
        return in_place_of(sheets.failure, _("Racing"), "sheets")
    cancel = button(_("Cancel"), "cancel", key="sheets")
    bar = h.progress(max=copies, value=len(sheets.made))
    return h.div(".working")[h.label[_("Making the sheets"), bar], cancel]


def _toolbar(scene: Scene, ready: bool) -> Node:
    """A student who has followed a link to a worksheet gets no way to its answers."""
    session, state = scene.session, scene.state
    key = state.sheet == "key"
    printing = h.button("#do-print-.primary", data_action="print", disabled=not ready)[_("Print")]
    if not (key or session.sheet_is_teachers):
        return row(printing, classes="toolbar")
    low, high = LIMITS["copies"]
    count = h.input(
        "#copies", type="number", min=low, max=high, value=state.copies, data_action="copies"
    )
    class_set = _("Ask for more sheets, and each student gets a race of their own, with one key.")
    others: list[Node] = []
    if key:
        others.append(button(_("Worksheet"), "show", "sheet:worksheet", key="other-sheet"))
    elif state.copies > 1:
        others.append(button(_("Key to the set"), "show", "sheet:key", key="other-sheet"))
    if key and ready:
        others.append(button(_("Download the key (CSV)"), "download", "key"))
    return h.div(".toolbar")[
        row(
            row(printing, h.label(".check")[_("Different sheets"), count], others),
            button(_("Close"), "show", "sheet:"),
            classes="apart",
        ),
        complaint(session.complaint) if session.complaint else None,
        hint(class_set) if state.copies == 1 else None,
        _giveaway(scene.results),
    ]


def _giveaway(sheets: Sheets) -> Node:
    """The first sheet is at the teacher's own step, which may be too late for a fair question."""
    if not (sheets.made and sheets.made[0].step and (methods := sheets.made[0].given_away)):
        return None
    return hint(
        _(
            "At step {n}, the finish on the back gives away the next move of {methods}. For a "
            "test, go back to an earlier step.",
            n=sheets.made[0].step,
            methods=listed([method_name(method) for method in methods]),
        )
    )
