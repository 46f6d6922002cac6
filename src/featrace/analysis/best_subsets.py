"""The best subsets of a race's features, and the figure of any one model."""

from collections.abc import Sequence

from featrace.analysis.named_race import undefined_rule
from featrace.data.dataset import Dataset
from featrace.engine.family import PerfectFitError
from featrace.engine.rules import CV, RULES, Judge, TooFewRowsError
from featrace.engine.subsets.search import (
    Best,
    Subsets,
    TooManyModelsError,
    best_subsets,
    feature_limit,
)
from featrace.jobs import Job
from featrace.messages import InputError, Message


def ranking_judge(judge: Judge) -> Judge:
    """A p-value belongs to a move, not to a model, so under that rule models rank by CV R²."""
    return judge if judge.rule.ranks_models else Judge(CV, judge.family)


def subsets(
    dataset: Dataset, judge: Judge, keep: frozenset[int], rank_of: Sequence[frozenset[int]] = ()
) -> Job[Subsets]:
    """The best model of each size, or an InputError that says why there is none."""
    try:
        return (yield from best_subsets(judge, keep, rank_of))
    except (PerfectFitError, TooFewRowsError) as error:
        raise undefined_rule(error, dataset, judge.family) from None
    except TooManyModelsError as error:
        raise too_many_models(error.features, judge.rule.name) from None


def best_of_all(judge: Judge, found: Subsets) -> Best:
    sign = 1 if judge.rule.higher_is_better else -1
    return max(found.best, key=lambda best: round(sign * best.value, 10))  # of equals, the smallest


def too_many_models(features: int, rule: str) -> InputError:
    count = 2**features
    return InputError(
        Message(
            "With {features} features there are {models} models, too many to search. "
            "Under this rule, best subset takes up to {limit} features.",
            features=features,
            models=f"{count:,}" if features <= 50 else f"{float(count):.1e}",
            limit=feature_limit(RULES[rule]),
        )
    )


def value_of(judge: Judge, features: frozenset[int]) -> float | None:
    """The rule's figure for one model, or None where it has none."""
    try:
        return judge.value_of(features) if judge.can_fit(features) else None
    except (PerfectFitError, TooFewRowsError):
        return None
