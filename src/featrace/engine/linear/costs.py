"""Rough seconds for the linear engine's work, fitted to timings on one core of a laptop."""

from collections.abc import Sequence
from typing import NamedTuple

from featrace.engine.family import Shape

UNPRUNED = 16  # with up to this many free features, best subset scores every model


def reducing(shape: Shape) -> float:
    size = shape.columns + 2
    return shape.rows * size * (2e-8 + 1.5e-10 * size) + 3e-10 * shape.folds * size**3


def racing(shape: Shape) -> float:
    """Between them, the three methods move most features once, and look after each move."""
    moves, columns = min(len(shape.widths), 2 * shape.rows), shape.columns
    cells = (shape.fits + shape.folds) / 2 * columns**2
    return moves * (3e-4 + 1.2e-8 * cells) + 9e-10 * cells * columns


def following_the_lasso(shape: Shape) -> float:
    knots = 1.2 * min(shape.columns, shape.rows)
    return (shape.folds + 1) * knots * (1e-4 + 7e-10 * shape.columns**2)


def searching_subsets(shape: Shape) -> float:
    free = len(shape.widths)
    if prunes(shape.held_out, free, shape.columns, shape.rows):
        return 1e-5 * 1.3**free * (shape.columns / free) ** 3
    features = [(width, False) for width in shape.kept]
    features += [(width, True) for width in sorted(shape.widths, reverse=True)]
    return subset_plan(features, shape.fits).seconds


WORK = {"race": racing, "lasso": following_the_lasso, "subsets": searching_subsets}


def prunes(held_out: bool, free: int, columns: int, rows: int) -> bool:
    """With as many columns as rows, the large models all fit perfectly and so bound nothing."""
    return not held_out and free > UNPRUNED and columns < rows - 1


class SubsetPlan(NamedTuple):
    seconds: float
    blocks: int  # how many of the first features move as blocks, before batches take the rest


def subset_plan(features: Sequence[tuple[int, bool]], folds: int) -> SubsetPlan:
    """The quickest way to score every model. Each feature is its width, and whether it is free."""
    size = left = sum(width for width, _ in features) + 1
    models, by_blocks, in_batches = [1], [0.0], []
    for width, free in features:
        move = 3e-4 + folds * size * (4e-10 * left * width + 8e-9 * left + 4e-8 * width)
        by_blocks.append(by_blocks[-1] + models[-1] * move)
        models.append(models[-1] * (1 + free))
        cells = (left**3 - (left - width) ** 3) / 3
        calls = width * (6e-5 + 1.2e-5 * (left - width / 2))
        in_batches.append((models[-1] * folds * cells, left**2 / cells * calls, calls))
        left -= width

    def seconds(blocks: int) -> float:
        starts = models[blocks] * (blocks < len(features))
        rest = sum(
            8e-9 * cells + max(starts * calls, cells * per_batch / 1e5)
            for cells, per_batch, calls in in_batches[blocks:]
        )
        return by_blocks[blocks] + starts * 5e-4 + rest

    return min(SubsetPlan(seconds(blocks), blocks) for blocks in range(len(features) + 1))
