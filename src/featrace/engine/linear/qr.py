"""Triangular factors, of one matrix or a stack of them."""

from functools import lru_cache

import numpy as np

from featrace.engine.arrays import Flags, Floats, Ints, least
from featrace.engine.slices import in_one_slice, per_slice
from featrace.jobs import Job, portion

PANEL = 24  # columns
FEW = 24  # with no more columns, trying inner products first saves next to nothing
# Inner products square the condition number. While no combination of unit columns has a squared
# length under this, that leaves 13 digits.
CLEAR = 1e-3


def triangle(rows: Floats) -> Floats:
    """The R of a QR decomposition."""
    # Mode "r" would build the mask again each time, which small tables feel.
    packed = np.linalg.qr(rows, mode="raw")[0].mT[..., : rows.shape[-1], :]
    factor: Floats = np.zeros(packed.shape)
    np.copyto(factor, packed, where=_upper(*packed.shape[-2:]))
    return factor


def triangles(stack: Floats, stairs: int | None = None) -> Job[Floats]:
    """`triangle` of each matrix, as a job. It may overwrite the stack.

    With `stairs`, each column's entries end that many rows below those of the column before.
    """
    count, rows, columns = stack.shape
    if in_one_slice(stack.size * columns):
        if rows > columns > FEW and (factors := _by_products(stack)) is not None:
            return factors
        if columns <= 4 * PANEL:
            return triangle(stack)
    size, width = min(rows, columns), min(PANEL, per_slice(2 * rows * columns))
    for done, matrix in enumerate(stack):
        for first in range(0, size, width):
            last = min(size, first + width)
            _reflect(matrix[first : stairs * last if stairs else rows, first:], last - first)
            yield (done + last / size) / count
    return np.where(_upper(size, columns), stack[:, :size], 0.0)


def leave_each_out(parts: Floats, outside: Floats | None = None) -> Job[Floats]:
    """For each factor, the factor of all the others, and of the one `outside`."""
    count, rest = len(parts), parts[:0] if outside is None else outside
    if count > 6:  # halving keeps the work for many folds near linear
        halves, found = (parts[: count // 2], parts[count // 2 :]), []
        for done, (half, other) in enumerate((halves, halves[::-1])):
            merged = yield from portion(merge(np.concatenate([other, rest])[None]), *[done / 2] * 2)
            yield done / 2
            leaving = leave_each_out(half, merged)
            found.append((yield from portion(leaving, done / 2, (done + 1) / 2)))
        return np.concatenate(found)
    parts = np.concatenate([parts, rest]) if len(rest) else parts
    size = parts.shape[1]
    others = parts.reshape(-1, size).take(_rows_of_others(count, len(parts), size), axis=0)
    return (yield from triangles(others, stairs=len(parts) - 1))


def merge(factors: Floats) -> Job[Floats]:
    """From (group, factor, column, column), one factor for each group."""
    groups, count, size, _ = factors.shape
    # With the triangles' rows interleaved, each column ends in zeros, which cost nothing.
    return triangles(factors.swapaxes(1, 2).copy().reshape(groups, -1, size), stairs=count)


@np.errstate(all="ignore")
def _by_products(stack: Floats) -> Floats | None:
    """Cholesky factors, which are several times quicker; or None if they could cost digits."""
    count, _, size = stack.shape
    if size > 4 * PANEL and not least(np.einsum("frc,frc->fc", stack, stack)) > 0:
        return None  # a fold lacks some level, which is seen far sooner than the products are made
    both = np.empty((2, count, size, size))
    both[1] = np.matmul(stack.mT, stack, out=both[0])
    squares = both[1].reshape(count, -1)[:, :: size + 1]
    if not (least(squares) > 1e-200 and least(-squares) > -1e200):
        return None
    # Less this margin, the products have a factor only if every combination is clear.
    squares *= 1 - CLEAR
    try:
        factors: Floats = np.linalg.cholesky(both)[0].mT
    except np.linalg.LinAlgError:
        return None
    return factors


def _reflect(rows: Floats, width: int) -> None:
    """Make the first columns triangular, and apply their Householder reflections to the rest."""
    packed, taus = np.linalg.qr(rows[:, :width], mode="raw")
    rows[:width, :width] = packed[:, :width].T
    used, upper = taus != 0, _upper(width, width)
    packed[:, :width] = np.where(upper.T, np.eye(width), packed[:, :width])
    packed[~used] = 0
    # The reflections together are I - V T V', and this is the inverse of T'.
    coupling = np.where(upper, np.diag(1 / np.where(used, taus, 1.0)), packed @ packed.T)
    rest = rows[:, width:]
    rest -= packed.T @ (np.linalg.inv(coupling) @ (packed @ rest))


@lru_cache(maxsize=32)
def _rows_of_others(count: int, parts: int, size: int) -> Ints:
    """(part, row): the rows of all other parts, interleaved as in `merge`."""
    rows = np.arange(parts * size).reshape(parts, size)
    return np.array([np.delete(rows, part, axis=0).T.ravel() for part in range(count)])


@lru_cache(maxsize=32)
def _upper(rows: int, columns: int) -> Flags:
    return ~np.tri(rows, columns, -1, dtype=bool)
