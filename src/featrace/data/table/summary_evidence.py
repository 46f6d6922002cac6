"""How unlikely it is that a row of data would equal the sum, mean and so on of other rows."""

import numpy as np
from numpy.typing import NDArray

from featrace.engine.arrays import Floats

NO_EVIDENCE = np.inf  # the chance, as its logarithm, of a row that sums up nothing

SUM, COUNT, MEAN, LOWEST, MEDIAN, HIGHEST = 0, 1, 2, 3, 5, 7  # rows of `statistics`
_QUANTILES = np.array([0, 0.25, 0.5, 0.75, 1])[:, None]
_UNITS = 10.0 ** -np.arange(10)
_SAMPLE_ROWS = 200
_COMMON = 0.1  # a value that this share of a column has is no evidence
_EACH_STATISTIC = np.log(5)  # there are several to choose from
_UNEXPLAINED_CELL = np.log(10)
_ODD_GAP = np.log(0.1)  # a gap or a word where the rows of data have numbers

quietly = np.errstate(all="ignore")  # an overflow or an empty column only fails to match


@quietly
def statistics(body: Floats) -> Floats:
    """(statistic, column): sum, count, mean, five quantiles, and five measures of spread."""
    known = ~np.isnan(body)
    count = known.sum(axis=0)
    total = np.where(known, body, 0).sum(axis=0)
    squares = (np.where(known, body - total / count, 0) ** 2).sum(axis=0)
    ordered, columns = np.sort(body, axis=0), np.arange(body.shape[1])
    places = _QUANTILES * np.maximum(count - 1, 0)
    below = ordered[np.floor(places).astype(np.intp), columns]
    quantiles = below + places % 1 * (ordered[np.ceil(places).astype(np.intp), columns] - below)
    variance = squares / (count - 1)
    spreads = np.sqrt([variance, squares / count, variance / count])
    whole_range = quantiles[-1] - quantiles[0]
    return np.vstack([total, count, total / count, quantiles, spreads, variance, whole_range])


class Evidence:
    """Weighs a row against statistics, by how finely its columns are written and how they vary."""

    def __init__(self, numbers: Floats) -> None:
        self.sample = numbers[:: -(-len(numbers) // _SAMPLE_ROWS)]
        figures = statistics(self.sample)
        self.centre = figures[MEDIAN]
        quartiles = figures[MEDIAN + 1] - figures[MEDIAN - 1]
        self.spread = np.where(quartiles > 0, quartiles, figures[HIGHEST + 1])
        self.unit = np.sort(_last_digit(self.sample), axis=0)[len(self.sample) // 4]
        self.complete = figures[COUNT] >= len(self.sample) - 1

    @quietly
    def chances(self, rows: Floats, figures: Floats) -> Floats:
        """(row,) ln of the chance that a row of data would agree so with these statistics."""
        cells = rows[:, None]  # (row, statistic, column)
        errors = np.abs(cells - figures)
        matches = errors <= self._tolerance(cells, figures)
        telling = matches & self._telling(cells, figures)
        evidence = np.where(telling, self._closeness(cells, errors), 0)
        # A row is one statistic throughout, or else totals in some columns and averages in others.
        mixed = [SUM, COUNT, MEAN, MEDIAN]
        matches = np.hstack([matches, matches[:, mixed].any(axis=1, keepdims=True)])
        best_of_mixed = np.minimum(evidence[:, mixed].min(axis=1, keepdims=True) + np.log(4), 0)
        evidence = np.hstack([evidence, best_of_mixed])
        filled = ~np.isnan(cells)
        unexplained, signs = (filled & ~matches).sum(axis=2), (evidence < 0).sum(axis=2)
        odd_gap = (self.complete & ~filled).any(axis=2)
        # Beside sums or means may stand a ratio or a weighted mean, but only a few.
        spare = np.zeros_like(signs)
        spare[:, [SUM, -1]] = telling[:, SUM].sum(axis=1, keepdims=True) // 2
        spare[:, MEAN] = signs[:, MEAN] // 4
        # One column can agree by chance, unless the row holds no other number.
        alone = filled.sum(axis=2) == 1
        fewest = np.full_like(signs, 2)
        fewest[:, [SUM, MEAN]] -= alone & np.hstack([alone, odd_gap])
        fewest[:, LOWEST : HIGHEST + 1] = 3
        chances = evidence.sum(axis=2) + unexplained * _UNEXPLAINED_CELL + _EACH_STATISTIC
        chances += _ODD_GAP * odd_gap * (1 + 2 * alone)
        possible = (unexplained <= spare) & (signs >= fewest)
        best: Floats = np.where(possible, chances, NO_EVIDENCE).min(axis=1)
        return best

    def chance(self, row: Floats, body: Floats) -> float:
        return float(self.chances(row[None], statistics(body))[0])

    @quietly
    def likeliest(self, rows: Floats, sums: Floats, counts: NDArray[np.number]) -> list[int]:
        """The rows that come closest to their own sums and to their own means, if they are near."""
        found = set()
        for figures in (sums, sums / counts):
            closeness = np.fmin(self._closeness(rows, np.abs(rows - figures)), 0).sum(axis=1)
            best = int(closeness.argmin())
            near = np.abs(rows[best] - figures[best]) <= 0.5 + 0.002 * np.abs(rows[best])
            if 3 * near.sum() >= 2 * np.isfinite(rows[best]).sum() and closeness[best] < -3:
                found.add(best)
        return sorted(found)

    @quietly
    def may_sum_up(self, rows: Floats, numbers: Floats, unsure: int) -> NDArray[np.bool_]:
        """Whether each row is near statistics of the numbers, whose outer rows may be no data."""
        if len(numbers) <= 3 * unsure:
            return np.ones(len(rows), bool)
        figures = statistics(numbers[unsure // 2 : -unsure // 2])
        slack = np.tile(4 * self.spread * unsure / len(numbers), (len(figures), 1))
        slack[SUM] = 2 * unsure * np.fmax(-figures[LOWEST], figures[HIGHEST])
        slack[COUNT], slack[-2:] = unsure, np.abs(figures[-2:]) / 4
        cells = rows[:, None]
        near = np.abs(cells - figures) <= slack + self._tolerance(cells, figures)
        near[:, LOWEST], near[:, HIGHEST] = rows <= figures[LOWEST], rows >= figures[HIGHEST]
        near[:, SUM] |= near[:, [COUNT, MEAN, MEDIAN]].any(axis=1)
        return 3 * near.sum(axis=2).max(axis=1) >= 2 * np.isfinite(rows).sum(axis=1)

    def _tolerance(self, cells: Floats, figures: Floats) -> Floats:
        """A summary is rounded, and may be of the rows before their rounding."""
        size = np.abs(cells)
        coarsest = np.fmax(self.unit, np.fmax(self.spread / 10, size / 100))
        tolerance = np.repeat(np.fmin(_last_digit(cells), coarsest) / 2, len(figures), axis=1)
        tolerance[:, SUM] += np.fmin(self.unit * np.sqrt(figures[COUNT]), 0.002 * size[:, 0])
        tolerance[:, [COUNT, LOWEST, HIGHEST]] = 0
        return tolerance + 1e-9 * size

    def _telling(self, cells: Floats, figures: Floats) -> NDArray[np.bool_]:
        """Where a match would say something: not with a common value, nor in a planned column."""
        common = (self.sample == cells).sum(axis=1) > max(2, _COMMON * len(self.sample))
        at_an_end = (cells == figures[LOWEST]) | (cells == figures[HIGHEST])
        telling = np.repeat(~at_an_end, len(figures), axis=1)  # the sum of one term is no sum
        telling[:, [LOWEST, HIGHEST]] = figures[LOWEST] < figures[HIGHEST]
        telling[:, MEAN:HIGHEST] &= ~_is_balanced(figures)  # such as a design's centre point
        return telling & ~common[:, None]

    def _closeness(self, cells: Floats, errors: Floats) -> Floats:
        """ln of the chance that a cell of its column falls so near to a given number."""
        reach = 2 * np.fmax(self.spread, np.abs(cells - self.centre))
        return np.log(np.minimum(np.maximum(2 * errors, self.unit) / reach, 1))


def _last_digit(values: Floats) -> Floats:
    """What the last digit of each number is worth: 1, 0.1, 0.01 and so on."""
    scaled = values[..., None] / _UNITS
    whole = np.abs(scaled - np.round(scaled)) <= 1e-12 * np.abs(scaled)
    whole[..., -1] = True
    units: Floats = _UNITS[whole.argmax(axis=-1)]
    return units


def _is_balanced(figures: Floats) -> NDArray[np.bool_]:
    """(column,) whether the values lie evenly about their middle, as planned or constant ones do."""
    width = figures[HIGHEST] - figures[LOWEST]
    off_centre = np.abs(figures[MEAN] - figures[LOWEST] - width / 2)
    balanced: NDArray[np.bool_] = off_centre <= 1e-9 * width
    return balanced
