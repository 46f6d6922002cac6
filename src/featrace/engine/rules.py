"""The rules that judge a flip. Each turns the losses of a look into numbers and margins."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from featrace.engine.arrays import Flags, Floats
from featrace.engine.factors import Factors, Reduction
from featrace.engine.ftest import log_p
from featrace.engine.model import Model

EQUAL = 1e-10  # margins that differ by less are equal


class UndefinedRuleError(ArithmeticError):
    """The rule has no value on this table."""

    def __init__(self, rule: str, *, perfect_fit: bool) -> None:
        super().__init__(rule)
        self.rule, self.perfect_fit = rule, perfect_fit  # if not a perfect fit, too few rows


class Judgement(NamedTuple):
    values: Floats  # (feature + 1,): the rule's figure after each flip, and last, as it stands
    numbers: Floats  # (feature,): what each chip shows: the change in value, or ln p
    margins: Floats  # (feature,): how far each flip passes the rule
    passes: Flags  # (feature,)


class Rule(NamedTuple):
    name: str
    value: Callable[[Judge, Floats, Floats], Floats]  # of the losses and the ranks
    judge: Callable[[Judge, Floats, Floats, Flags], Judgement]
    higher_is_better: bool = False
    threshold: float | None = None  # the default, if the rule has one
    removes_first: bool = False

    def __reduce__(self) -> tuple[Callable[[str], Rule], tuple[str]]:
        """Rules are told apart by identity, so a copied or unpickled one is the original."""
        return _named, (self.name,)


def _named(name: str) -> Rule:
    return RULES[name]


class Judge:
    """A rule and its threshold, applied to one table."""

    def __init__(self, rule: Rule, table: Reduction, threshold: float | None = None) -> None:
        self.rule, self.table, self.rows = rule, table, table.rows
        self.threshold = (rule.threshold or 0.0) if threshold is None else threshold
        self.factors: Factors = table.cv if rule is CV else table.whole
        self.features = frozenset(range(len(self.factors.spans)))
        self.judged: dict[frozenset[int], Judgement] = {}  # by the model that was looked from

    def values(self, losses: Floats, ranks: Floats) -> Floats:
        """The rule's figure for models with these losses and counts of independent columns."""
        return self.rule.value(self, losses, ranks)

    def value_of(self, features: frozenset[int]) -> float:
        """The rule's figure for one model."""
        model = Model.fit(self.factors, features)
        loss = self.factors.weights @ model.errors
        return float(self.values(np.array([loss]), np.array([float(model.rank)]))[0])

    def weigh(self, losses: Floats, ranks: Floats, inside: Flags) -> Judgement:
        """Judge every flip. The last loss and rank are those of the model as it stands."""
        return self.rule.judge(self, losses, ranks, inside)

    def imperfect(self, losses: Floats) -> Floats:
        """The losses, if none is zero: logarithms and F ratios need some error."""
        if (losses < self.factors.least_loss).any():
            raise UndefinedRuleError(self.rule.name, perfect_fit=True)
        return losses

    @cached_property
    def full_variance(self) -> float:
        """The full model's estimate of the error variance, as a share of TSS."""
        full = Model.fit(self.factors, self.features)
        if full.rank >= self.rows - 1:
            raise UndefinedRuleError(self.rule.name, perfect_fit=False)
        return float(self.imperfect(full.errors)[0]) / (self.rows - full.rank - 1)


def _r2(judge: Judge, losses: Floats, ranks: Floats) -> Floats:
    return 1 - losses


def _deviance(judge: Judge, losses: Floats) -> Floats:
    """n ln(RSS / n), as in R's extractAIC."""
    log_tss = 2 * log(judge.table.scales[-1])
    deviance: Floats = judge.rows * (np.log(judge.imperfect(losses) / judge.rows) + log_tss)
    return deviance


def _aic(judge: Judge, losses: Floats, ranks: Floats) -> Floats:
    return _deviance(judge, losses) + 2 * (ranks + 1)


def _bic(judge: Judge, losses: Floats, ranks: Floats) -> Floats:
    return _deviance(judge, losses) + log(judge.rows) * (ranks + 1)


def _cp(judge: Judge, losses: Floats, ranks: Floats) -> Floats:
    return losses / judge.full_variance - judge.rows + 2 * (ranks + 1)


def _adjusted_r2(judge: Judge, losses: Floats, ranks: Floats) -> Floats:
    return 1 - losses * (judge.rows - 1) / (judge.rows - ranks - 1)


def _pays_for_its_place(judge: Judge, losses: Floats, ranks: Floats, inside: Flags) -> Judgement:
    """An addition must gain more than the threshold; a removal may cost up to it."""
    values = judge.values(losses, ranks)
    changes = values[:-1] - values[-1]
    margins = changes + np.where(inside, judge.threshold, -judge.threshold)
    return Judgement(values, changes, margins, margins > np.where(inside, -EQUAL, EQUAL))


def _improves(judge: Judge, losses: Floats, ranks: Floats, inside: Flags) -> Judgement:
    """A move must improve the criterion. As in R, a feature that adds no rank may always leave."""
    values = judge.values(losses, ranks)
    redundant = ranks[:-1] == ranks[-1]
    changes = np.where(redundant, 0.0, values[:-1] - values[-1])
    margins = changes if judge.rule.higher_is_better else -changes
    return Judgement(values, changes, margins, (margins > EQUAL) | (inside & redundant))


def _f_test(judge: Judge, losses: Floats, ranks: Floats, inside: Flags) -> Judgement:
    """An addition needs p under the threshold; a removal needs p over it."""
    *flipped, now = zip(judge.imperfect(losses).tolist(), ranks.tolist(), strict=True)
    logs = np.zeros(len(inside))
    for feature, after in enumerate(flipped):
        (smaller, low), (larger, high) = (after, now) if inside[feature] else (now, after)
        logs[feature] = log_p(smaller, larger, high - low, judge.rows - high - 1)
    margins = np.where(inside, 1.0, -1.0) * (logs - log(judge.threshold))
    # A model has no p-value of its own: its place holds the training R².
    return Judgement(np.append(np.exp(logs), 1 - now[0]), logs, margins, margins > EQUAL)


CV = Rule("cv", _r2, _pays_for_its_place, higher_is_better=True, threshold=0.005)
P_VALUE = Rule("p", _r2, _f_test, higher_is_better=True, threshold=0.05, removes_first=True)
RULES = {
    rule.name: rule
    for rule in (
        CV,
        Rule("aic", _aic, _improves),
        Rule("bic", _bic, _improves),
        Rule("cp", _cp, _improves),
        Rule("adjr2", _adjusted_r2, _improves, higher_is_better=True),
        P_VALUE,
    )
}
