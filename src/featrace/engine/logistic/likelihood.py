"""What a fit minimises, row by row.

A row's margin is the log-odds that the model gives to the class which the row really has. The row
costs ln(1 + exp(-margin)), which is half of its deviance.

Where features separate the classes, that cost falls for ever as the margins grow, and no fit is
best. So each row also costs RESTRAINT × margin² / 2. That is too little to show in an ordinary fit,
but it gives every model exactly one best fit, whatever the units or the coding of its columns.
"""

from math import log

import numpy as np

from featrace.engine.arrays import Flags, Floats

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


def deviance(margins: Floats, counted: Floats) -> Floats:
    """Of the rows along the last axis for which `counted` is 1. It overwrites the margins."""
    np.maximum(margins, WORST_MARGIN, out=margins)
    odds = np.exp(np.negative(margins, out=margins), out=margins)  # against the true class
    odds *= counted
    odds += 1
    # One logarithm serves 16 rows, whose product cannot overflow.
    products = np.multiply.reduceat(odds, np.arange(0, odds.shape[-1], 16), axis=-1)
    result: Floats = 2 * np.log(products).sum(axis=-1)
    return result


def null_deviance(events: Flags) -> float:
    """The deviance of some rows about their own share of events."""
    rows, ones = len(events), int(np.count_nonzero(events))
    return -2 * sum(count * log(count / rows) for count in (ones, rows - ones) if count)
