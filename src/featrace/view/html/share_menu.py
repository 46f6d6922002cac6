"""The Share menu of the full lab."""

import htpy as h
from htpy import Node

from featrace.lab.scene import Scene
from featrace.messages import _
from featrace.view.html.settings_menu import OFFLINE_FILE
from featrace.view.html.slots import Filler, Slot, Slots
from featrace.view.html.widgets import button


def draw(fill: Filler) -> Node:
    return h.div("#share.menu", popover=True, role="group", aria_label=_("Share"))[
        h.div(".row")[
            fill(h.button, "copy-link", data_action="copy", value="link"),
            fill(h.button, "copy-embed", data_action="copy", value="embed"),
        ],
        fill(h.p, "share-note", "hint"),
        h.div(".row")[
            button(_("Worksheet"), "show", "sheet:worksheet", closes="share"),
            button(_("Answer key"), "show", "sheet:key", closes="share"),
        ],
        h.div(".row")[
            button(_("Download rows (CSV)"), "download", "rows"),
            button(_("Copy scikit-learn script"), "copy", "script"),
        ],
        h.p(".hint")[
            _(
                "The script reads the downloaded rows. To race a sample's rows again, turn off "
                "“Shuffle rows” under Your data, or pass --no-shuffle."
            )
        ],
        h.div("#copied", hidden=True)[
            h.p("#copied-note", role="status"),
            h.textarea("#copied-text", readonly=True, rows=3, aria_labelledby="copied-note"),
        ],
        h.a(".hosted", href=OFFLINE_FILE, download=True)[_("Download the offline file")],
    ]


def slots(scene: Scene) -> Slots:
    note = _("Your own table never goes into a link.") if scene.session.racing_own else ""
    return {
        "copy-link": Slot(_("Copy link")),
        "copy-embed": Slot(_("Copy embed code")),
        "share-note": Slot(note),
    }
