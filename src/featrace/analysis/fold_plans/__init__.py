"""Which rows share a fold: choose a plan from what the data hold and what the user asked."""

from typing import NamedTuple

from featrace.analysis.fold_plans.dealer import FOLDS, Dealer
from featrace.analysis.fold_plans.plan import FoldPlan, dealt
from featrace.data.dataset import Dataset
from featrace.jobs import Job
from featrace.messages import InputError, Message

__all__ = ["FOLDS", "FoldOptions", "FoldPlan", "dealer_for", "plan_folds"]

MAX_FOLD_SEED = 2**32 - 1


class FoldOptions(NamedTuple):
    """What a user has asked of the folds."""

    count: int | None = None  # type: ignore[assignment]  # hides tuple.count
    in_order: bool = False
    seed: int = 0
    pool_small: bool = True


def plan_folds(dataset: Dataset, options: FoldOptions) -> Job[FoldPlan]:
    return dealt(dealer_for(dataset, options), None, options.count, pool_small=options.pool_small)


def dealer_for(dataset: Dataset, options: FoldOptions) -> Dealer:
    if not 0 <= options.seed <= MAX_FOLD_SEED:
        raise InputError(Message("The folds' seed must be from 0 to {most}.", most=MAX_FOLD_SEED))
    dealer = Dealer(dataset.y, dataset.classes, dataset.related, not options.in_order, options.seed)
    return dealer._replace(shuffle=False) if dealer.in_time else dealer
