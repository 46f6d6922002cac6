"""Paragraphs and tables in a fixed-width font. A user's text can never become a control code."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from unicodedata import combining, east_asian_width

from featrace.plain_text import printable
from featrace.view.text.tables import TextTable

_COLOURS = {"forward": "1;34", "backward": "1;31", "stepwise": "1;32", "bold": "1", "dim": "2"}
_NUMBER = re.compile(r"(★ )?[-−+\d.e% ±–∞]*")


class Layout:
    def __init__(self, width: int, *, colour: bool) -> None:
        self.width, self.colour = max(width, 40), colour

    def paint(self, text: str, style: str) -> str:
        known = self.colour and style in _COLOURS
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if known else text

    def paragraph(self, *sentences: object, indent: int = 0) -> str:
        text = printable(" ".join(filter(None, map(str, sentences))))
        lines = textwrap.wrap(text, self.width - indent, break_on_hyphens=False)
        return ("\n" + " " * indent).join(lines)

    def table(self, table: TextTable, styles: Sequence[str] = ()) -> str:
        """Numbers stand to the right, and a last column of text wraps. `styles` colour each row."""
        cells = [[printable(text) for text in row] for row in (table.titles, *table.rows)]
        columns = list(zip(*cells, strict=True))
        widths = [max(map(_width, column)) for column in columns]
        numeric = [all(map(_NUMBER.fullmatch, column[1:])) for column in columns]
        numeric[0] = False
        indent = min(sum(widths[:-1]) + 2 * len(widths[:-1]), self.width - 20)
        lines = []
        for place, row in enumerate(cells):
            first, *rest = map(_padded, row, widths, numeric)
            if rest and not numeric[-1]:
                rest[-1] = self.paragraph(row[-1], indent=indent)
            if place and styles:
                first = self.paint(first, styles[place - 1])
            line = "  ".join([first, *rest]).rstrip()
            lines.append(line if place else self.paint(line, "dim"))
        return "\n".join(filter(None, lines))


def lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def blocks(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))


def _padded(text: str, width: int, right: bool) -> str:
    space = " " * (width - _width(text))
    return space + text if right else text + space


def _width(text: str) -> int:
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
