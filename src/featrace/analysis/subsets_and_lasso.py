"""All that is known of a best subset search, and of a lasso."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from featrace.analysis import best_subsets
from featrace.analysis.named_race import (
    Problem,
    check_lasso,
    check_threshold,
    make_judge,
    rules_for,
)
from featrace.analysis.notes import MISSING_SIZES, input_notes
from featrace.analysis.sizes import SizePaths, paths_by_size
from featrace.engine.lasso.penalty import Choice, Lasso
from featrace.engine.rules import RULES, Judge
from featrace.engine.subsets.search import Subsets
from featrace.jobs import Job, finish, portion
from featrace.messages import InputError, Message


@dataclass(frozen=True, eq=False)
class SubsetsRecord:
    problem: Problem
    judge: Judge
    keep: frozenset[int]
    found: Subsets

    @cached_property
    def sizes(self) -> SizePaths:
        """On first use, since on a small table they cost more than the search."""
        return finish(paths_by_size(self.judge, self.keep, self.found))

    @property
    def best_size(self) -> int:
        return best_subsets.best_of_all(self.judge, self.found).size

    @property
    def notes(self) -> list[Message]:
        cut_short = self.found.best[-1].size < len(self.judge.features)
        return input_notes(self.problem, self.judge) + [MISSING_SIZES] * cut_short


class LassoRecord(NamedTuple):
    problem: Problem
    judge: Judge
    keep: frozenset[int]
    path: Lasso

    @property
    def notes(self) -> list[Message]:
        return input_notes(self.problem, self.judge)

    def coefficients(self, choice: Choice) -> dict[str, float]:
        """Of the columns that are in, by name."""
        slopes = zip(self.problem.dataset.column_names, choice.fitted.slopes.tolist(), strict=True)
        return {name: slope for name, slope in slopes if slope}


def record_subsets(problem: Problem) -> Job[SubsetsRecord]:
    dataset, _plan, terms = problem
    check_threshold(terms.rule, None)
    if not RULES[terms.rule].ranks_models:
        usable = ", ".join(name for name in rules_for(dataset) if RULES[name].ranks_models)
        raise InputError(
            Message("A model has no p-value of its own. Rank by one of {all}.", all=usable)
        )
    best_subsets.check_subset_limit(dataset, RULES[terms.rule], len(set(terms.keep)))
    judge, keep = yield from portion(make_judge(problem, "moves"), 0, 0.1)
    found = yield from portion(best_subsets.subsets(dataset, judge, keep, only_best=True), 0.1, 1)
    return SubsetsRecord(problem, judge, keep, found)


def record_lasso(problem: Problem) -> Job[LassoRecord]:
    check_lasso(problem.dataset)
    judge, keep = yield from portion(make_judge(problem), 0, 0.5)
    path = yield from portion(judge.family.lasso(keep), 0.5, 1)
    return LassoRecord(problem, judge, keep, path)
