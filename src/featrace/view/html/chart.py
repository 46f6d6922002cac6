"""Charts as SVG that fits any width: marks stretch with the frame, while text and dots do not."""

from collections.abc import Iterable, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

import htpy as h
import numpy as np
from htpy import Node

from featrace.engine.arrays import Floats
from featrace.engine.rules import Rule
from featrace.messages import _
from featrace.view.text.names import rule_name
from featrace.view.text.numbers import plain

Numbers = Floats | Sequence[float]
SIDE = 1000  # of the square that marks are drawn in


class Axis(NamedTuple):
    title: str
    start: float  # at the left, or the bottom
    end: float
    labels: Sequence[tuple[float, str]] | None = None

    @classmethod
    def around(cls, title: str, values: Numbers) -> "Axis":
        low, high = float(np.min(values)), float(np.max(values))
        margin = 0.06 * (high - low) or 0.06 * abs(high) or 1.0
        return cls(title, low - margin, high + margin)

    @classmethod
    def whole(cls, title: str, low: int, high: int) -> "Axis":
        """For a count, such as a model's size."""
        stride = next((k for k in (1, 2, 5, 10, 20, 50, 100) if high - low < 11 * k), 200)
        labels = [(float(n), str(n)) for n in range(low, high + 1) if n % stride == 0]
        return cls(title, low - 0.6, high + 0.6, labels)

    def share(self, values: Numbers) -> Floats:
        shares: Floats = (np.asarray(values, dtype=float) - self.start) / (self.end - self.start)
        return shares

    def ticks(self) -> Sequence[tuple[float, str]]:
        """Three to five round numbers."""
        if self.labels is not None:
            return self.labels
        low, high = sorted((self.start, self.end))
        unit = 10.0 ** floor(log10((high - low) / 5))
        step = next(unit * k for k in (1, 2, 5, 10) if (high - low) / (unit * k) <= 5.2)
        places = [k * step for k in range(ceil(low / step), floor(high / step) + 1)]
        return [(place, _tick(place, step)) for place in places]


class Plot(NamedTuple):
    x: Axis
    y: Axis

    def dots(self, xs: Numbers, ys: Numbers, classes: str) -> Node:
        """Any number of dots in one element: strokes too short to be more than their round ends."""
        return h.path(class_=f"dots {classes}", d=self.spots(xs, ys))

    def spots(self, xs: Numbers, ys: Numbers) -> str:
        return self._path("M{} {}h.01", xs, ys)

    def line(self, xs: Numbers, ys: Numbers, classes: str) -> Node:
        return h.path(class_=f"line {classes}", d="M" + self._path("{} {} ", xs, ys))

    def uprights(self, xs: Numbers, lows: Numbers, highs: Numbers, classes: str) -> Node:
        """A vertical stroke at each x, all in one element."""
        ends = self._path("{} {}|", np.repeat(xs, 2), np.column_stack([lows, highs]).ravel())
        points = iter(ends.split("|"))
        return h.path(class_=f"line {classes}", d="".join(map("M{}L{}".format, points, points)))

    def label(self, x: float, y: float, text: str, classes: str = "") -> Node:
        across, up = float(self.x.share([x])[0]), float(self.y.share([y])[0])
        place = {"x": f"{across:.1%}", "y": f"{1 - up:.1%}"}
        return h.text(place, class_=f"label {classes}")[text]

    @staticmethod
    def layer(*marks: Node) -> Node:
        return h.svg(viewBox=f"0 0 {SIDE} {SIDE}", preserveAspectRatio="none")[marks]

    def axes(self) -> Node:
        nodes = []
        for place, text in self.y.ticks():
            at = f"{1 - self.y.share([place])[0]:.1%}"
            nodes += [h.line(x1=0, x2="100%", y1=at, y2=at), h.text(".y", x=-6, y=at)[text]]
        for place, text in self.x.ticks():
            nodes.append(
                h.text(".x", x=f"{self.x.share([place])[0]:.1%}", y="100%", dy="1.3em")[text]
            )
        return h.g(".axes")[nodes]

    def figure(self, description: str, *content: Node, area: Node = None) -> Node:
        """The chart with its titles. `description` is its text equivalent."""
        widest = max((len(text) for _place, text in self.y.ticks()), default=0)
        drawing = h.svg(role="img", aria_label=description)[self.axes(), content]
        return h.div(".plot", data_margin=min(max(widest, 3), 9))[
            h.p(".y-title", aria_hidden="true")[self.y.title],
            h.div(".area")[drawing, area],
            h.p(".x-title", aria_hidden="true")[self.x.title],
        ]

    def _path(self, form: str, xs: Numbers, ys: Numbers) -> str:
        shares = np.array([self.x.share(xs), 1 - self.y.share(ys)]).clip(-1000, 1000)
        across, down = np.rint(shares * SIDE).astype(int).tolist()
        return "".join(map(form.format, across, down))


def score_title(rule: Rule) -> str:
    if rule.higher_is_better:
        return _("{rule} (higher is better)", rule=rule_name(rule))
    return _("{rule} (lower is better)", rule=rule_name(rule))


def captioned(title: str, *content: Node) -> Node:
    return h.figure[h.figcaption[h.b[title]], content]


def legend(entries: Iterable[tuple[str, str]]) -> Node:
    """(classes, text) for each kind of mark. Lines differ by their dashes as well as by colour."""
    return h.ul(".legend")[
        (
            h.li[h.svg(aria_hidden="true")[h.path(class_=classes, d=_swatch(classes))], text]
            for classes, text in entries
        )
    ]


def bar(share: float, classes: str, text: str) -> Node:
    """A bar with its figure beside it, for a table's cell."""
    return _in_cell(f"bar {classes}", text, h.rect(width=_along(share), height="100%", rx=2))


def whisker(shares: Sequence[float] | None, classes: str, text: str) -> Node:
    """Likewise a dot on a line, from where the line starts, the dot is, and the line ends."""
    marks = []
    if shares:
        low, middle, high = map(_along, shares)
        line = h.line(x1=low, x2=high, y1="50%", y2="50%", stroke="currentColor")
        marks = [line, h.circle(cx=middle, cy="50%", r=4)]
    return _in_cell(f"bar whisker {classes}", text, *marks)


def _in_cell(classes: str, text: str, *marks: Node) -> Node:
    # The attributes serve where a notebook's viewer has stripped the stylesheet.
    drawing = h.svg(aria_hidden="true", width=60, height=8, fill="currentColor")[marks]
    return h.span(class_=classes)[drawing, " ", h.span[text]]


def _along(share: float) -> str:
    return f"{min(max(share, 0), 1):.1%}"


def _swatch(classes: str) -> str:
    return "M14 7h.01" if classes.startswith("dots") else "M1 7h26"


def _tick(place: float, step: float) -> str:
    for unit, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if 1e12 > step >= unit and abs(place) > 0 and step >= 5e3:
            return plain(place / unit) + suffix
    return plain(place)
