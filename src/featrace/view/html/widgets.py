"""Small pieces of markup that the panels share."""

from collections.abc import Iterable, Sequence

import htpy as h
from htpy import Node

from featrace.view.text.names import method_name


def button(
    text: str,
    action: str,
    value: str = "",
    classes: str = "",
    *,
    key: str = "",
    **states: str,
) -> Node:
    """A button with an id (or `key`), so that it keeps the focus when its panel is drawn again."""
    return h.button(
        id=f"do-{key or f'{action}-{value}'}",
        type="button",
        class_=classes or False,
        data_action=action,
        value=value or False,
        **states,
    )[text]


def row(*content: Node, classes: str = "") -> Node:
    return h.div(class_=["row", classes])[content]


def card(title: Node, *content: Node) -> Node:
    return h.section(".card.prose")[h.h2[title], content]


def side_by_side(*cards: Node) -> Node:
    return h.div(".side-by-side")[cards]


def hint(*sentences: str) -> Node:
    text = " ".join(filter(None, sentences))
    return h.p(".hint")[text] if text else None


def complaint(text: object) -> Node:
    return h.p(".complaint", role="alert")[str(text)]


def grid(
    label: str,
    titles: Sequence[Node],
    rows: Iterable[Sequence[Node]],
    classes: str = "",
    *,
    key: str = "",
) -> Node:
    """A table whose first column names the rows. If too wide, it scrolls, by keyboard too.

    With a `key`, it keeps the focus when it is drawn again.
    """
    return h.div(".scroll", id=key or False, tabindex=0, role="group", aria_label=label)[
        h.table(class_=["grid", classes])[
            h.thead[h.tr[(h.th(scope="col")[title] for title in titles)]],
            h.tbody[
                (
                    h.tr[h.th(scope="row")[first], (h.td[cell] for cell in rest)]
                    for first, *rest in rows
                )
            ],
        ]
    ]


def disclosure(key: str, title: str, *content: Node, opened: bool = False) -> Node:
    """Detail on request. A `key` keeps it open, and focused, when its panel is drawn again."""
    summary = h.summary(id=bool(key) and f"{key}-title")[title]
    return h.details(".more", id=key or False, open=opened)[summary, content]


def bullets(items: Iterable[object]) -> Node:
    listed = [h.li[str(item)] for item in items]
    return h.ul(".notes")[listed] if listed else None


def holder(slot: str) -> Node:
    """Room for an inner slot, which changes without the controls around it being drawn again."""
    return h.div(id=slot)


def method_label(method: str) -> Node:
    return h.b(class_=["method", method])[method_name(method)]


def working(text: str, cancel: Node = None) -> Node:
    """A progress bar, which the page moves without drawing anything else."""
    return h.div(".working")[h.label[text, h.progress(".work", max=1, value=0)], cancel]
