"""Other opinions on a race's data: the best subsets, the lasso, and a model of one's own."""

from collections.abc import Sequence

from featrace.data.dataset import Dataset
from featrace.engine.rules import CV, P_VALUE, RULES, Judge, UndefinedRuleError
from featrace.engine.subsets import Best, Subsets, TooManyModelsError, best_subsets, feature_limit
from featrace.jobs import Job
from featrace.lab.contest import undefined
from featrace.words import InputError, _


def ranking_judge(judge: Judge) -> Judge:
    """A p-value belongs to a move, not to a model, so under that rule models rank by CV R²."""
    return Judge(CV, judge.table) if judge.rule is P_VALUE else judge


def subsets(
    dataset: Dataset, judge: Judge, keep: frozenset[int], rank_of: Sequence[frozenset[int]] = ()
) -> Job[Subsets]:
    """The best model of each size, or an InputError that says why there is none."""
    try:
        return (yield from best_subsets(judge, keep, rank_of))
    except UndefinedRuleError as error:
        raise undefined(error, dataset, judge.table) from None
    except TooManyModelsError as error:
        raise too_many_models(error.features, judge.rule.name) from None


def best_of_all(judge: Judge, found: Subsets) -> Best:
    sign = 1 if judge.rule.higher_is_better else -1
    return max(found.best, key=lambda best: round(sign * best.value, 10))  # of equals, the smallest


def too_many_models(features: int, rule: str) -> InputError:
    count = 2**features
    return InputError(
        _(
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
        return judge.value_of(features) if judge.factors.can_fit(features) else None
    except UndefinedRuleError:
        return None
