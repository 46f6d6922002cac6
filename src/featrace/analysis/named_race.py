"""One race on one data set, in the data's own names and units."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from featrace.analysis.fold_plans import FoldPlan
from featrace.data.dataset import Dataset
from featrace.engine.arrays import Floats
from featrace.engine.family import Coefficients, Family, PerfectFitError, family_named
from featrace.engine.folds import Folds
from featrace.engine.race import Race, Tracks, run_methods
from featrace.engine.rules import RULES, Judge, TooFewRowsError
from featrace.engine.search import METHODS, Method
from featrace.jobs import Job, finish, portion
from featrace.messages import InputError, Message

MAX_FOLD_CELLS = 30_000_000  # folds × columns², which the fits' memory is a multiple of


class Terms(NamedTuple):
    """What a race is run under."""

    rule: str = "cv"
    threshold: float | None = None  # None: the rule's default
    keep: tuple[str, ...] = ()  # features forced into every model


class Problem(NamedTuple):
    """All that decides a race."""

    dataset: Dataset
    plan: FoldPlan
    terms: Terms


class NamedRace(Race):
    """A race, with the data set that names its features and the folds that scored them."""

    def __init__(
        self, problem: Problem, judge: Judge, keep: frozenset[int], tracks: Tracks
    ) -> None:
        super().__init__(judge, keep, tracks)
        self.problem = problem
        self.dataset, self.plan, self.terms = problem
        self.folds, self.family, self.rule = self.plan.folds, judge.family, judge.rule
        self._fitted: dict[frozenset[int], Coefficients] = {}  # the methods often end on one model

    def named(self, features: Iterable[int]) -> list[str]:
        return [self.dataset.names[feature] for feature in sorted(features)]

    @property
    def truth(self) -> frozenset[int] | None:
        truth = self.dataset.truth
        return None if truth is None else frozenset(map(self.dataset.names.index, truth))

    def coefficients(self, features: frozenset[int]) -> Coefficients:
        """Fitted to every row."""
        if features not in self._fitted:
            self._fitted[features] = finish(self.family.coefficients(features))
        return self._fitted[features]

    def fold_scores(self, features: frozenset[int]) -> Floats:
        """Each fold's R². Where predictions are pooled, their mean is the pooled R²."""
        losses = finish(self.family.model(features, held_out=True).score()).fold_losses
        return 1 - len(losses) * losses


def run_race(problem: Problem, methods: Iterable[Method] = METHODS.values()) -> Job[NamedRace]:
    """Run the race, or raise an InputError that says why it cannot be run."""
    judge, keep = yield from portion(make_judge(problem), 0, 0.3)
    try:
        tracks = yield from portion(run_methods(judge, keep, methods), 0.3, 1)
    except (PerfectFitError, TooFewRowsError) as error:
        raise undefined_rule(error, problem.dataset, judge.family) from None
    return NamedRace(problem, judge, keep, tracks)


def make_judge(problem: Problem) -> Job[tuple[Judge, frozenset[int]]]:
    """Check the terms against the data, and prepare the rows: the judge, and the kept features."""
    dataset, plan, terms = problem
    check_threshold(terms.rule, terms.threshold)
    keep = frozenset(map(dataset.names.index, terms.keep))
    _check_target(dataset)
    _check_folds(dataset, plan.folds)
    try:
        family = yield from family_named(dataset.family).prepare(
            dataset.X, dataset.y, dataset.widths, plan.folds, dataset.precedence
        )
    except OverflowError:
        raise InputError(
            Message("The table has numbers too large to add up. Use smaller units.")
        ) from None
    judge = Judge(RULES[terms.rule], family, terms.threshold)
    if not judge.can_fit(keep):
        raise InputError(Message("There are too few rows to fit the features that are forced in."))
    return judge, keep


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


def undefined_rule(error: ArithmeticError, dataset: Dataset, family: Family) -> InputError:
    if isinstance(error, PerfectFitError):
        names = dict.fromkeys(dataset.owners[column] for column in family.giveaways())
        return InputError(
            Message(
                "This rule is undefined here, because some features{names} fit the target "
                "perfectly. Use CV R², or leave out the column that gives the target away.",
                names=f" ({', '.join(names)})" if names else "",
            )
        )
    return InputError(
        Message(
            "This rule is undefined here, because there are too few rows to fit every feature. "
            "Use another rule, or fewer features."
        )
    )


def _check_folds(dataset: Dataset, folds: Folds) -> None:
    most = MAX_FOLD_CELLS // (dataset.X.shape[1] + 2) ** 2
    if len(folds.tests) > most:
        raise InputError(Message("With this many columns, use at most {most} folds.", most=most))


def _check_target(dataset: Dataset) -> None:
    if (dataset.y == dataset.y[0]).all():
        raise InputError(
            Message(
                'The target "{name}" never varies: there is nothing to predict.',
                name=dataset.target,
            )
        )
