"""The one search behind forward, backward and stepwise selection."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.model import Model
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

    Yields nothing if there are too few rows to fit the starting model.
    """
    factors = judge.factors
    widths = np.array([len(span) for span in factors.spans])
    inside = np.full(len(widths), method.starts_full)
    free = np.ones(len(widths), dtype=bool)
    for feature in keep:
        inside[feature], free[feature] = True, False
    room = factors.capacity - int(widths @ inside)
    if room < 0:
        return

    model = Model.fit(factors, np.flatnonzero(inside).tolist())
    # Whatever rule drives the moves, the methods are compared by CV R².
    scored = None if factors is judge.table.cv else Model.fit(judge.table.cv, model.features)
    held = {model.features}
    models_scored = 1
    while True:
        determined = inside | (widths <= room)
        legal = np.where(inside, method.may_remove, method.may_add) & free & determined
        models_scored += int(np.count_nonzero(legal))
        losses, ranks = _flip_losses(model, determined)
        judgement = judge.weigh(losses, ranks, inside)
        move = _best_move(judge, judgement, legal, model.features, held)
        cv_r2 = scored.r2 if scored else 1 - float(losses[-1])
        yield Look(model.features, cv_r2, judgement, determined, legal, move, models_scored)
        if move is None:
            return
        room += widths[move] if inside[move] else -widths[move]
        inside[move] = not inside[move]
        model, scored = model.flip(move), scored and scored.flip(move)
        held.add(model.features)


def _flip_losses(model: Model, determined: Flags) -> tuple[Floats, Floats]:
    """Loss and rank after each flip. A flip that cannot be fitted counts as changing nothing."""
    errors, ranks = model.flips()
    losses = model.factors.weights @ errors
    if not determined.all():
        losses[:-1][~determined], ranks[:-1][~determined] = losses[-1], ranks[-1]
    return losses, ranks


def _best_move(
    judge: Judge,
    judgement: Judgement,
    legal: Flags,
    features: frozenset[int],
    held: set[frozenset[int]],
) -> int | None:
    """The widest margin that passes, the leftmost of equals, and never back to a set once held."""
    margins = judgement.margins.tolist()
    moves: list[int] = (legal & judgement.passes).nonzero()[0].tolist()
    while moves:
        removals = [move for move in moves if move in features] if judge.rule.removes_first else []
        widest = max([margins[move] for move in removals or moves])
        best = next(move for move in removals or moves if margins[move] >= widest - EQUAL)
        if features ^ {best} not in held:
            return best
        moves.remove(best)
    return None
