"""The one search behind forward, backward and stepwise selection."""

from math import nan
from typing import Literal, NamedTuple

from featrace.engine.position import Position
from featrace.engine.rules import EQUAL, Judge, Judgement
from featrace.jobs import Job, portion


class Method(NamedTuple):
    name: str
    starts_full: bool
    may_add: bool
    may_remove: bool


FORWARD = Method("forward", starts_full=False, may_add=True, may_remove=False)
BACKWARD = Method("backward", starts_full=True, may_add=False, may_remove=True)
STEPWISE = Method("stepwise", starts_full=False, may_add=True, may_remove=True)
METHODS = {method.name: method for method in (FORWARD, BACKWARD, STEPWISE)}


class Bounds(NamedTuple):
    """Which models a search may hold."""

    keep: frozenset[int] = frozenset()  # features that stay in
    size: int | None = None  # Forward and Backward end on this many; Stepwise holds no more


# Why a method stops: it holds the size asked for; every flip that passes leads back to a model
# that it has held; the rows can fit no more; it has no flip left; or no flip passes the rule.
Stop = Literal["size", "repeat", "rows", "exhausted", "rule"]


class Look(NamedTuple):
    """What a method sees from one model, and the move that it then makes."""

    features: frozenset[int]
    cv_r2: float  # NaN where the judge's detail does not call for it
    judgement: Judgement
    undetermined: frozenset[int]  # there are too few rows to fit the model after these flips
    legal: list[int]  # the flips that the method may make, from the left
    move: int | None  # the feature to flip; None when the method stops
    models_scored: int  # so far, with this look
    stop: Stop | None = None

    @property
    def forced(self) -> bool:
        """Whether the move fails the rule, and is made only to reach the size asked for."""
        return self.move is not None and not self.judgement.passes[self.move]


def search(method: Method, judge: Judge, bounds: Bounds) -> Job[list[Look]]:
    """Look at every flip, make the best one, and repeat until none passes the rule.

    There are no looks if the rows are too few to fit the start.
    """
    start = judge.features if method.starts_full else bounds.keep
    if not judge.can_fit(start):
        return []
    here, held, models_scored = Position(judge, start), {start}, 1
    must_move = bounds.size is not None and method.may_add != method.may_remove
    looks: list[Look] = []
    share = 1 / (len(judge.features) + 1)  # of the work, for each look
    while True:
        done = min(1 - share, len(looks) * share)
        legal = _legal(method, here, bounds)
        models_scored += len(legal)
        judgement = yield from portion(here.weigh(legal), done, done + share)
        passing = legal if must_move else list(filter(judgement.passes.__getitem__, legal))
        move = _best(here, judgement, passing, held) if passing else None
        stop = _stop(method, here, bounds, legal, passing) if move is None else None
        if here.features not in judge.cv_scores and here.needs_cv_r2(last=move is None):
            yield from portion(here.cross_validate(), done + share, done + share)
        seen = here.features, judge.cv_scores.get(here.features, nan), judgement, here.undetermined
        looks.append(Look(*seen, legal, move, models_scored, stop))
        yield done + share
        if move is None:
            return looks
        here = here.flip(move)
        held.add(here.features)


def _legal(method: Method, here: Position, bounds: Bounds) -> list[int]:
    """The flips that the method may make, from the left."""
    at_size = len(here.features) == bounds.size
    legal: list[int] = []
    if method.may_add and not at_size:
        legal += here.judge.features - here.features - here.undetermined
    if method.may_remove and (method.may_add or not at_size):
        legal += here.features - bounds.keep
    legal.sort()
    return legal


def _best(
    here: Position, judgement: Judgement, passing: list[int], held: set[frozenset[int]]
) -> int | None:
    """Of the flips that pass and lead to a new model: the widest margin, then the leftmost."""
    margins = judgement.listed_margins
    while passing:
        eligible = passing
        if here.judge.rule.removes_first:
            eligible = [flip for flip in passing if flip in here.features] or passing
        bar = max(map(margins.__getitem__, eligible)) - EQUAL
        for move in eligible:
            if margins[move] >= bar:
                break
        if here.features ^ {move} not in held:
            return move
        passing = [flip for flip in passing if flip != move]
    return None


def _stop(
    method: Method, here: Position, bounds: Bounds, legal: list[int], passing: list[int]
) -> Stop:
    if passing:
        return "repeat"
    if len(here.features) == bounds.size:
        return "size"
    if method.may_add and here.undetermined and here.features.issuperset(legal):
        return "rows"
    return "rule" if legal else "exhausted"
