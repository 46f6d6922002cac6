"""Orthonormal axes for several columns at once, so that they can move as one block."""

from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats

# Below this squared length, a direction may be mere rounding error, and gets a closer look.
FAINT = 1e-8
# A dependent column gets an axis of its own of this length, lest its rounding error become one.
# It is under any column's grain.
OWN_AXIS = 1e-14


class Block(NamedTuple):
    moving: Flags  # (fold, column): the others have axes and rows of zeros
    axes: Floats  # (fold, column, entry)
    factor: Floats  # (fold, column, column): of the padded directions

    @property
    def inverse(self) -> Floats:
        """axes = inverse.mT @ directions."""
        inverse: Floats = np.linalg.inv(self.factor) * self.moving[..., None]
        return inverse


def block_of(directions: Floats, moving: Flags) -> Block:
    axes, factor = np.linalg.qr(padded(directions, moving))
    return Block(moving, axes[:, moving.shape[1] :].mT, factor)


def entering_block(directions: Floats, rounding: Floats, out: Flags) -> Block:
    """Of the first columns, as far as `plain_columns` goes. That may be none."""
    block = block_of(directions, out & (np.vecdot(directions, directions) > rounding))
    plain = plain_columns(block.factor, rounding, block.moving)
    if np.array_equal(plain, block.moving):
        return block
    return block_of(directions[:, : plain.shape[1]], plain)


def plain_columns(factor: Floats, rounding: Floats, tried: Flags) -> Flags:
    """Which add rank, of the first columns: as far as each plainly does or does not in every fold.

    `factor` is that of the padded directions, of which the `tried` ones were moving.
    """
    lengths = np.square(factor.diagonal(0, 1, 2))[:, : tried.shape[1]]
    faint = tried & (lengths < FAINT)
    doubtful = (faint & (lengths > rounding)).any(axis=0)
    return (tried & ~faint)[:, : int(doubtful.argmax()) if doubtful.any() else None]


def padded(directions: Floats, moving: Flags) -> Floats:
    """(fold, entry, column), with each column's own axis in front: all that a still one has."""
    folds, count, size = directions.shape
    entries = np.zeros((folds, count, count + size))
    entries.reshape(folds, -1)[:, :: count + size + 1] = np.where(moving, OWN_AXIS, 1.0)
    np.multiply(directions, moving[..., None], out=entries[..., count:])
    return entries.mT
