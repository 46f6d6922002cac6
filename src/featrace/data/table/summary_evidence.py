"""How unlikely it is that a row of data would equal the sum, mean and so on of other rows."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from featrace.engine.arrays import Floats, Ints
from featrace.engine.slices import per_slice
from featrace.engine.sorting import in_order
from featrace.jobs import Job

QUANTILES = np.array([0, 0.25, 0.5, 0.75, 1])[:, None]
_SUM, _COUNT, _MEAN = range(3)  # places in `moments`
_UNITS = 10.0 ** -np.arange(10)
_SAMPLE_ROWS = 2000
_PASSES = 50  # a few passes over a cell take as long as so many multiplications
_TELLING = np.log(0.1)
_EACH_STATISTIC = np.log(5)  # there are several to choose from
_STANDS_OUT = np.log(1e-3)

quietly = np.errstate(all="ignore")  # an overflow or an empty column only fails to match


class Scales:
    """What a sample of the rows says of each column. Its methods expect to run `quietly`."""

    @quietly
    def __init__(self, numbers: Floats) -> None:
        self._sample = numbers[:: -(-len(numbers) // _SAMPLE_ROWS)]
        self._ordered = np.sort(self._sample, axis=0)
        self.count = (self._sample == self._sample).sum(axis=0)
        quantiles = self.quantiles(QUANTILES)
        low, first, self.centre, third, high = quantiles
        self._midway = (low + high) / 2
        self.unit = np.sort(_last_digit(quantiles), axis=0)[1]
        self._spread = np.fmax(third - first, self.unit)
        self._coarsest = np.fmax(self.unit, self._spread / 10) / 2

    def quantiles(self, shares: Floats) -> Floats:
        """The sample's nearest values to (..., 1) shares from 0 to 1."""
        return _at(self._ordered, shares * (self.count - 1) + 0.5)

    def slack(self, cells: Floats) -> Floats:
        """The most by which rounding may have moved a figure, since the spread must outlive it."""
        slack: Floats = np.fmax(self._coarsest, np.abs(cells) / 300)
        return slack

    def matches(self, cells: Floats, errors: Floats, terms: float) -> NDArray[np.bool_]:
        """(statistic, row, column): where the errors are no more than the cells' rounding."""
        matches = errors <= _last_digit(cells) / 2 + 1e-9 * np.abs(cells)
        # A sum may be of its terms before their own rounding.
        matches[_SUM] |= errors[_SUM] <= np.fmin(self.unit * terms**0.5, self.slack(cells))
        return matches

    def closeness(self, cells: Floats, errors: Floats) -> Floats:
        """The chance that a cell of its column falls so near to a given number."""
        finest = np.fmin(self.unit, _last_digit(cells))
        # The tails are as long as Cauchy's.
        reach = 2 * (self._spread + (cells - self.centre) ** 2 / self._spread)
        chance: Floats = np.maximum(2 * errors, finest) / reach
        return chance

    def evidence(self, cells: Floats, errors: Floats) -> Floats:
        """ln of that chance, allowing for common values, planned ones, and columns that agree."""
        ties = np.maximum((cells[..., None] == self._ordered.T).sum(axis=2) - 1, 0)
        # Squared, since a value that repeats is the likelier to be planned, or to be a limit.
        chance = np.fmax(self.closeness(cells, errors), ties**2 / self.count)
        # Anything small rounds to zero, and an experiment's centre point is a mean by design.
        chance[:, (cells == 0) | (np.abs(cells - self._midway) <= 1e-9 * np.abs(cells))] = 1
        evidence: Floats = np.log(np.fmin(chance / self._independence, 1))
        return evidence

    @cached_property
    def _independence(self) -> Floats:
        """(column,) the share of its spread that earlier columns leave open, going by ranks."""
        ranks = np.array(list(map(np.searchsorted, self._ordered.T, self._sample.T)), np.float64)
        ranks -= ranks.mean(axis=1, keepdims=True)
        ranks /= np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1)
        factor = np.linalg.cholesky(ranks @ ranks.T + 1e-12 * np.eye(len(ranks)))
        return np.asarray(factor.diagonal(), np.float64)


def chances(
    rows: Floats, body: Floats, scales: Scales, stand_out: NDArray[np.bool_] | bool = False
) -> Job[Floats]:
    """(row,) ln of the chance that a row of data would agree so well with the body's statistics.

    It is 0 where a row agrees but proves nothing, and infinite where it does not agree.
    """
    sums, ordered = (yield from power_sums(body, scales.centre)), np.empty_like(body)
    for place, column in enumerate(body.T):
        ordered[:, place] = yield from in_order(column)
    copied = np.zeros(len(rows), bool)
    for block in _blocks(body):
        copied |= _copies(rows, block) > 0
        yield 0
    return _weigh(rows, _statistics(ordered, sums, scales.centre), scales, stand_out, copied)


@quietly
def _weigh(
    rows: Floats,
    statistics: Floats,
    scales: Scales,
    stand_out: NDArray[np.bool_] | bool,
    copied: NDArray[np.bool_],
) -> Floats:
    errors = np.abs(rows - statistics[:, None])  # (statistic, row, column)
    matches = scales.matches(rows, errors, statistics[_COUNT].max())
    evidence = np.where(matches, scales.evidence(rows, errors), 0)
    evidence[_MEAN] = np.minimum(evidence[_MEAN], evidence[_SUM])
    filled, signs = rows == rows, (evidence < _TELLING).sum(axis=2)
    # Only a row of sums or means leaves some columns of numbers blank.
    vouched = np.tile(stand_out & filled.all(axis=1), (len(errors), 1))
    vouched[[_SUM, _MEAN]] = stand_out
    # One column can agree by chance, unless the row holds nothing but sums.
    several = (signs + vouched > 1) | ((matches[_SUM] == filled).all(axis=1) & (signs[_SUM] > 0))
    # A copy of another row is one coincidence, however many cells it has.
    weight = several * ~copied / _copies(rows, rows)
    chance = weight * np.minimum(evidence.sum(axis=2) + _EACH_STATISTIC + _STANDS_OUT * vouched, 0)
    best: Floats = np.where(agree(rows, matches, signs[_SUM]), chance, np.inf).min(axis=0)
    return best


def agree(rows: Floats, matches: NDArray[np.bool_], sums: Ints) -> NDArray[np.bool_]:
    """(statistic, row): whether a row holds that statistic. Means may mix with sums and counts.

    Beside every two sums may stand another number, such as a ratio. Beside means, it would show
    a row of data whose gaps were filled in.
    """
    filled = rows == rows
    others = filled & ~matches
    others[_MEAN] &= others[_SUM] & others[_COUNT]
    agreeing: NDArray[np.bool_] = ~others.any(axis=2)
    agreeing[_MEAN] = others[_MEAN].sum(axis=1) <= sums // 2
    agreeing &= filled.any(axis=1)
    return agreeing


def _copies(rows: Floats, others: Floats) -> Ints:
    alike = (rows[..., None] == others.T) | (rows != rows)[..., None]  # (row, column, other)
    count: Ints = alike.all(axis=1).sum(axis=1)
    return count


@quietly
def _statistics(ordered: Floats, sums: Floats, centre: Floats) -> Floats:
    places = QUANTILES * np.maximum(sums[0] - 1, 0)
    below, above = _at(ordered, places), _at(ordered, np.ceil(places))
    quantiles = below + places % 1 * (above - below)
    return np.array([*moments(sums, centre), *quantiles, quantiles[-1] - quantiles[0]])


def moments(sums: Floats, centre: Floats) -> list[Floats]:
    """The sum, the count, the mean, and four measures of spread, given the `power_sums`."""
    count, offset, squares = sums
    total, squares = offset + count * centre, np.abs(squares - offset**2 / count)
    variance = squares / (count - 1)
    deviations = np.sqrt([variance, squares / count, variance / count])
    return [total, count, total / count, variance, *deviations]


def power_sums(numbers: Floats, centre: Floats) -> Job[Floats]:
    sums = np.zeros((3, len(centre)))
    for block in _blocks(numbers):
        with np.errstate(all="ignore"):
            sums += powers(block, centre).sum(axis=2)
        yield 0
    return sums


def powers(numbers: Floats, centre: Floats) -> Floats:
    """(3, column, row): 1, a cell's distance from the centre, and its square. 0 for a gap."""
    known = numbers.T == numbers.T
    offsets = np.where(known, (numbers - centre).T, 0)
    return np.array([known, offsets, offsets**2])


def _blocks(numbers: Floats) -> list[Floats]:
    step = per_slice(_PASSES * numbers.shape[1])
    return [numbers[start : start + step] for start in range(0, len(numbers), step)]


def _last_digit(values: Floats) -> Floats:
    """What the last digit of each number is worth: 1, 0.1, 0.01 and so on."""
    scaled = values[..., None] / _UNITS
    whole = np.abs(scaled - np.rint(scaled)) <= 1e-12 * np.abs(scaled)
    whole[..., -1] = True
    units: Floats = _UNITS[whole.argmax(axis=-1)]
    return units


def _at(ordered: Floats, places: Floats) -> Floats:
    return ordered[places.astype(np.intp), np.arange(ordered.shape[1])]
