"""How good some predictions are, in the terms that each kind of target is usually judged by."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.sorting import in_order
from featrace.jobs import Job, portion


class Measures(NamedTuple):
    error: float | None = None  # a numeric target: root mean squared, in its own units
    auc: float | None = None  # a yes-or-no target
    accuracy: float | None = None  # of guessing the event where its probability is over a half


def measure(
    actual: Sequence[Floats], predicted: Sequence[Floats], *, classes: bool
) -> Job[Measures]:
    """Of each fold's held-out rows. AUC is the folds' mean, if each has both classes."""
    y, guesses = np.concatenate(actual), np.concatenate(predicted)
    yield 1.0
    if not classes:
        return Measures(error=root_mean_square(y - guesses))
    if any(part.min() == part.max() for part in actual):
        actual, predicted = [y], [guesses]
    areas = []
    for fold in zip(actual, predicted, strict=True) if y.min() < y.max() else ():
        yield 1.0
        areas.append((yield from portion(auc(*fold), 1, 1)))
    area = float(np.mean(areas)) if areas else None
    return Measures(auc=area, accuracy=float(np.mean((guesses > 0.5) == y)))


def root_mean_square(errors: Floats) -> float:
    return float(np.hypot.reduce(errors) / len(errors) ** 0.5)  # squares of huge units overflow


def auc(y: Floats, predicted: Floats) -> Job[float]:
    """How often an event is ranked above a non-event. A tie counts half."""
    events = yield from in_order(predicted[y == 1])  # which are then found sooner
    others = yield from in_order(predicted[y == 0])
    below = sum(np.searchsorted(others, events, side).mean() for side in ("left", "right"))
    return float(below / (2 * len(others)))
