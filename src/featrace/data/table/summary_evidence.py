"""How unlikely it is that a row of data would equal the sum, mean and so on of other rows."""

import numpy as np
from numpy.typing import NDArray

from featrace.engine.arrays import Floats

NO_EVIDENCE = np.inf  # the chance, as its logarithm, of a row that sums up nothing
AGREES = 1.0  # that of a row that is no more than consistent with being a summary

SUM, COUNT, MEAN, LOWEST, MEDIAN, HIGHEST, DEVIATION = 0, 1, 2, 3, 5, 7, 8  # see `statistics`
_MIXED = [SUM, COUNT, MEAN, MEDIAN]  # one row may total some columns and average others
_QUANTILES = np.array([0, 0.25, 0.5, 0.75, 1])[:, None]
_UNITS = 10.0 ** -np.arange(10)
_SAMPLE_ROWS, _GLANCE_ROWS = 100, 5000
_COMMON, _COMMON_EXTREME = 0.1, 0.03  # a value that this share of a column has is no evidence
_EACH_STATISTIC = np.log(5)  # there are several to choose from
_UNEXPLAINED_CELL = np.log(10)
_ODD_GAP = np.log(0.1)  # a gap or a word where the rows of data have numbers

quietly = np.errstate(all="ignore")  # an overflow or an empty column only fails to match


@quietly
def statistics(body: Floats) -> Floats:
    """(statistic, column): sum, count, mean, five quantiles, and five measures of spread."""
    known = body == body
    count = known.sum(axis=0)
    total = np.where(known, body, 0).sum(axis=0)
    squares = (np.where(known, body - total / count, 0) ** 2).sum(axis=0)
    ordered, columns = np.sort(body, axis=0), np.arange(body.shape[1])
    places = _QUANTILES * np.maximum(count - 1, 0)
    below = ordered[places.astype(np.intp), columns]
    quantiles = below + places % 1 * (ordered[np.ceil(places).astype(np.intp), columns] - below)
    variance = squares / (count - 1)
    spreads = np.sqrt([variance, squares / count, variance / count])
    whole_range = quantiles[-1] - quantiles[0]
    return np.concatenate(
        [[total, count, total / count], quantiles, spreads, [variance, whole_range]]
    )


class Evidence:
    """Weighs rows against statistics, by how finely their columns are written and how they vary."""

    @quietly
    def __init__(self, numbers: Floats) -> None:
        self._sample = numbers[:: -(-len(numbers) // _SAMPLE_ROWS)]
        figures = statistics(self._sample)
        self._centre = figures[MEDIAN]
        quartiles = figures[MEDIAN + 1] - figures[MEDIAN - 1]
        self._spread = np.where(quartiles > 0, quartiles, figures[DEVIATION])
        units = _last_digit(self._sample[:: -(-len(self._sample) // 20)])
        self._unit = np.sort(units, axis=0)[len(units) // 4]
        self._coarsest = np.fmax(self._unit, self._spread / 10)  # rounding of a summary
        self._complete = figures[COUNT] >= len(self._sample) - 1

    @quietly
    def chances(self, rows: Floats, figures: Floats, *, additive: bool = False) -> Floats:
        """(row,) ln of the chance that a row of data would agree so well with these statistics.

        `figures` is (statistic, column), or one such for each row. With `additive`, the rows may
        only be sums and means.
        """
        cells = rows[:, None]
        figures = np.broadcast_to(figures, (len(rows), *figures.shape[-2:]))
        errors = np.abs(cells - figures)  # (row, statistic, column)
        matches = errors <= self._tolerance(cells, figures)
        if additive:
            matches[:, LOWEST:] = False
        telling = matches & self._telling(cells, figures)
        evidence = np.where(telling, self._closeness(cells, errors), 0)
        matches = np.hstack([matches, matches[:, _MIXED].any(axis=1, keepdims=True)])
        mixed = evidence[:, _MIXED].min(axis=1, keepdims=True) + np.log(len(_MIXED))
        evidence = np.hstack([evidence, np.minimum(mixed, 0)])
        filled = cells == cells
        unexplained, signs = (filled & ~matches).sum(axis=2), (evidence < 0).sum(axis=2)
        odd_gap = (self._complete & ~filled).any(axis=2)
        # Beside sums or means may stand a ratio or a weighted mean, but only a few.
        spare = np.zeros_like(signs)
        spare[:, [SUM, -1]] = signs[:, [SUM]] // 2
        spare[:, MEAN] = signs[:, MEAN] // 4
        # One column can agree by chance, unless the row holds no other number.
        alone = filled.sum(axis=2) == 1
        fewest = np.full_like(signs, 2)
        fewest[:, [SUM, MEAN]] -= np.hstack([alone, alone & odd_gap])
        fewest[:, LOWEST : HIGHEST + 1] = 3
        chances = evidence.sum(axis=2) + unexplained * _UNEXPLAINED_CELL + _EACH_STATISTIC
        chances += _ODD_GAP * odd_gap * (1 + 2 * alone)
        # A row that agrees throughout, but only in common values, proves nothing either way.
        weak = np.where((unexplained == 0) & filled.any(axis=2), AGREES, NO_EVIDENCE)
        proven = (unexplained <= spare) & (signs >= fewest)
        best: Floats = np.where(proven, np.minimum(chances, weak), weak).min(axis=1)
        return best

    def chance(self, row: Floats, body: Floats, *, additive: bool = False) -> float:
        return float(self.chances(row[None], statistics(body), additive=additive)[0])

    @quietly
    def likeliest(self, rows: Floats, sums: Floats, counts: NDArray[np.number]) -> list[int]:
        """Of the rows that are near their own sums, the nearest; and likewise for their means."""
        slack = self._coarsest / 2 + 0.007 * np.abs(rows)
        enough = np.maximum(2 / 3 * (rows == rows).sum(axis=1), 1)
        found = set()
        for figures in (sums, sums / counts)[: rows.shape[1]]:  # one mean proves nothing
            errors = np.abs(rows - figures)
            near = np.flatnonzero((errors <= slack).sum(axis=1) >= enough)
            if len(near):
                closeness = np.fmin(self._closeness(rows[near], errors[near]), 0)
                found.add(int(near[closeness.sum(axis=1).argmin()]))
        return sorted(found)

    @quietly
    def may_sum_up(
        self, rows: Floats, core: Floats, sums: Floats, unsure: int
    ) -> NDArray[np.bool_]:
        """(row, body) at a glance, for bodies with these sums: the core, and some more rows."""
        step = -(-len(core) // _GLANCE_ROWS)
        figures = statistics(core[::step])
        shift = 1.5 * unsure / len(core) + (0.1 if step > 1 else 0)
        slack = np.tile(shift * self._spread + self._coarsest / 2, (len(figures), 1))
        if step > 1:
            figures[COUNT] = (core == core).sum(axis=0)
        slack[COUNT], slack[-2:] = unsure, figures[-2:] / 4
        cells, filled = rows[:, None], (rows == rows).sum(axis=1, keepdims=True)
        near = np.abs(cells - figures) <= slack + np.abs(cells) / 100
        near[:, LOWEST], near[:, HIGHEST] = rows <= figures[LOWEST], rows >= figures[HIGHEST]
        near &= rows.shape[1] > 1  # a lone column is judged by its sum
        near_sum = np.abs(cells - sums) <= self._coarsest / 2 + np.abs(cells) / 100
        mixed = (near_sum | near[:, _MIXED[1:]].any(axis=1, keepdims=True)).sum(axis=2)
        single = near[:, COUNT:].sum(axis=2).max(axis=1, keepdims=True)
        hopeful: NDArray[np.bool_] = 3 * np.maximum(mixed, single) >= np.maximum(2 * filled, 1)
        return hopeful

    def _tolerance(self, cells: Floats, figures: Floats) -> Floats:
        """A summary is rounded, and may be of the rows before their rounding."""
        size = np.abs(cells)
        rounding = np.fmin(_last_digit(cells), np.fmax(self._coarsest, size / 100))
        tolerance = np.repeat(rounding / 2, figures.shape[1], axis=1)
        tolerance[:, SUM] += np.fmin(self._unit * np.sqrt(figures[:, COUNT]), size[:, 0] / 500)
        tolerance[:, COUNT] = 0
        tolerance[:, [LOWEST, HIGHEST]] *= rounding > self._unit
        tolerance += 1e-9 * size
        return tolerance

    def _telling(self, cells: Floats, figures: Floats) -> NDArray[np.bool_]:
        """Where a match would say something: not with a common value, nor in a planned column."""
        low, high = figures[:, [LOWEST]], figures[:, [HIGHEST]]
        count, rows = (self._sample == cells).sum(axis=1, keepdims=True), len(self._sample)
        # A sum of one term, or the mean of a constant, is that value again.
        telling = np.repeat(
            (cells != low) & (cells != high) & (cells != 0), figures.shape[1], axis=1
        )
        telling[:, [LOWEST, HIGHEST]] = (low < high) & (count <= max(2, _COMMON_EXTREME * rows))
        # Planned values lie evenly about their middle, and may include a centre point.
        off_centre = np.abs(figures[:, [MEAN]] - (low + high) / 2)
        telling[:, MEAN:HIGHEST] &= off_centre > 1e-9 * (high - low)
        telling &= count <= max(2, _COMMON * rows)
        return telling

    def _closeness(self, cells: Floats, errors: Floats) -> Floats:
        """ln of the chance that a cell of its column falls so near to a given number."""
        finest = np.fmin(self._unit, _last_digit(cells))
        reach = 2 * np.fmax(self._spread, np.abs(cells - self._centre))
        closeness: Floats = np.log(np.minimum(np.maximum(2 * errors, finest) / reach, 1))
        return closeness


def _last_digit(values: Floats) -> Floats:
    """What the last digit of each number is worth: 1, 0.1, 0.01 and so on."""
    scaled = values[..., None] / _UNITS
    whole = np.abs(scaled - np.rint(scaled)) <= 1e-12 * np.abs(scaled)
    whole[..., -1] = True
    units: Floats = _UNITS[whole.argmax(axis=-1)]
    return units
