"""The lasso as a fourth opinion: its coefficient paths, and its picks beside the methods'."""

from functools import lru_cache

import htpy as h
import numpy as np
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.engine.lasso.penalty import Lasso
from featrace.lab.scene import Scene
from featrace.messages import InputError, _
from featrace.plain_text import shortened
from featrace.view.html.chart import Axis, Plot, legend
from featrace.view.html.slots import html
from featrace.view.html.widgets import card, complaint, grid, hint, method_label, working
from featrace.view.text.names import feature_list, listed
from featrace.view.text.numbers import fixed, plain

LABELS, HUES = 10, 5
LABEL_GAP = 0.065  # of the chart's height


def draw(scene: Scene, race: NamedRace) -> Node:
    path = scene.results.lasso
    if isinstance(path, InputError):
        return card(_("The lasso"), complaint(path))
    if path is None:
        return card(_("The lasso"), working(_("Following the lasso's path")))
    picks: list[tuple[Node, frozenset[int]]] = [(h.b[_("Lasso")], path.features)]
    for method in race.tracks:
        if look := scene.look(method):
            picks.append((method_label(method), look.features))
    if scene.finished and race.truth is not None:
        picks.append((h.b[_("Truth")], race.truth))
    rows = [[who, str(len(model)), feature_list(race, model)] for who, model in picks]
    running = _("The methods are shown as they stand; finish the race to compare their endings.")
    return card(
        _("The lasso: a fourth opinion"),
        _chart(race, path, scene.state.lang),
        grid(_("Picks"), [_("Method"), _("Size"), _("Features")], rows, "wordy"),
        None if scene.finished else hint(running),
    )


@lru_cache(maxsize=1)  # the race's steps do not change it
def _chart(race: NamedRace, path: Lasso, language: str) -> str:
    # Coefficients are straight between knots on this scale, as in the textbook's figure.
    sizes = np.abs(path.coefficients).sum(axis=1)
    whole = float(sizes[-1]) or 1.0
    across = sizes / whole
    x = Axis(_("Total size of the coefficients, as a share of least squares'"), 0, 1)
    plot = Plot(x, Axis.around(_("Standardised coefficient"), path.coefficients.ravel()))
    largest = np.argsort(-np.abs(path.coefficients[-1]))[:LABELS].tolist()
    largest.sort(key=lambda column: path.coefficients[-1, column])
    hues = {column: f"hue-{place % HUES}" for place, column in enumerate(largest)}
    lines = [
        plot.line(across, line, f"{'picked' if path.chosen[c] else 'unpicked'} {hues.get(c, '')}")
        for c, line in enumerate(path.coefficients.T)
    ]
    cut = float(np.abs(path.chosen).sum()) / whole
    lines.append(plot.line([cut, cut], [plot.y.start, plot.y.end], "cut"))
    order = listed([race.dataset.names[feature] for feature in path.entry_order], most=10)
    summary = _(
        "The lasso shrinks every coefficient with a penalty. As the penalty eases, from left to "
        "right, features enter in this order: {order}. The folds choose a penalty of {alpha}, "
        "where CV R² is {score}.",
        order=order or "–",
        alpha=plain(path.alpha, 3),
        score=fixed(path.cv_r2),
    )
    keys = [
        ("line picked", _("picked")),
        ("line unpicked", _("left out")),
        ("line cut", _("the penalty that CV chooses")),
    ]
    figure = plot.figure(summary, plot.layer(lines), _labels(race, path, plot, hues))
    return html(h.p[summary], h.div(".labelled")[figure], legend(keys))


def _labels(race: NamedRace, path: Lasso, plot: Plot, hues: dict[int, str]) -> Node:
    """Names at the ends of the largest lines, in order, moved apart where they would touch."""
    ends, names = path.coefficients[-1], race.dataset.column_names
    largest = list(hues)
    gap = LABEL_GAP * (plot.y.end - plot.y.start)
    stairs = gap * np.arange(len(largest))
    level = ends[largest] - stairs  # the labels are far enough apart where this never falls
    spread = (np.maximum.accumulate(level) + np.minimum.accumulate(level[::-1])[::-1]) / 2
    heights = spread.clip(plot.y.start, plot.y.end - stairs[-1]) + stairs
    # Of a long `feature=level`, the level is what tells the lines apart.
    short = [name if len(name) <= 10 else name.rpartition("=")[2] for name in names]
    short = [shortened(name, 10) for name in short]
    return [
        plot.label(1, y, short[c], f"end {hues[c]}") for c, y in zip(largest, heights, strict=True)
    ]
