"""The rules that judge a flip. Each turns the losses of a look into numbers and margins."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import log
from typing import Literal, NamedTuple

import numpy as np

from featrace.engine.arrays import Floats
from featrace.engine.family import Family, Model
from featrace.jobs import Job, finish

EQUAL = 1e-10  # margins that differ by less are equal

# How much a search scores. "all": every flip, and every model's CV R². "ends": the legal flips, and
# the CV R² of its last model. "moves": only what decides its moves and the race's winner.
Detail = Literal["all", "ends", "moves"]
Inside = frozenset[int]  # the features that are in the model


class TooFewRowsError(ArithmeticError):
    """The rule needs the model with every feature, and the rows cannot determine that."""


class Threshold(NamedTuple):
    """A rule's usual threshold. Any other lies between 0 and 1."""

    default: float
    ends_allowed: bool

    def allows(self, threshold: float) -> bool:
        return 0 <= threshold <= 1 if self.ends_allowed else 0 < threshold < 1


class Judgement:
    """Of each feature's flip. A search is quicker with lists, so arrays are made on request."""

    def __init__(
        self, values: Floats, numbers: list[float], margins: list[float], passes: list[bool]
    ) -> None:
        self.values = values  # the rule's figure after each flip, and last, as it stands
        self._numbers, self.listed_margins, self.passes = numbers, margins, passes

    @cached_property
    def numbers(self) -> Floats:
        """What each chip shows: the change in value, or ln p."""
        return np.array(self._numbers)

    @cached_property
    def margins(self) -> Floats:
        """How far each flip passes the rule."""
        return np.array(self.listed_margins)


class Rule(NamedTuple):
    name: str
    value: Callable[[Judge, Floats, Floats], Floats]  # of the losses and the ranks
    # Of every flip. The last loss and rank are those of the model as it stands.
    judge: Callable[[Judge, Floats, Floats, Inside], Judgement]
    higher_is_better: bool = False
    held_out: bool = False  # it scores the folds' held-out rows, not the fit to every row
    ranks_models: bool = True  # each model has a figure; otherwise only a move has one, its ln p
    threshold: Threshold | None = None
    removes_first: bool = False
    needs_error_variance: bool = False
    spare_rows: int = 0  # it needs this many more rows than a model has parameters

    @property
    def names_winner(self) -> bool:
        """Whether the best figure wins the race. Otherwise CV R² decides, with its tie band."""
        return self.ranks_models and not self.held_out

    @property
    def charges_for_a_place(self) -> bool:
        """Whether a feature must earn the threshold, so that margins differ from numbers."""
        return self.ranks_models and self.threshold is not None

    def __reduce__(self) -> tuple[Callable[[str], Rule], tuple[str]]:
        """Rules are told apart by identity, so a copied or unpickled one is the original."""
        return _named, (self.name,)


def _named(name: str) -> Rule:
    return RULES[name]


class Judge:
    """A rule and its threshold, applied to one family of models on one table."""

    def __init__(
        self, rule: Rule, family: Family, threshold: float | None = None, detail: Detail = "all"
    ) -> None:
        self.rule, self.family, self.rows, self.detail = rule, family, family.rows, detail
        usual = rule.threshold.default if rule.threshold else 0.0
        self.threshold = usual if threshold is None else threshold
        self.widths = list(map(len, family.spans))
        self.features = frozenset(range(len(self.widths)))
        most = self.rows - rule.spare_rows - 1 - family.has_error_variance
        self.capacity = min(family.capacity(held_out=rule.held_out), most)  # in columns
        self._fits_all = sum(self.widths) <= self.capacity
        # Forward and Stepwise often go the same way. A judgement comes with the flips it scored.
        self.judgements: dict[frozenset[int], tuple[frozenset[int], Judgement]] = {}
        self.cv_scores: dict[frozenset[int], float] = {}

    def model(self, features: frozenset[int]) -> Model:
        return self.family.model(features, held_out=self.rule.held_out)

    def can_fit(self, features: frozenset[int]) -> bool:
        return self._fits_all or self._room(features) >= 0

    def undetermined(self, features: frozenset[int]) -> frozenset[int]:
        """The features that are out, and that there are too few rows to fit as well."""
        if self._fits_all:
            return frozenset()
        room = self._room(features)
        return frozenset(out for out in self.features - features if self.widths[out] > room)

    def _room(self, features: frozenset[int]) -> int:
        return self.capacity - sum(self.widths[feature] for feature in features)

    def values(self, losses: Floats, ranks: Floats) -> Floats:
        """The rule's figure for models with these losses and counts of independent columns."""
        return self.rule.value(self, losses, ranks)

    def evaluate(self, features: frozenset[int]) -> Job[float]:
        """The rule's figure for one model."""
        score = yield from self.model(features).score()
        return float(self.values(np.array([score.loss]), np.array([float(score.rank)]))[0])

    @cached_property
    def full_variance(self) -> float:
        """The full model's estimate of the error variance, as a share of TSS."""
        full = finish(self.model(self.features).score())
        if full.rank >= self.rows - 1:
            raise TooFewRowsError
        self.family.deviance(full.fold_losses)  # which refuses a perfect fit
        return full.loss / (self.rows - full.rank - 1)


def _r2(judge: Judge, losses: Floats, ranks: Floats) -> Floats:
    return 1.0 - losses


def _aic(judge: Judge, losses: Floats, ranks: Floats) -> Floats:
    return judge.family.deviance(losses) + 2 * (ranks + 1)


def _aicc(judge: Judge, losses: Floats, ranks: Floats) -> Floats:
    k = ranks + 1 + judge.family.has_error_variance
    return _aic(judge, losses, ranks) + 2 * k * (k + 1) / (judge.rows - k - 1)


def _bic(judge: Judge, losses: Floats, ranks: Floats) -> Floats:
    return judge.family.deviance(losses) + log(judge.rows) * (ranks + 1)


def _cp(judge: Judge, losses: Floats, ranks: Floats) -> Floats:
    return losses / judge.full_variance - judge.rows + 2 * (ranks + 1)


def _adjusted_r2(judge: Judge, losses: Floats, ranks: Floats) -> Floats:
    return 1 - losses * (judge.rows - 1) / (judge.rows - ranks - 1)


def _pays_for_its_place(judge: Judge, losses: Floats, ranks: Floats, inside: Inside) -> Judgement:
    """An addition must gain more than the threshold; a removal may cost up to it."""
    values, threshold = judge.rule.value(judge, losses, ranks), judge.threshold
    *flipped, now = values.tolist()
    changes, margins, passes = [], [], []
    for feature, value in enumerate(flipped):
        leaves, change = feature in inside, value - now
        margin = change + threshold if leaves else change - threshold
        changes.append(change)
        margins.append(margin)
        passes.append(margin > (-EQUAL if leaves else EQUAL))  # of equals, the smaller model
    return Judgement(values, changes, margins, passes)


def _improves(judge: Judge, losses: Floats, ranks: Floats, inside: Inside) -> Judgement:
    """A move must improve the criterion. As in R, a feature that adds no rank may always leave."""
    values, sign = judge.values(losses, ranks), 1.0 if judge.rule.higher_is_better else -1.0
    (*flipped, now), (*after, rank) = values.tolist(), ranks.tolist()
    changes, margins, passes = [], [], []
    for feature, value in enumerate(flipped):
        redundant = after[feature] == rank
        change = 0.0 if redundant else value - now
        changes.append(change)
        margins.append(sign * change)
        passes.append(feature in inside if redundant else sign * change > EQUAL)
    return Judgement(values, changes, margins, passes)


def _is_significant(judge: Judge, losses: Floats, ranks: Floats, inside: Inside) -> Judgement:
    """An addition needs p under the threshold; a removal needs p over it."""
    *flipped, now = zip(losses.tolist(), ranks.tolist(), strict=True)
    logs, margins, level = [], [], log(judge.threshold)
    for feature, after in enumerate(flipped):
        (smaller, low), (larger, high) = (after, now) if feature in inside else (now, after)
        logs.append(judge.family.log_p(smaller, larger, high - low, high))
        margins.append(logs[-1] - level if feature in inside else level - logs[-1])
    passes = [margin > EQUAL for margin in margins]
    # A model has no p-value of its own: its place holds the training R².
    return Judgement(np.append(np.exp(logs), 1 - now[0]), logs, margins, passes)


RULES = {
    rule.name: rule
    for rule in (
        Rule(
            "cv",
            _r2,
            _pays_for_its_place,
            higher_is_better=True,
            held_out=True,
            threshold=Threshold(0.005, ends_allowed=True),
        ),
        Rule("aic", _aic, _improves),
        Rule("aicc", _aicc, _improves, spare_rows=2),
        Rule("bic", _bic, _improves),
        Rule("cp", _cp, _improves, needs_error_variance=True),
        Rule("adjr2", _adjusted_r2, _improves, higher_is_better=True, needs_error_variance=True),
        Rule(
            "p",
            _r2,
            _is_significant,
            higher_is_better=True,
            ranks_models=False,
            threshold=Threshold(0.05, ends_allowed=False),
            removes_first=True,
        ),
    )
}
CV = RULES["cv"]
