"""The lasso's exact path on one set of rows, from knot to knot as the penalty falls.

It minimises RSS / 2 + penalty × Σ length × |coefficient|. Weighting each column by its length is
the same as standardising it. Between knots the coefficients move in a straight line, and a basis
of the columns that are in gives that line and the next knot.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.lasso.basis import COEFFICIENTS, PRODUCTS, Basis
from featrace.jobs import Job

TIE = 1e-11  # knots that are closer than this share of the penalty are one knot


class Path(NamedTuple):
    penalties: Floats  # (knot,), falling to 0
    coefficients: Floats  # (knot, column)
    inside: Flags  # (knot - 1, column): penalised columns that are in from each knot to the next


def lasso_path(train: Floats, grain: Floats, kept: Sequence[int]) -> Job[Path]:
    """The path for a factor whose last column is the target. `kept` columns are not penalised."""
    walk = _Walk(train, grain, kept)
    penalties, coefficients, inside = [walk.penalty], [walk.coefficients], []
    done, most = 0.0, len(grain)
    while walk.penalty > 0:
        signs = walk.signs
        if walk.step():
            penalties.append(walk.penalty)
            coefficients.append(walk.coefficients)
            inside.append(signs != 0)
        done = max(done, np.count_nonzero(signs) / most)
        yield done
    segments = np.array(inside, dtype=bool).reshape(len(inside), len(grain))
    return Path(np.array(penalties), np.array(coefficients)[:, :-1], segments[:, :-1])


class _Walk:
    """A point on the path. Its arrays have a place for the target, which is never in."""

    def __init__(self, train: Floats, grain: Floats, kept: Sequence[int]) -> None:
        self._noise = float(grain[-1])  # the target's rounding error
        self._lengths = np.linalg.norm(train, axis=0)
        self.signs = np.zeros(len(grain))  # of the penalised columns that are in
        self._penalised = np.ones(len(grain), dtype=bool)
        self._penalised[[*kept, -1]] = False
        self._waiting = self._penalised.copy()  # those that are out, and not known to be of no use
        self._visited = {self._signature(self.signs)}
        self._basis = Basis(train, grain)
        self._basis.start(kept)
        self._heading = np.zeros((3, len(grain)))  # how the fit changes as the penalty falls by 1
        self.coefficients = self._basis.least_squares
        self.penalty = np.inf
        entries = self._entries()[0]
        while entries.any() and self._useful_axis(first := int(entries.argmax())) is None:
            entries[first] = 0
        self.penalty = float(entries.max())

    def step(self) -> bool:
        """Go to the next knot and move one column in or out. False if the knot is this one."""
        entries, sides = self._entries()
        slopes = self._heading[COEFFICIENTS]
        to_enter = np.where(entries > 0, self.penalty - entries, np.inf)
        to_enter[to_enter < TIE * self.penalty] = 0
        to_leave = self._distances_to_zero(slopes)
        while True:
            fall = min(to_enter[to_enter.argmin()], to_leave[to_leave.argmin()], self.penalty)
            leaving = to_leave <= fall * (1 + TIE)
            if fall >= self.penalty * (1 - TIE):
                self.penalty = 0.0
                self.coefficients = np.where(leaving, 0, self._basis.least_squares)
                return True
            # Ties move one at a time, leftmost first, which is sure to end at the right set.
            column = int((leaving | (to_enter <= fall + TIE * self.penalty)).argmax())
            signs = self.signs.copy()
            signs[column] = 0 if leaving[column] else sides[column]
            # The true path never has the same signs twice: rounding error made such a knot.
            if self._signature(signs) not in self._visited and self._move(column, signs):
                break
            to_enter[column] = to_leave[column] = np.inf
        self.penalty -= fall
        self.coefficients = np.where(leaving, 0.0, self.coefficients + fall * slopes)
        return bool(fall > 0)

    def _entries(self) -> tuple[Floats, Floats]:
        """The penalty at which each column would enter (0 for never), and its sign then."""
        # A column's product with the residual is `pulls` at no penalty, and is linear in it.
        pulls, drifts = self._basis.pulls, self._heading[PRODUCTS]
        sides, strengths = np.sign(pulls), np.abs(pulls)
        # A column that rounding error has carried past its knot enters at once.
        room = np.maximum(self._lengths - sides * drifts, strengths / self.penalty)
        may_enter = self._waiting & (room > 0)
        return np.divide(strengths, room, out=np.zeros(len(room)), where=may_enter), sides

    def _distances_to_zero(self, slopes: Floats) -> Floats:
        """How far the penalty must fall for each column to leave."""
        distances = np.full(len(slopes), np.inf)
        np.divide(-self.coefficients, slopes, out=distances, where=self.signs * slopes < 0)
        # A column that entered in a tie may turn out to have nothing to do.
        still = np.abs(slopes) <= self._noise / self.penalty
        distances[np.logical_and(self.signs, still) & (self.coefficients == 0)] = 0
        return np.where(distances > 0, distances, 0.0)

    def _useful_axis(self, column: int) -> Floats | None:
        """None if the column adds no rank, or fits nothing of the target but rounding error."""
        axis = self._basis.axis_for(column)
        if axis is None:
            self._waiting[column] = False
        return axis if axis is not None and abs(axis[PRODUCTS, -1]) > self._noise else None

    def _move(self, column: int, signs: Floats) -> bool:
        """False, with nothing changed, if the column turns out to be of no use."""
        if signs[column]:
            if (axis := self._useful_axis(column)) is None:
                return False
            self._basis.add(column, axis)
            self._heading = self._heading + axis[COEFFICIENTS] @ (signs * self._lengths) * axis
            self._waiting[column] = False
        else:
            self._basis.remove(column)
            self._waiting = self._penalised & (signs == 0)
        if self._basis.delicate or not signs[column]:
            self._heading = self._basis.toward(signs * self._lengths)
        self.signs = signs
        self._visited.add(self._signature(signs))
        return True

    @staticmethod
    def _signature(signs: Floats) -> bytes:
        return signs.astype(np.int8).tobytes()
