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
    def chance(self, row: Floats, figures: Floats) -> float:
        """Its logarithm, that a row of data would agree with these statistics as this row does."""
        filled = ~np.isnan(row)
        errors = np.abs(row - figures)
        matches = errors <= self._tolerance(row, figures)
        explained = matches.any(axis=0)
        count, unexplained = int(explained.sum()), int((filled & ~explained).sum())
        odd_gap = bool((self.complete & ~filled).any())
        # One column can agree by chance, unless the row holds no other number.
        alone = count == 1 and not unexplained and (matches[SUM] | odd_gap & matches[MEAN]).any()
        if (count < 2 and not alone) or 2 * unexplained > count:
            return NO_EVIDENCE
        cells = np.where(matches, self._closeness(row, errors), 0)
        cells[MEAN : HIGHEST + 1] *= ~_is_balanced(figures)  # such as a design's centre point
        cells[:, (self.sample == row).sum(axis=0) > max(2, _COMMON * len(self.sample))] = 0
        chance = unexplained * _UNEXPLAINED_CELL + _ODD_GAP * odd_gap * (3 if alone else 1)
        while explained.any():  # the fewest statistics that explain the row
            merits = (cells - matches)[:, explained].sum(axis=1)
            best = int(merits.argmin())
            chance += _EACH_STATISTIC + cells[best, explained].sum()
            explained &= ~matches[best]
        return float(chance)

    @quietly
    def likeliest(self, rows: Floats, sums: Floats, counts: NDArray[np.number]) -> list[int]:
        """The rows that come closest to their own sums and to their own means, if they are near."""
        found = set()
        for figures in (sums, sums / counts):
            closeness = np.fmin(self._closeness(rows, np.abs(rows - figures)), 0).sum(axis=1)
            best = int(closeness.argmin())
            near = np.abs(rows[best] - figures[best]) <= 0.5 + 0.002 * np.abs(rows[best])
            if 3 * near.sum() >= 2 * np.isfinite(rows[best]).sum():
                found.add(best)
        return sorted(found)

    @quietly
    def may_sum_up(self, rows: Floats, numbers: Floats, unsure: int) -> list[bool]:
        """Whether each row is near statistics of the numbers, whose outer rows may be no data."""
        if len(numbers) <= 3 * unsure:
            return [True] * len(rows)
        figures = statistics(numbers[unsure // 2 : -unsure // 2])
        slack = np.tile(4 * self.spread * unsure / len(numbers), (len(figures), 1))
        slack[SUM] = 2 * unsure * np.fmax(-figures[LOWEST], figures[HIGHEST])
        slack[COUNT], slack[-2:] = unsure, np.abs(figures[-2:]) / 4
        verdicts = []
        for row in rows:
            near = np.abs(row - figures) <= slack + _last_digit(row) / 2
            extreme = (row <= figures[LOWEST]) | (row >= figures[HIGHEST])
            most = (near.sum(axis=1).max(), extreme.sum(), near[: MEAN + 1].any(axis=0).sum())
            verdicts.append(bool(3 * max(most) >= 2 * np.isfinite(row).sum()))
        return verdicts

    def _tolerance(self, row: Floats, figures: Floats) -> Floats:
        """(statistic, column): a summary is rounded, and may be of rows before their rounding."""
        own = _last_digit(row)
        tolerance = np.tile(own / 2 + 1e-9 * np.abs(row), (len(figures), 1))
        tolerance[SUM] += np.fmin(self.unit * np.sqrt(figures[COUNT]), 0.002 * np.abs(row))
        tolerance[[COUNT, LOWEST, HIGHEST]] = 1e-9 * np.abs(row)
        return tolerance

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
