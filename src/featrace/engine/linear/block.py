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
    inverse: Floats  # (fold, column, column): axes = inverse.mT @ directions


def leaving_block(directions: Floats, active: Flags) -> Block:
    return _block(*_decompose(directions, active), active)


def entering_block(directions: Floats, rounding: Floats, out: Flags) -> Block:
    """The first columns, as far as each plainly adds rank, or plainly does not, in every fold."""
    moving = out & (np.vecdot(directions, directions) > rounding)
    axes, factor = _decompose(directions, moving)
    lengths = np.square(factor.diagonal(0, 1, 2))
    idle = moving & (lengths < FAINT)
    if idle.any():
        doubtful = (idle & (lengths > rounding)).any(axis=0)
        plain = slice(int(doubtful.argmax()) if doubtful.any() else None)
        moving = (moving & ~idle)[:, plain]
        axes, factor = _decompose(directions[:, plain], moving)
    return _block(axes, factor, moving)


def _decompose(directions: Floats, moving: Flags) -> tuple[Floats, Floats]:
    own = np.eye(moving.shape[1]) * np.where(moving, OWN_AXIS, 1.0)[..., None]
    axes, factor = np.linalg.qr(np.concatenate([own, directions * moving[..., None]], axis=2).mT)
    return axes[:, moving.shape[1] :].mT, factor


def _block(axes: Floats, factor: Floats, moving: Flags) -> Block:
    return Block(moving, axes, np.linalg.inv(factor) * moving[..., None])
