"""The one search behind forward, backward and stepwise selection."""

from typing import NamedTuple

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


class Look(NamedTuple):
    """What a method sees from one model, and the move that it then makes."""

    features: frozenset[int]
    cv_r2: float
    judgement: Judgement
    undetermined: frozenset[int]  # there are too few rows to fit the model after these flips
    legal: list[int]  # the flips that the method may make, from the left
    move: int | None  # the feature to flip; None when the method stops
    models_scored: int  # so far, with this look


def search(method: Method, judge: Judge, keep: frozenset[int] = frozenset()) -> Job[list[Look]]:
    """Look at every flip, make the best one, and repeat until none passes the rule.

    The features in `keep` stay in. There are no looks if the rows are too few to fit the start.
    """
    features = judge.features if method.starts_full else keep
    if not judge.can_fit(features):
        return []
    here, held, models_scored = Position.at(judge, features), {features}, 1
    looks: list[Look] = []
    share = 1 / (len(judge.features) + 1)  # of the work, for each look
    while True:
        done = min(1 - share, len(looks) * share)
        judgement, cv_r2 = yield from portion(here.weigh(judge), done, done + share)
        undetermined = here.model.undetermined()
        removals = features - keep if method.may_remove else ()
        additions = judge.features - features - undetermined if method.may_add else ()
        legal = sorted([*removals, *additions])
        models_scored += len(legal)
        move = _best(judge, features, judgement, legal, held)
        looks.append(Look(features, cv_r2, judgement, undetermined, legal, move, models_scored))
        yield done + share
        if move is None:
            return looks
        here, features = here.flip(move), features ^ {move}
        held.add(features)


def _best(
    judge: Judge,
    features: frozenset[int],
    judgement: Judgement,
    legal: list[int],
    held: set[frozenset[int]],
) -> int | None:
    """Of the flips that pass and lead to a new model: the widest margin, then the leftmost."""
    margins, passes = judgement.margins.tolist(), judgement.passes.tolist()
    passing = [flip for flip in legal if passes[flip]]
    while passing:
        eligible = passing
        if judge.rule.removes_first:
            eligible = [flip for flip in passing if flip in features] or passing
        widest = max([margins[flip] for flip in eligible])
        move = min([flip for flip in eligible if margins[flip] >= widest - EQUAL])
        if features ^ {move} not in held:
            return move
        passing.remove(move)
    return None
