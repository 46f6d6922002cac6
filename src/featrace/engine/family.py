"""What a kind of model must do to race. The search, the rules and the views know only this.

A model's loss is its deviance over that of the rows about their own mean, and its score is
1 - loss. For least squares that score is R², and for logistic regression McFadden's R².
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Protocol, Self

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.folds import Folds
from featrace.jobs import Job, finish

if TYPE_CHECKING:
    from featrace.engine.lasso.penalty import Lasso
    from featrace.engine.linear.factors import Reduction
    from featrace.engine.linear.leftovers import Leftovers
    from featrace.engine.subsets.standings import Standings

# Each is imported on first use, so that the page's start pays only for the one that it races.
FAMILIES = {
    "linear": "featrace.engine.linear.family",
    "logistic": "featrace.engine.logistic.family",
}

Work = Literal["race", "subsets", "lasso"]


class PerfectFitError(ArithmeticError):
    """A model leaves no error, and the figure that was asked for needs some."""


class Score(NamedTuple):
    fold_losses: Floats  # (fold,): each fold's share, so that their sum is the loss
    rank: int  # independent columns, without the intercept

    @property
    def loss(self) -> float:
        return float(self.fold_losses.sum())


def standard_error(fold_losses: Floats) -> Floats:
    """Of a score, from how it varies across the folds, which are the first axis."""
    folds = len(fold_losses)
    error: Floats = np.std(fold_losses, axis=0, ddof=min(1, folds - 1)) * folds**0.5
    return error


class Flips(NamedTuple):
    """The model after each feature's flip and, in the last place, as it stands."""

    losses: Floats  # (feature + 1,)
    ranks: Floats  # (feature + 1,)


class Coefficients(NamedTuple):
    """In the table's own units. A column that is out, or follows from others, has a slope of 0."""

    intercept: float
    slopes: Floats  # (column,)


class Relations(NamedTuple):
    dependencies: list[list[int]]  # columns, of which the last is a combination of the others
    giveaways: list[int]  # columns that together fit the target perfectly


class Shape(NamedTuple):
    """All that a job's length is estimated from."""

    rows: int
    widths: Sequence[int]  # of the free features
    kept: Sequence[int]  # the widths of those that are forced in
    folds: int
    held_out: bool  # as the rule is

    @property
    def columns(self) -> int:
        return sum(self.widths) + sum(self.kept)

    @property
    def fits(self) -> int:
        """For each model that the rule judges."""
        return self.folds if self.held_out else 1


class Model(Protocol):
    """A set of features, fitted in every fold or to all rows. Its long work is in its jobs."""

    features: frozenset[int]

    def flip(self, feature: int) -> Model:
        """The model with a feature added if it was out, or removed if it was in."""

    def score(self) -> Job[Score]: ...

    def score_flips(self, wanted: Collection[int] | None = None) -> Job[Flips]:
        """A flip that is not wanted may be given as changing nothing. None wants them all."""


class Family(ABC):
    """A kind of model, made ready for one table and its folds."""

    name: ClassVar[str]
    has_error_variance: ClassVar[bool]  # it is one more parameter, and some rules rest on it
    has_lasso: ClassVar[bool] = False

    rows: int
    spans: Sequence[range]  # the columns of each feature
    pooled: bool  # some fold is too small for a score of its own, so the predictions are pooled
    reduction: Reduction  # least squares on the same rows, for how the columns are related
    _relations: Relations | None = None

    @classmethod
    @abstractmethod
    def prepare(
        cls, X: Floats, y: Floats, widths: Sequence[int], folds: Folds, precedence: Sequence[int]
    ) -> Job[Self]:
        """A row may stand in `folds` more than once, or not at all, as in a resample."""

    @abstractmethod
    def model(self, features: Iterable[int], *, held_out: bool) -> Model:
        """Scored on each fold's held-out rows, or else fitted to and scored on every row."""

    @abstractmethod
    def capacity(self, *, held_out: bool) -> int:
        """The most columns that the rows can determine."""

    @abstractmethod
    def deviance(self, losses: Floats) -> Floats:
        """Of fits to every row, as in R's extractAIC. May raise PerfectFitError."""

    @abstractmethod
    def log_p(self, smaller_loss: float, larger_loss: float, tested: float, rank: float) -> float:
        """ln p for `tested` columns, given the larger model's rank. May raise PerfectFitError."""

    @abstractmethod
    def coefficients(self, features: frozenset[int]) -> Job[Coefficients]:
        """Fitted to every row."""

    @abstractmethod
    def standard_errors(self, features: frozenset[int]) -> Job[Coefficients]:
        """The ordinary ones, which ignore selection; NaN where a coefficient has none."""

    @abstractmethod
    def fold_coefficients(self, features: frozenset[int]) -> Job[list[Coefficients]]:
        """Fitted to each fold's training rows."""

    @staticmethod
    @abstractmethod
    def predict(coefficients: Coefficients, X: Floats) -> Floats:
        """The expected target of each row."""

    @abstractmethod
    def score_of(self, coefficients: Coefficients) -> float:
        """The score, on all of these rows, of a model that was fitted to others."""

    @abstractmethod
    def _find_relations(self) -> Job[Relations]: ...

    @classmethod
    @abstractmethod
    def seconds(cls, work: Work, shape: Shape) -> float:
        """Roughly, on one core of a laptop."""

    def can_fit(self, features: Iterable[int], *, held_out: bool) -> bool:
        width = sum(len(self.spans[feature]) for feature in features)
        return width <= self.capacity(held_out=held_out)

    def cross_validate(self, features: frozenset[int]) -> Job[Score]:
        """One model's score, where no other model's may ever be needed."""
        return self.model(features, held_out=True).score()

    def relations(self) -> Job[Relations]:
        """After this job, `dependencies` and `giveaways` cost nothing."""
        if self._relations is None:
            self._relations = yield from self._find_relations()
        return self._relations

    def dependencies(self) -> list[list[int]]:
        return finish(self.relations()).dependencies

    def giveaways(self) -> list[int]:
        return finish(self.relations()).giveaways

    def correlations(self, column: int) -> Floats:
        """With each column and, last, with the target."""
        factor = self.reduction.whole.train[0]
        correlations: Floats = factor[:, column] @ factor
        return correlations

    def leftovers(self, column: int, others: frozenset[int], X: Floats, y: Floats) -> Leftovers:
        """Of a column and the target in these rows, what a line on other features leaves."""
        from featrace.engine.linear.leftovers import leftovers

        return leftovers(self.reduction, column, self.reduction.whole.columns(others), X, y)

    def dependence_tolerance(self, features: frozenset[int]) -> float | None:
        """If precedence decides some fold's fit, the rounding error of a standardised column."""
        from featrace.engine.linear.relations import dependence_tolerance

        return dependence_tolerance(self.reduction, features)

    @classmethod
    def subset_limit(cls, *, held_out: bool) -> int:
        """The most free features that `score_subsets` takes."""
        return 12

    def score_subsets(self, standings: Standings) -> Job[None]:
        """Give the standings every model. A family that has a faster way replaces this one."""
        from featrace.engine.subsets.by_flips import score_by_flips

        return score_by_flips(standings)

    def lasso(self, keep: frozenset[int]) -> Job[Lasso]:
        """Only where `has_lasso`. The features in `keep` are not penalised."""
        raise NotImplementedError

    def held_out_loss(self, fold: int, coefficients: Coefficients) -> float:
        """Only where `has_lasso`: a fold's share of the loss, for a model fitted elsewhere."""
        raise NotImplementedError


@cache
def family_named(name: str) -> type[Family]:
    family: type[Family] = import_module(FAMILIES[name]).FAMILY
    return family
