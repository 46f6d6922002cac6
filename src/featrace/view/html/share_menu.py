"""The Share menu of the full lab."""

import htpy as h
from htpy import Node

from featrace.lab import data_sets
from featrace.lab.scene import Scene
from featrace.lab.table_file import OWN
from featrace.messages import InputError, _
from featrace.view.html.slots import Filler, Slot, Slots
from featrace.view.html.widgets import button

_NEED_ROWS = ("worksheet", "key", "offline", "report", "rows", "script")


def draw(fill: Filler) -> Node:
    def item(name: str, text: str, action: str, value: str, **more: str) -> Node:
        return fill.open(h.button, f"share-{name}", data_action=action, value=value, **more)[text]

    return [
        h.div("#share.menu", popover=True, role="group", aria_label=_("Share"))[
            h.button(".close", popovertarget="share")[_("Close")],
            h.div(".items")[
                button(_("Copy link"), "copy", "link"),
                button(_("Copy embed code"), "copy", "embed"),
                fill(h.p, "share-note", "hint"),
                item("offline", _("Save as an offline file"), "download", "offline"),
                fill(h.p, "offline-note", "hint"),
            ],
            h.div(".items")[
                item("worksheet", _("Worksheet"), "show", "sheet:worksheet", popovertarget="share"),
                item("key", _("Answer key"), "show", "sheet:key", popovertarget="share"),
            ],
            h.div(".items")[
                item("report", _("Download the report"), "download", "report"),
                item("rows", _("Download rows (CSV)"), "download", "rows"),
                item("script", _("Copy scikit-learn script"), "copy", "script"),
            ],
            h.div("#copied", hidden=True)[
                h.p("#copied-note", role="status"),
                h.textarea("#copied-text", readonly=True, rows=3, aria_labelledby="copied-note"),
            ],
        ],
        h.div("#saving", role="status", hidden=True)[
            h.span("#saving-note"),
            h.progress("#saving-bar", max=1, value=0, aria_labelledby="saving-note"),
            h.button("#stop-saving", data_action="download", value="")[_("Cancel")],
        ],
    ]


def slots(scene: Scene) -> Slots:
    session = scene.session
    table = None if data_sets.example(session) else data_sets.table(session)
    inside = _(
        "The table {name} is inside it, with every column, for anyone who gets the file.",
        name=table.file.name if table else "",
    )
    note = _("Your own table never goes into a link.") if scene.state.data == OWN else ""
    needy = Slot(None, {"disabled": not _has_rows(scene)})
    return {f"share-{name}": needy for name in _NEED_ROWS} | {
        "share-note": Slot(note),
        "offline-note": Slot(inside if table else ""),
    }


def _has_rows(scene: Scene) -> bool:
    """Whether what is on screen can be raced. A new table that needs mending cannot."""
    mending = scene.state.tab == "data" and not isinstance(scene.arrival, InputError | None)
    return scene.failure is None and not mending
