"""What a kind of model must do to race. The search, the rules and the views know only this.

A model's loss is its deviance over that of the rows about their own mean, and its score is
1 - loss. For least squares that score is R², and for logistic regression McFadden's R².
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from importlib import import_module
from typing import ClassVar, NamedTuple, Protocol, Self

from featrace.engine.arrays import Floats
from featrace.engine.folds import Folds
from featrace.jobs import Job

# Each is imported on first use, so that the page's start pays only for the one that it races.
FAMILIES = {"linear": "featrace.engine.linear.family"}


class PerfectFitError(ArithmeticError):
    """A model leaves no error, and the figure that was asked for needs some."""


class Score(NamedTuple):
    fold_losses: Floats  # (fold,): each fold's share, so that their sum is the loss
    rank: int  # independent columns, without the intercept

    @property
    def loss(self) -> float:
        return float(self.fold_losses.sum())


class Flips(NamedTuple):
    """The model after each feature's flip and, in the last place, as it stands."""

    losses: Floats  # (feature + 1,)
    ranks: Floats  # (feature + 1,)


class Coefficients(NamedTuple):
    """In the table's own units. A column that is out, or follows from others, has a slope of 0."""

    intercept: float
    slopes: Floats  # (column,)


class Model(Protocol):
    """A set of features, fitted in every fold or to all rows. Its long work is in its jobs."""

    features: frozenset[int]

    def flip(self, feature: int) -> Model:
        """The model with a feature added if it was out, or removed if it was in."""

    def undetermined(self) -> frozenset[int]:
        """The features that are out, and that there are too few rows to fit as well."""

    def score(self) -> Job[Score]: ...

    def score_flips(self, wanted: Collection[int] | None = None) -> Job[Flips]:
        """A flip that is undetermined, or not wanted, may be given as changing nothing."""


class Family(ABC):
    """A kind of model, made ready for one table and its folds."""

    name: ClassVar[str]
    has_error_variance: ClassVar[bool]  # it is one more parameter, and some rules rest on it

    rows: int
    spans: Sequence[range]  # the columns of each feature
    pooled: bool  # some fold is too small for a score of its own, so the predictions are pooled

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
    def dependencies(self) -> list[list[int]]:
        """Groups of columns, in each of which the last is a combination of the others."""

    @abstractmethod
    def giveaways(self) -> list[int]:
        """The columns that together fit the target perfectly, if some do."""

    def can_fit(self, features: Iterable[int], *, held_out: bool) -> bool:
        width = sum(len(self.spans[feature]) for feature in features)
        return width <= self.capacity(held_out=held_out)


def family_named(name: str) -> type[Family]:
    family: type[Family] = import_module(FAMILIES[name]).FAMILY
    return family
