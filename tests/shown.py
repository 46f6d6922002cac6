"""Read the tables and charts of results back from their markup."""

import re
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import numpy as np

from featrace.view.html.chart import SIDE

VOID = {"meta", "input", "link", "br"}


class Shown(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self._builder = TreeBuilder()
        self.feed(f"<root>{markup}</root>")
        self.root = self._builder.close()

    def handle_starttag(self, tag, attributes):
        self._builder.start(tag, dict(attributes))
        if tag in VOID:
            self._builder.end(tag)

    def handle_endtag(self, tag):
        self._builder.end(tag)

    def handle_data(self, data):
        if self.cdata_elem is None:
            self._builder.data(data)

    @property
    def text(self):
        return text_of(self.root)

    def all(self, classes):
        return with_classes(self.root, classes)

    def table(self, label):
        """By row and column title, the first table whose label starts so."""
        tables = (one for one in self.all("scroll") if one.get("aria-label").startswith(label))
        titles, *rows = ([text_of(cell) for cell in row] for row in next(tables).iter("tr"))
        return {row[0]: dict(zip(titles[1:], row[1:], strict=True)) for row in rows}

    def chart(self, y_title):
        """The last chart whose upright axis starts so."""
        return Chart([one for one in self.all("plot") if text_of(one[0]).startswith(y_title)][-1])


class Chart:
    def __init__(self, element):
        self.element = element

    def marks(self, classes):
        """The (x, y) of a mark's points, read off the ticks as a reader would."""
        path = with_classes(self.element, classes)[0].get("d").replace("h.01", "")
        across, down = np.array(re.findall(r"-?\d+", path), float).reshape(-1, 2).T / SIDE
        return np.column_stack([self._read("x", across), self._read("y", down)])

    def _read(self, axis, shares):
        ticks = with_classes(self.element, axis)
        places = [float(tick.get(axis).rstrip("%")) / 100 for tick in ticks]
        return np.polyval(np.polyfit(places, [number(tick.text) for tick in ticks], 1), shares)


def with_classes(element, classes):
    wanted = set(classes.split())
    return [one for one in element.iter() if wanted <= set((one.get("class") or "").split())]


def text_of(element):
    return "".join(element.itertext()).strip()


def number(text):
    """The first one in some text."""
    return float(re.search(r"-?[\d.]+(e-?\d+)?", text.replace("−", "-").replace(",", ""))[0])
