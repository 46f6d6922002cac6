"""A sheet is drawn once, as soon as it is made, so that a whole set causes no long pause."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from htpy import Node
from markupsafe import Markup

from featrace.lab.worksheet import Sheet
from featrace.view.html.slots import html

_drawn: WeakKeyDictionary[Sheet, tuple[object, Markup]] = WeakKeyDictionary()


def remembered(draw: Callable[..., Node], sheet: Sheet, *arguments: object) -> Markup:
    if sheet not in _drawn or _drawn[sheet][0] != (draw, arguments):
        _drawn[sheet] = (draw, arguments), html(draw(sheet, *arguments))
    return _drawn[sheet][1]
