"""Your data: give a table, see how it was read, and race it."""

import htpy as h
from htpy import Node

from featrace.data.dataset import Dataset
from featrace.data.examples import EXAMPLES
from featrace.data.table import PAGE_LIMITS, Question, TwoReadings
from featrace.lab import data_sets
from featrace.lab.choices import last, values
from featrace.lab.drafts import Draft
from featrace.lab.job_runner import Cancelled
from featrace.lab.scene import Scene
from featrace.lab.table_file import OWN, ChosenTable
from featrace.lab.your_data import on_show
from featrace.messages import InputError, _, listing, ngettext
from featrace.view.html import table_choices
from featrace.view.html.slots import Slot, Slots, html
from featrace.view.html.widgets import button, card, complaint, hint, row, working


def slots(scene: Scene) -> Slots:
    draft = on_show(scene)
    table: Node = None
    if draft:
        table = _table(scene, draft)
    elif not scene.state.simulated:
        table = complaint(scene.draft) if scene.draft else working(_("Reading the table"))
    # In a slot of its own: if it were redrawn while its dialog is open, the file would be lost.
    file = h.input("#file.unseen", type="file", aria_label=_("Choose a file"))
    return {"file-holder": Slot(html(file)), "upload": Slot(html(_chooser(scene, draft), table))}


def _chooser(scene: Scene, shown: Draft | None) -> Node:
    tables = scene.session.tables
    limits = _(
        "CSV, TSV or xlsx, with the column names above the rows: up to {features} features and "
        "{cells} million cells. Nothing leaves your browser.",
        features=PAGE_LIMITS.features,
        cells=PAGE_LIMITS.cells // 1_000_000,
    )
    paste = _("…or drop a file on the page, or paste cells from a spreadsheet here")
    arriving = tables.arriving and not (shown and shown is scene.arrival)
    return card(
        _("Race your own table"),
        hint(limits),
        h.div(".chooser")[
            h.label(for_="file", class_=["button", {"primary": not shown}])[_("Choose a file")],
            h.textarea("#paste", rows=1, placeholder=paste, aria_label=paste),
        ],
        complaint(tables.refusal) if tables.refusal else None,
        _unread(scene, tables.arriving) if tables.arriving and arriving else None,
        _other_tables(scene),
    )


def _unread(scene: Scene, source: ChosenTable) -> Node:
    """A file that is still being read, or that could not be. The table before it stays."""
    if scene.arrival is None:
        return working(_("Reading the table"), button(_("Cancel"), "cancel-file"))
    error = scene.arrival.dataset if isinstance(scene.arrival, Draft) else scene.arrival
    cause: Node
    if isinstance(error, TwoReadings):
        cause, ways = h.p(role="alert")[str(error.question)], table_choices.ways(error.question)
    else:
        cause, ways = complaint(error), table_choices.other_readings(source)
    title = h.b[source.file.name, f" ({sheet})" if (sheet := last(source.chosen, "sheet")) else ""]
    return h.div(".unread")[
        title, cause, row(ways, button(_("Cancel"), "cancel-file", "", "quiet"))
    ]


def _other_tables(scene: Scene) -> Node:
    session = scene.session
    tables, titles = session.tables, data_sets.menu(session)
    keys = [*tables.built_in, *(key for key in EXAMPLES if key not in tables.built_in)]
    back: Node = None
    if tables.own and tables.arriving and on_show(scene) is scene.arrival is not None:
        back = button(_("Back to {name}", name=titles[OWN]), "cancel-file", "", "quiet")
    elif tables.own and scene.state.data != OWN:
        back = button(_("Back to {name}", name=titles[OWN]), "data", OWN, "quiet")
    elif tables.own and tables.replaced:
        earlier = _("Back to the earlier {name}", name=tables.replaced.file.name)
        back = button(earlier, "earlier-table", "", "quiet")
    examples = (
        button(titles[key], "data", key, "quiet", key=f"table-{place}")
        for place, key in enumerate(keys)
    )
    return row(row(h.span(".hint")[_("Or try a real table:")], examples), back, classes="apart")


def _table(scene: Scene, draft: Draft) -> Node:
    raced = draft is scene.draft
    real = data_sets.example(scene.session) if raced else None
    users = not raced or scene.state.data == OWN
    if real:
        origin = f"{real.credit} · {_(real.licence)}"
    else:
        origin = "" if users else _("This table came inside the page.")
    race = button(_("Race this table"), "race-table", "", "primary")
    return h.section(".card.prose.table-card")[
        row(h.h2[draft.source.file.name], hint(origin), classes="apart"),
        row(
            row(table_choices.target(draft), table_choices.sheet(draft) if users else None),
            row(_size(draft), race) if raced and not _trouble(scene, draft) else None,
            classes="apart",
        ),
        complaint(trouble) if (trouble := _trouble(scene, draft)) else None,
        _preparing(draft, raced),
        _notes(scene, draft, users),
        table_choices.more(draft, reading=users),
        table_choices.columns(draft, real.meanings if real else {}),
    ]


def _trouble(scene: Scene, draft: Draft) -> InputError | None:
    error = scene.failure if draft is scene.draft else draft.dataset
    return error if isinstance(error, InputError) and not isinstance(error, Cancelled) else None


def _preparing(draft: Draft, raced: bool) -> Node:
    cancel = None if raced else button(_("Cancel"), "cancel-file", key="stop-reading")
    return working(_("Reading the table"), cancel) if draft.dataset is None else None


def _size(draft: Draft) -> Node:
    if not isinstance(draft.dataset, Dataset):
        return None
    features = ngettext("{n} feature", "{n} features", len(draft.dataset.names))
    rows = ngettext("{n} row", "{n} rows", len(draft.dataset.y))
    return hint(f"{rows} · {features}")


def _notes(scene: Scene, draft: Draft, users: bool) -> Node:
    notes = list(draft.dataset.notes if isinstance(draft.dataset, Dataset) else draft.table.notes)
    if scene.race and draft is scene.draft and scene.race.dataset.related:
        notes.append(scene.race.plan.describe())
    if slow := data_sets.slow_warning(scene):
        notes.insert(0, slow)
    items: list[Node] = []
    for note in notes:
        ways: Node = None
        # Only whoever has the file can have it read in another way.
        if isinstance(note, Question) and (users or note not in draft.table.notes):
            ways = table_choices.ways(note, draft)
        items.append([str(note), " ", ways])
    if rows := values(draft.chosen, "exclude-row"):
        text = ngettext(
            "Put row {rows} back", "Put rows {rows} back", len(rows), rows=listing(rows)
        )
        items.append(button(text, "choose", "exclude-row:", "quiet"))
    return h.ul(".notes")[(h.li[item] for item in items)]
