"""The best subsets of a race's features, and the figure of any one model."""

from collections.abc import Sequence

from featrace.analysis.named_race import refusals
from featrace.data.dataset import Dataset
from featrace.engine.family import family_named
from featrace.engine.rules import CV, Judge, Rule
from featrace.engine.subsets.search import Best, Subsets, best_subsets
from featrace.jobs import Job
from featrace.messages import InputError, Message


def ranking_judge(judge: Judge) -> Judge:
    """A p-value belongs to a move, not to a model, so under that rule models rank by CV R²."""
    return judge if judge.rule.ranks_models else Judge(CV, judge.family)


def subsets(
    dataset: Dataset,
    judge: Judge,
    keep: frozenset[int],
    rank_of: Sequence[frozenset[int]] = (),
    *,
    only_best: bool = False,
) -> Job[Subsets]:
    """The best model of each size, or an InputError that says why there is none."""
    check_subset_limit(dataset, judge.rule, len(keep))
    with refusals(dataset, judge.family):
        return (yield from best_subsets(judge, keep, rank_of, only_best=only_best))


def best_of_all(judge: Judge, found: Subsets) -> Best:
    sign = 1 if judge.rule.higher_is_better else -1
    return max(found.best, key=lambda best: round(sign * best.value, 10))  # of equals, the smallest


def subset_limit(dataset: Dataset, rule: Rule) -> int:
    """The most features that best subset takes, without the kept ones."""
    return family_named(dataset.family).subset_limit(held_out=rule.held_out)


def check_subset_limit(dataset: Dataset, rule: Rule, kept: int) -> None:
    """Refuse too many features, before any row is touched."""
    free, limit = len(dataset.names) - kept, subset_limit(dataset, rule)
    if free > limit:
        raise InputError(
            Message(
                "With {features} features there are {models} models, too many to search. "
                "Under this rule, best subset takes up to {limit} features.",
                features=free,
                models=_written(2**free),
                limit=limit,
            )
        )


def _written(count: int) -> str:
    """A single comma would read as a decimal point in some languages."""
    return str(count) if count < 10**6 else f"{count:,}" if count <= 2**50 else f"{count:.1e}"
