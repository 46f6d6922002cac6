"""Orthonormal axes for the columns that are in, kept up as one enters or leaves at each knot.

The race's sweep would serve, but it rewrites every column's direction at each move. A path has
hundreds of knots, and needs only the direction of the column that enters.
"""

from collections.abc import Iterable

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.linear.block import FAINT

# An axis has three parts: itself, the coefficients that make it, and its product with each column.
ROWS, COEFFICIENTS, PRODUCTS = range(3)


class Basis:
    """For a factor whose last column is the target."""

    def __init__(self, train: Floats, grain: Floats) -> None:
        size = len(grain)
        self._train, self._errors, self._squares = train, np.square(grain), np.square(train).sum(0)
        self._axes, self._columns = np.empty((size, 3 * size)), list[int]()
        self._target_products = train[:, -1] @ train
        self._fit = np.zeros((3, size))  # by least squares
        # Once a column is all but explained by others, sums of the axes' coefficients lose digits.
        self.delicate = False

    @property
    def pulls(self) -> Floats:
        """Each column's product with the residual."""
        pulls: Floats = self._target_products - self._fit[PRODUCTS]
        return pulls

    @property
    def least_squares(self) -> Floats:
        return self._solved(self._axes[: len(self._columns), -1])

    def axis_for(self, column: int) -> Floats | None:
        """The axis that a column would add, or None if that is only rounding error."""
        size, axis = len(self._errors), np.zeros(self._fit.shape)
        axes, own = self._axes[: len(self._columns)], axis[:PRODUCTS].reshape(-1)
        axis[ROWS], axis[COEFFICIENTS, column] = self._train[:, column], 1
        own -= axes[:, PRODUCTS * size + column] @ axes[:, : PRODUCTS * size]
        square = axis[ROWS] @ axis[ROWS]
        if square < self._squares[column] / 2:  # digits were lost, which a second pass restores
            own -= (axes[:, :size] @ axis[ROWS]) @ axes[:, : PRODUCTS * size]
            square = axis[ROWS] @ axis[ROWS]
        if square < FAINT and square <= np.square(axis[COEFFICIENTS]) @ self._errors:
            return None
        own /= square**0.5
        axis[PRODUCTS] = axis[ROWS] @ self._train
        return axis

    def add(self, column: int, axis: Floats) -> None:
        self._axes[len(self._columns)] = axis.reshape(-1)
        self._columns.append(column)
        self._fit += axis[PRODUCTS, -1] * axis
        self.delicate |= bool(axis[COEFFICIENTS] @ axis[COEFFICIENTS] > 1 / FAINT)

    def remove(self, column: int) -> None:
        """Reflect the axes until only the last uses this column, and drop that one."""
        size, axes = len(self._errors), self._axes[: len(self._columns)]
        self._columns = [other for other in self._columns if other != column]
        if self.delicate or len(self._columns) == len(axes):
            self.start(self._columns)
            return
        mirror = axes[:, size + column].copy()
        mirror[-1] += np.copysign(np.linalg.norm(mirror), mirror[-1])
        axes -= np.outer(mirror * (2 / (mirror @ mirror)), mirror @ axes)
        axes[:, size + column] = 0
        self._fit = (axes[:-1, -1] @ axes[:-1]).reshape(3, size)

    def start(self, columns: Iterable[int]) -> None:
        """Begin again with these columns. Of dependent ones, the earlier do the work."""
        self._columns, self.delicate, self._fit = [], False, np.zeros(self._fit.shape)
        for column in columns:
            if (axis := self.axis_for(column)) is not None:
                self.add(column, axis)

    def toward(self, products: Floats) -> Floats:
        """The combination of the columns that are in which has these products with them."""
        size, axes = len(products), self._axes[: len(self._columns)]
        along: Floats
        if self.delicate:
            along = np.asarray(np.linalg.solve(self._factor.T, products[self._columns]))
        else:
            along = axes[:, size : 2 * size] @ products
        combination: Floats = (along @ axes).reshape(3, size)
        if self.delicate:
            combination[COEFFICIENTS] = self._solved(along)
        return combination

    @property
    def _factor(self) -> Floats:
        """(axis, column that is in)."""
        return self._axes[: len(self._columns), -len(self._errors) :][:, self._columns]

    def _solved(self, along: Floats) -> Floats:
        """The coefficients of the point that lies this far along each axis."""
        coefficients = np.zeros(len(self._errors))
        coefficients[self._columns] = np.linalg.solve(self._factor, along)
        return coefficients
