"""One race on one data set, in the data's own names and units."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from featrace.analysis.fold_plans import FoldPlan
from featrace.analysis.race_checks import check_folds, check_rows, check_size, check_target
from featrace.data.dataset import Dataset
from featrace.engine.arrays import Floats
from featrace.engine.family import Coefficients, Family, PerfectFitError, family_named
from featrace.engine.race import Race, Tracks, run_methods
from featrace.engine.rules import RULES, Detail, Judge, Rule, TooFewRowsError
from featrace.engine.search import METHODS, Bounds, Method
from featrace.jobs import Job, finish, portion
from featrace.messages import InputError, Message


class Terms(NamedTuple):
    """What a race is run under."""

    rule: str = "cv"
    threshold: float | None = None  # None: the rule's default
    keep: tuple[str, ...] = ()  # features forced into every model
    size: int | None = None  # with the kept ones; None: each method stops by the rule


class Problem(NamedTuple):
    """All that decides a race."""

    dataset: Dataset
    plan: FoldPlan
    terms: Terms

    def named(self, features: Iterable[int]) -> list[str]:
        return [self.dataset.names[feature] for feature in sorted(features)]


class NamedRace(Race):
    """A race, with the data set that names its features and the folds that scored them."""

    def __init__(
        self, problem: Problem, judge: Judge, keep: frozenset[int], tracks: Tracks
    ) -> None:
        super().__init__(judge, keep, tracks)
        self.problem, self.named = problem, problem.named
        self.dataset, self.plan, self.terms = problem
        self.folds, self.family, self.rule = self.plan.folds, judge.family, judge.rule
        self._fitted: dict[frozenset[int], Coefficients] = {}  # the methods often end on one model
        self._fold_scores: dict[frozenset[int], Floats] = {}

    @property
    def truth(self) -> frozenset[int] | None:
        truth = self.dataset.truth
        return None if truth is None else frozenset(map(self.dataset.names.index, truth))

    def coefficients(self, features: frozenset[int]) -> Coefficients:
        """Fitted to every row."""
        return finish(self.fit(features))

    def fit(self, features: frozenset[int]) -> Job[Coefficients]:
        """`coefficients` as a job, after which they cost nothing."""
        if features not in self._fitted:
            self._fitted[features] = yield from self.family.coefficients(features)
        return self._fitted[features]

    def fold_scores(self, features: frozenset[int]) -> Floats:
        """Each fold's R². Where predictions are pooled, their mean is the pooled R²."""
        return finish(self.cross_validate(features))

    def cross_validate(self, features: frozenset[int]) -> Job[Floats]:
        """`fold_scores` as a job, after which they cost nothing."""
        if features not in self._fold_scores:
            losses = (yield from self.family.model(features, held_out=True).score()).fold_losses
            self._fold_scores[features] = 1 - len(losses) * losses
        return self._fold_scores[features]


def run_race(
    problem: Problem, methods: Iterable[Method] = METHODS.values(), detail: Detail = "all"
) -> Job[NamedRace]:
    """Run the race, or raise an InputError that says why it cannot be run.

    Where no one will see the chips, less `detail` gives the same moves sooner.
    """
    judge, keep = yield from portion(make_judge(problem, detail), 0, 0.3)
    with refusals(problem.dataset, judge.family):
        racing = run_methods(judge, Bounds(keep, problem.terms.size), methods)
        tracks = yield from portion(racing, 0.3, 1)
    return NamedRace(problem, judge, keep, tracks)


def make_judge(problem: Problem, detail: Detail = "all") -> Job[tuple[Judge, frozenset[int]]]:
    """Check the terms against the data, and prepare the rows: the judge, and the kept features."""
    dataset, plan, terms = problem
    check_threshold(terms.rule, terms.threshold)
    keep = frozenset(map(dataset.names.index, terms.keep))
    kind, rule = family_named(dataset.family), RULES[terms.rule]
    _check_rule(rule, dataset)
    check_size(terms.size, len(keep), len(dataset.names))
    check_target(dataset, plan.folds)
    check_folds(dataset, plan.folds)
    with refusals(dataset):
        family = yield from kind.prepare(
            dataset.X, dataset.y, dataset.widths, plan.folds, dataset.precedence
        )
    judge = Judge(rule, family, terms.threshold, detail)
    check_rows(judge, keep, terms.size)
    return judge, keep


def rules_for(dataset: Dataset) -> list[str]:
    """The rules that have a meaning for this kind of target."""
    has_variance = family_named(dataset.family).has_error_variance
    return [name for name, rule in RULES.items() if has_variance or not rule.needs_error_variance]


def check_lasso(dataset: Dataset) -> None:
    if not family_named(dataset.family).has_lasso:
        raise InputError(
            Message(
                'The lasso here is for numeric targets, and "{name}" is a yes-or-no target.',
                name=dataset.target,
            )
        )


def check_threshold(rule: str, threshold: float | None) -> None:
    if rule not in RULES:
        known = ", ".join(RULES)
        raise InputError(
            Message("There is no rule {rule!r}. Choose from {all}.", rule=rule, all=known)
        )
    if threshold is None:
        return
    limits = RULES[rule].threshold
    if limits is None:
        raise InputError(Message("Only the CV R² and p-value rules take a threshold."))
    if limits.allows(threshold):
        return
    if limits.ends_allowed:
        raise InputError(Message("The threshold must be from 0 to 1."))
    raise InputError(Message("The threshold for p-values must be between 0 and 1."))


class refusals:
    """A context that puts into words whatever the engine refuses, as an InputError."""

    def __init__(self, dataset: Dataset, family: Family | None = None) -> None:
        self._dataset, self._family = dataset, family

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is not None and (reason := self._reason(error)):
            raise InputError(reason) from None

    def _reason(self, error: BaseException) -> Message | None:
        if isinstance(error, OverflowError):
            return Message("The table has numbers too large to add up. Use smaller units.")
        if isinstance(error, PerfectFitError):
            owners, columns = self._dataset.owners, self._family.giveaways() if self._family else []
            names = dict.fromkeys(owners[column] for column in columns)
            return Message(
                "This rule is undefined here, because some features{names} fit the target "
                "perfectly. Use CV R², or leave out the column that gives the target away.",
                names=f" ({', '.join(names)})" if names else "",
            )
        if isinstance(error, TooFewRowsError):
            return Message(
                "This rule is undefined here, because there are too few rows to fit every feature. "
                "Use another rule, or fewer features."
            )
        return None


def _check_rule(rule: Rule, dataset: Dataset) -> None:
    if rule.needs_error_variance and rule.name not in (usable := rules_for(dataset)):
        raise InputError(
            Message(
                "The rule {rule} needs an error variance, and a model of a yes-or-no target has "
                "none. Choose from {all}.",
                rule=rule.name,
                all=", ".join(usable),
            )
        )
