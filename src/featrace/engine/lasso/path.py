"""The lasso's exact path on one set of rows, from knot to knot as the penalty falls.

It minimises RSS / 2 + penalty × Σ length × |coefficient|. Weighting each column by its length is
the same as standardising it. Between knots the coefficients move in a straight line, and the sweep
that fits the columns which are in also gives that line and the next knot.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.linear.block import FAINT
from featrace.engine.linear.first_sweep import first_sweep
from featrace.engine.linear.sweep import Sweep
from featrace.jobs import Job, finish

TIE = 1e-11  # knots that are closer than this share of the penalty are one knot


class Path(NamedTuple):
    penalties: Floats  # (knot,), falling to 0
    coefficients: Floats  # (knot, column)
    inside: Flags  # (knot - 1, column): penalised columns that are in from each knot to the next


def lasso_path(train: Floats, grain: Floats, kept: Sequence[int]) -> Job[Path]:
    """The path for a factor whose last column is the target. `kept` columns are not penalised."""
    walk = _Walk(train, grain, kept)
    penalties, coefficients, inside = [walk.penalty], [walk.coefficients], []
    done = 0.0
    while walk.penalty > 0:
        signs = walk.signs
        if walk.step():
            penalties.append(walk.penalty)
            coefficients.append(walk.coefficients)
            inside.append(signs != 0)
        done = max(done, np.count_nonzero(signs) / len(signs))
        yield done
    segments = np.array(inside, dtype=bool).reshape(len(inside), len(grain))
    return Path(np.array(penalties), np.array(coefficients)[:, :-1], segments[:, :-1])


class _Walk:
    """A point on the path. Its arrays have a place for the target, which is never in."""

    def __init__(self, train: Floats, grain: Floats, kept: Sequence[int]) -> None:
        self._train, self._grain, self._kept = train, grain, list(kept)
        self._lengths = np.linalg.norm(train, axis=0)
        self._penalised = np.ones(len(grain), dtype=bool)
        self._penalised[[*kept, -1]] = False
        self.signs = np.zeros(len(grain))  # of the penalised columns that are in
        self._visited = {self.signs.tobytes()}
        self._sweep = self._fit()
        self.coefficients = self._least_squares()
        self.penalty = np.inf
        self.penalty = float(self._entries()[0].max())

    def step(self) -> bool:
        """Go to the next knot and move one column in or out. False if the knot is this one."""
        entries, sides = self._entries()
        slopes = self._slopes()
        to_enter = np.where(entries > 0, self.penalty - entries, np.inf)
        to_enter[to_enter < TIE * self.penalty] = 0
        to_leave = self._distances_to_zero(slopes)
        while True:
            fall = min(to_enter.min(), to_leave.min(), self.penalty)
            leaving = to_leave <= fall * (1 + TIE)
            if fall >= self.penalty * (1 - TIE):
                self.penalty, self.coefficients = 0.0, np.where(leaving, 0, self._least_squares())
                return True
            # Ties move one at a time, leftmost first, which is sure to end at the right set.
            column = int(np.argmax(leaving | (to_enter <= fall + TIE * self.penalty)))
            signs = self.signs.copy()
            signs[column] = 0 if leaving[column] else sides[column]
            if signs.tobytes() not in self._visited:
                break
            # The true path never has the same signs twice: rounding error made this knot.
            to_enter[column] = to_leave[column] = np.inf
        self.penalty -= fall
        self.coefficients = np.where(leaving, 0.0, self.coefficients + fall * slopes)
        self._move(column, signs)
        return bool(fall > 0)

    def _entries(self) -> tuple[Floats, Floats]:
        """The penalty at which each column would enter (0 for never), and its sign then."""
        sweep = self._sweep
        directions = sweep.train[0]
        squares = np.vecdot(directions, directions)
        # A column's product with the residual is `pulls` at no penalty, and is linear in it.
        pulls, drifts = directions @ directions[-1], sweep.links[0] @ (self.signs * self._lengths)
        sides = np.sign(pulls)
        may_enter = self._penalised & (self.signs == 0)
        may_enter &= np.square(pulls) > squares * self._grain[-1] ** 2
        if squares.min() < FAINT:
            may_enter &= squares > sweep.rounding()[0]
        # A column that rounding error has carried past its knot enters at once.
        room = np.maximum(self._lengths - sides * drifts, np.abs(pulls) / self.penalty)
        return np.divide(np.abs(pulls), room, out=np.zeros(len(room)), where=may_enter), sides

    def _slopes(self) -> Floats:
        """How much each coefficient rises as the penalty falls by 1."""
        directions = self._sweep.train[0]
        equiangular = (self.signs * self._lengths) @ directions
        return np.where(self._sweep.active[0], directions @ equiangular, 0.0)

    def _distances_to_zero(self, slopes: Floats) -> Floats:
        """How far the penalty must fall for each column to leave."""
        distances = np.full(len(slopes), np.inf)
        np.divide(-self.coefficients, slopes, out=distances, where=self.signs * slopes < 0)
        # A column that entered in a tie may turn out to have nothing to do.
        still = np.abs(slopes) * self.penalty <= self._grain[-1]
        distances[(self.signs != 0) & (self.coefficients == 0) & still] = 0
        return np.where(distances > 0, distances, 0.0)

    def _move(self, column: int, signs: Floats) -> None:
        self.signs = signs
        self._visited.add(signs.tobytes())
        moved = self._sweep.turn(column, into=bool(signs[column]))
        self._sweep = self._fit() if moved.blurred else moved

    def _fit(self) -> Sweep:
        train, columns = self._train[None], [*self._kept, *np.flatnonzero(self.signs).tolist()]
        return finish(first_sweep(train, train, self._grain, columns))

    def _least_squares(self) -> Floats:
        return np.where(self._sweep.active[0], self._sweep.links[0, -1], 0.0)
