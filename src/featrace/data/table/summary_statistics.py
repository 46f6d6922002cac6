"""The statistics that a summary row may hold, and how a table's columns are written and vary."""

import numpy as np
from numpy.typing import NDArray

from featrace.engine.arrays import Floats

SUM, COUNT, MEAN, LOWEST, MEDIAN, HIGHEST = 0, 1, 2, 3, 5, 7  # places in `from_moments`
MIXED = [SUM, COUNT, MEAN, MEDIAN]  # one row may total some columns and average others
QUANTILES = np.array([0, 0.25, 0.5, 0.75, 1])[:, None]
DRIFT = 1 / 500  # the most by which rounding the rows may have moved their sum, as a share of it
_UNITS = 10.0 ** -np.arange(10)
_SAMPLE_ROWS, _DIGIT_ROWS = 2000, 20

quietly = np.errstate(all="ignore")  # an overflow or an empty column only fails to match


@quietly
def statistics(body: Floats) -> Floats:
    """(statistic, column)"""
    known = body == body
    count, total = known.sum(axis=0), np.where(known, body, 0).sum(axis=0)
    squares = (np.where(known, body - total / count, 0) ** 2).sum(axis=0)
    places, ordered = QUANTILES * np.maximum(count - 1, 0), np.sort(body, axis=0)
    below, above = _at(ordered, places), _at(ordered, np.ceil(places))
    quantiles = below + places % 1 * (above - below)
    return from_moments(count, total, squares, quantiles, quantiles[-1] - quantiles[0])


def from_moments(
    count: Floats, total: Floats, squares: Floats, quantiles: Floats, whole_range: Floats
) -> Floats:
    """(statistic, ...): sum, count, mean, five quantiles, and five measures of spread."""
    variance = squares / (count - 1)
    deviations = np.sqrt([variance, squares / count, variance / count])
    return np.array([total, count, total / count, *quantiles, *deviations, variance, whole_range])


class Scales:
    """What a sample of the rows says of each column. Its methods expect to run `quietly`."""

    @quietly
    def __init__(self, numbers: Floats) -> None:
        sample = numbers[:: -(-len(numbers) // _SAMPLE_ROWS)]
        self.ordered = np.sort(sample, axis=0)
        self.count = (sample == sample).sum(axis=0)
        low, first, self.centre, third, high = self.quantiles(QUANTILES)
        self.spread = np.where(third > first, third - first, (high - low) / 4)
        units = last_digit(sample[:: -(-len(sample) // _DIGIT_ROWS)])
        self.unit = np.sort(units, axis=0)[len(units) // 4]
        self._coarsest = np.fmax(self.unit, self.spread / 10)

    def quantiles(self, shares: Floats) -> Floats:
        """The sample's nearest values to (..., 1) shares from 0 to 1."""
        return _at(self.ordered, shares * (self.count - 1) + 0.5)

    def rounding(self, cells: Floats, digit: Floats | float = 1) -> Floats:
        """How far rounding to this digit may have moved a figure. The spread must outlive it."""
        half: Floats = np.fmin(digit, np.fmax(self._coarsest, np.abs(cells) / 100)) / 2
        return half

    def near(self, cells: Floats, errors: Floats) -> NDArray[np.bool_]:
        """Where cells may be these figures, whatever their last digit."""
        return errors <= self.rounding(cells) + DRIFT * np.abs(cells)


def last_digit(values: Floats) -> Floats:
    """What the last digit of each number is worth: 1, 0.1, 0.01 and so on."""
    scaled = values[..., None] / _UNITS
    whole = np.abs(scaled - np.rint(scaled)) <= 1e-12 * np.abs(scaled)
    whole[..., -1] = True
    units: Floats = _UNITS[whole.argmax(axis=-1)]
    return units


def _at(ordered: Floats, places: Floats) -> Floats:
    return ordered[places.astype(np.intp), np.arange(ordered.shape[1])]
