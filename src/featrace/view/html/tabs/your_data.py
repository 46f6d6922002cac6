"""Your data: choose a table, see how each column was read, and race it."""

import htpy as h
from htpy import Node

from featrace.analysis.notes import preparation_notes
from featrace.data.examples import EXAMPLES
from featrace.data.table import PAGE_LIMITS, AmbiguousNumbers, Column
from featrace.lab.scene import Scene
from featrace.lab.session import Upload
from featrace.lab.user_table import Draft
from featrace.messages import InputError, _, ngettext
from featrace.plain_text import shortened
from featrace.view.html.controls import options
from featrace.view.html.slots import Slot, Slots, html
from featrace.view.html.widgets import button, card, complaint, grid, hint, row, working

PREVIEW_LETTERS = 24


def slots(scene: Scene) -> Slots:
    upload, draft = scene.session.upload, scene.results
    below: Node = None
    if upload and draft is None:
        below = working(_("Reading the table"), button(_("Cancel"), "reading", "cancel:"))
    elif upload and isinstance(draft, InputError):
        ambiguous = isinstance(draft, AmbiguousNumbers) or upload.decimal
        back = button(_("Back"), "reading", "sheet:") if upload.sheet else None
        below = card(
            upload.name, complaint(draft), row(_decimal(upload) if ambiguous else None, back)
        )
    elif isinstance(draft, Draft):
        below = _preview(draft)
    return {"upload": Slot(html(_chooser(scene.session.file_complaint), below))}


def _chooser(refusal: str) -> Node:
    limits = _(
        "CSV, TSV or xlsx, with the column names above the rows: up to {features} features and "
        "{cells} million cells. Nothing leaves your browser.",
        features=PAGE_LIMITS.features,
        cells=PAGE_LIMITS.cells // 1_000_000,
    )
    paste = _("…or drop a file on the page, or paste cells from a spreadsheet here")
    return card(
        _("Race your own table"),
        hint(limits),
        h.div(".chooser")[
            h.label(".button.primary")[_("Choose a file"), h.input("#file.unseen", type="file")],
            h.textarea("#paste", rows=2, placeholder=paste, aria_label=paste),
        ],
        complaint(refusal) if refusal else None,
        row(
            h.span(".hint")[_("Or try a real table:")],
            (button(_(one.title), "example", key, "quiet") for key, one in EXAMPLES.items()),
        ),
    )


def _preview(draft: Draft) -> Node:
    upload, table, dataset = draft.upload, draft.table, draft.dataset
    names = {str(place): column.name for place, column in enumerate(table.columns)}
    target = next(place for place, name in names.items() if name == draft.target)
    sheets = {name: name for name in table.sheets}
    shuffle = h.input(
        "#shuffle",
        type="checkbox",
        checked=upload.shuffle,
        data_action="reading",
        data_key="shuffle",
    )
    if isinstance(dataset, InputError):
        outcome = complaint(dataset)
    else:
        size = ngettext("{n} feature", "{n} features", len(dataset.names))
        rows = ngettext("{n} row", "{n} rows", len(dataset.y))
        outcome = [
            row(
                button(_("Race this table"), "race-table", "", "primary"), hint(f"{size} · {rows}")
            ),
            h.ul(".notes")[
                (h.li[str(note)] for note in (*table.notes, *preparation_notes(dataset)))
            ],
        ]
    titles = [_("Column"), _("Use"), _("Read as"), _("First cells")]
    lines = [_line(draft, place, column) for place, column in enumerate(table.columns)]
    return card(
        upload.name,
        hint(upload.credit) if upload.credit else None,
        row(
            _menu(_("Target"), "column", "target:", names, target),
            _menu(_("Sheet"), "reading", "sheet", sheets, table.sheet)
            if sheets.keys() - {table.sheet}
            else None,
            _decimal(upload) if upload.decimal else None,
            h.label(".check")[shuffle, _("Shuffle rows")],
        ),
        outcome,
        grid(_("Columns"), titles, lines, "wordy columns"),
    )


def _line(draft: Draft, place: int, column: Column) -> list[Node]:
    cells = (shortened(text, PREVIEW_LETTERS) for text in column.preview)
    preview = h.span(".hint")[" | ".join(cells)]
    if column.name == draft.target:
        return [column.name, h.b[_("target")], _kind(column), preview]
    uses = {"in": _("feature"), "keep": _("force in"), "out": _("leave out")}
    use = h.select(
        id=f"use-{place}",
        data_action="column",
        data_key=f"use:{place}",
        aria_label=_("Use of {name}", name=column.name),
        disabled=column.kind == "aside" and not column.can_return,
    )[options(uses, draft.use(column))]
    category: Node = None
    if column.can_be_category and column.kind in ("number", "faulty"):
        box = h.input(
            id=f"category-{place}",
            type="checkbox",
            checked=column.name in draft.upload.categories,
            data_action="column",
            data_key=f"category:{place}",
            aria_label=_("Treat {name} as a category", name=column.name),
        )
        category = h.label(".check")[box, _("as a category")]
    return [column.name, use, [h.span[_kind(column)], category], preview]


def _kind(column: Column) -> str:
    if column.kind == "number":
        kind = _("numbers")
    elif column.kind == "category":
        kind = _("a category of {n} levels", n=column.levels)
    else:
        kind = column.reason
    empty = ngettext("{n} empty cell", "{n} empty cells", column.missing)
    return f"{kind} ({empty})" if column.missing else kind


def _decimal(upload: Upload) -> Node:
    marks = {"": _("not chosen"), ".": _("point: 1.5"), ",": _("comma: 1,5")}
    return _menu(_("Decimal mark"), "reading", "decimal", marks, upload.decimal or "")


def _menu(title: str, action: str, key: str, titles: dict[str, str], chosen: str) -> Node:
    name = f"choose-{key.strip(':')}"
    menu = h.select(id=name, data_action=action, data_key=key)[options(titles, chosen)]
    return h.span(".check")[h.label(for_=name)[title], menu]
