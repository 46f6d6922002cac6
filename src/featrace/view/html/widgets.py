"""Small pieces of markup that the panels share."""

from collections.abc import Iterable, Sequence

import htpy as h
from htpy import Node

from featrace.view.text.names import method_name


def button(
    text: str, action: str, value: str = "", classes: str = "", *, key: str = "", closes: str = ""
) -> Node:
    """A button with an id (or `key`), so that it keeps the focus when its panel is drawn again."""
    return h.button(
        id=f"do-{key or f'{action}-{value}'}",
        type="button",
        class_=classes or False,
        data_action=action,
        value=value or False,
        popovertarget=closes or False,
    )[text]


def row(*content: Node, classes: str = "") -> Node:
    return h.div(class_=["row", classes])[content]


def card(title: Node, *content: Node) -> Node:
    return h.section(".card.prose")[h.h2[title], content]


def hint(*sentences: str) -> Node:
    return h.p(".hint")[" ".join(filter(None, sentences))]


def complaint(text: object) -> Node:
    return h.p(".complaint", role="alert")[str(text)]


def grid(
    label: str, titles: Sequence[Node], rows: Iterable[Sequence[Node]], classes: str = ""
) -> Node:
    """A table whose first column names the rows. If too wide, it scrolls, by keyboard too."""
    return h.div(".scroll", tabindex=0, role="group", aria_label=label)[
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


def disclosure(key: str, title: str, *content: Node) -> Node:
    """Detail on request. Its id keeps it open, and focused, when its panel is drawn again."""
    return h.details(id=key)[h.summary(id=f"{key}-title")[title], content]


def method_label(method: str) -> Node:
    return h.b(class_=["method", method])[method_name(method)]


def working(text: str, cancel: Node = None) -> Node:
    """A progress bar, which the page moves without drawing anything else."""
    return h.div(".working")[h.label[text, h.progress(".work", max=1, value=0)], cancel]
