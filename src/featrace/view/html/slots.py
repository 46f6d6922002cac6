"""How the view talks to the page: a fixed skeleton, and slots that a move writes into."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar, cast

from htpy import BaseElement, Element, Node, fragment
from markupsafe import Markup, escape

Attributes = Mapping[str, str | bool]
E = TypeVar("E", bound=BaseElement)


class Slot(NamedTuple):
    """What one element shows. A plain string is text; only Markup is HTML."""

    content: str | None = None  # None leaves the children alone
    attributes: Attributes = {}  # False removes one


Slots = dict[str, Slot]  # by element id


class Skeleton(NamedTuple):
    """Markup with slots in it, drawn again only when its shape changes."""

    shape: str  # kept on its element, in `data-shape`
    draw: Callable[[], str]


class Filler:
    """Draws the elements of a skeleton with their slots filled in."""

    def __init__(self, slots: Slots) -> None:
        self.slots = slots  # one that is missing stays empty until a later frame

    def open(self, element: E, slot: str, classes: str = "", **attributes: str | bool) -> E:
        fixed = {"id": slot, "class": classes or False}
        return cast(E, element(fixed, self.slots.get(slot, Slot()).attributes, **attributes))

    def __call__(self, element: Element, slot: str, classes: str = "", **more: str | bool) -> Node:
        return self.open(element, slot, classes, **more)[self.slots.get(slot, Slot()).content]


def html(*nodes: Node) -> Markup:
    return Markup(fragment[nodes])


def flag(on: bool) -> str:
    """The value of an ARIA state."""
    return "true" if on else "false"


def either(wide: str, narrow: str) -> str:
    """Text with a shorter form for narrow screens."""
    if wide == narrow:
        return wide
    return Markup(
        f'<span class="wide">{escape(wide)}</span><span class="narrow">{escape(narrow)}</span>'
    )
