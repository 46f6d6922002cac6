"""What a fit minimises, row by row.

A row's margin is the log-odds that the model gives to the class which the row really has. The row
costs ln(1 + exp(-margin)), which is half of its deviance.

Where features separate the classes, that cost falls for ever as the margins grow, and no fit is
best. So each row also costs RESTRAINT × margin² / 2. That is too little to show in an ordinary fit,
but it gives every model exactly one best fit, whatever the units or the coding of its columns.
"""

from math import log

import numpy as np

from featrace.engine.arrays import Floats

RESTRAINT = 1e-11
# Like scikit-learn's log loss, a score takes no probability to be under the machine's epsilon.
WORST_MARGIN = log(np.finfo(float).eps)
SURE = 60.0  # past this margin a row's doubt is nothing, and exp is still far from overflow


def costs(margins: Floats) -> Floats:
    """ln(1 + exp(-margin)). `np.logaddexp` takes several times as long."""
    result: Floats = np.log(1 + np.exp(-np.minimum(np.abs(margins), SURE))) - np.minimum(margins, 0)
    return result


def doubts(margins: Floats) -> Floats:
    """The probability that is given to the wrong class."""
    result: Floats = 1 / (1 + np.exp(np.minimum(margins, SURE)))
    return result


def curvatures(doubt: Floats) -> Floats:
    """The second derivative of each row's restrained cost."""
    return doubt * (1 - doubt) + RESTRAINT


def deviances(margins: Floats) -> Floats:
    """What each row counts for in a score."""
    result: Floats = 2 * np.log(1 + np.exp(np.minimum(-margins, -WORST_MARGIN)))
    return result


def null_deviance(events: float, rows: float) -> float:
    """The deviance of some rows about their own share of events."""
    return -2 * sum(count * log(count / rows) for count in (events, rows - events) if count)
