"""The one search behind forward, backward and stepwise selection."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags
from featrace.engine.position import Position
from featrace.engine.rules import EQUAL, Judge, Judgement


class Method(NamedTuple):
    name: str
    starts_full: bool
    may_add: bool
    may_remove: bool


FORWARD = Method("forward", starts_full=False, may_add=True, may_remove=False)
BACKWARD = Method("backward", starts_full=True, may_add=False, may_remove=True)
STEPWISE = Method("stepwise", starts_full=False, may_add=True, may_remove=True)
METHODS = {method.name: method for method in (FORWARD, BACKWARD, STEPWISE)}


class Look(NamedTuple):
    """What a method sees from one model, and the move that it then makes."""

    features: frozenset[int]
    cv_r2: float
    judgement: Judgement
    determined: Flags  # (feature,): there are rows enough to fit the model after this flip
    legal: Flags  # (feature,)
    move: int | None  # the feature to flip; None when the method stops
    models_scored: int  # so far, with this look


def search(method: Method, judge: Judge, keep: frozenset[int] = frozenset()) -> Iterator[Look]:
    """Look at every flip, make the best one, and repeat until none passes the rule.

    The features in `keep` stay in. Yields nothing if there are too few rows to fit the start.
    """
    features = range(len(judge.widths))
    start = frozenset(features) if method.starts_full else keep
    if not judge.factors.can_fit(start):
        return
    free = np.array([feature not in keep for feature in features])
    here, held, models_scored = Position.at(judge, start), {start}, 1
    while True:
        legal = np.where(here.inside, method.may_remove, method.may_add) & free & here.determined
        models_scored += int(np.count_nonzero(legal))
        passing: list[int] = (legal & here.judgement.passes).nonzero()[0].tolist()
        move = _best(judge, here, [flip for flip in passing if here.features ^ {flip} not in held])
        yield Look(
            here.features, here.cv_r2, here.judgement, here.determined, legal, move, models_scored
        )
        if move is None:
            return
        here = here.flip(move)
        held.add(here.features)


def _best(judge: Judge, here: Position, flips: list[int]) -> int | None:
    """The flip with the widest margin, and of equals the leftmost."""
    if judge.rule.removes_first:
        flips = [flip for flip in flips if flip in here.features] or flips
    margins = here.judgement.margins.tolist()
    widest = max([margins[flip] for flip in flips], default=0.0)
    return next((flip for flip in flips if margins[flip] >= widest - EQUAL), None)
