"""A track's small plot of held-out predictions against what really happened."""

import htpy as h
import numpy as np
from htpy import Node

from featrace.analysis.diagnostics import Predictions
from featrace.analysis.named_race import NamedRace
from featrace.engine.arrays import Floats
from featrace.messages import _
from featrace.view.html.slots import Filler, Slot, Slots
from featrace.view.text.names import label
from featrace.view.text.numbers import percent, plain


def skeleton(method: str, fill: Filler) -> Node:
    """The title is the text equivalent, and explains the plot under the pointer too."""
    return h.figure(".fit")[
        h.svg(role="img", viewBox="0 0 100 100")[
            fill(h.title, f"{method}-fit-title"),
            fill.open(h.path, f"{method}-fit-guide", "ideal"),
            fill.open(h.path, f"{method}-fit-dots", "points"),
        ],
        fill(h.figcaption, f"{method}-fit-caption", aria_hidden="true"),
    ]


def slots(race: NamedRace, method: str, predictions: Predictions | None) -> Slots:
    """Until the predictions are there, the points stay where they were."""
    classes = race.dataset.classes
    filled = {
        f"{method}-fit-title": Slot(_("Held-out predictions")),
        f"{method}-fit-guide": Slot(None, {"d": "M50 0V100" if classes else "M0 100L100 0"}),
        f"{method}-fit-caption": Slot(_("yes and no") if classes else _("guess vs real")),
    }
    if predictions:
        dots, description = _plotted(race, *predictions)
        filled[f"{method}-fit-title"] = Slot(description)
        filled[f"{method}-fit-dots"] = Slot(None, {"d": dots})
    return filled


def _plotted(race: NamedRace, actual: Floats, predicted: Floats) -> tuple[str, str]:
    if classes := race.dataset.classes:
        across = predicted
        up = 0.1 + 0.5 * actual + 0.3 * (np.arange(len(actual)) * 0.618034 % 1)
        rest, event = (predicted[actual == y].sum() / max(1, (actual == y).sum()) for y in (0, 1))
        description = _(
            "On held-out rows, the predicted chance of “{event}” averages {high} where it "
            "happened, and {low} where it did not.",
            event=label(race, classes[1]),
            high=percent(event),
            low=percent(rest),
        )
    else:
        low, reach = actual.min(), np.ptp(actual) or 1.0
        across, up = (actual - low) / reach, (predicted - low) / reach
        description = _(
            "Held-out predictions against real values. On average they miss by {miss}.",
            miss=plain(float(np.abs(predicted - actual).mean()), 3),
        )
    xs, ys = np.rint(4 + 92 * np.array([across, 1 - up]).clip(0, 1)).astype(int).tolist()
    return "".join(map("M{} {}h.01".format, xs, ys)), description
