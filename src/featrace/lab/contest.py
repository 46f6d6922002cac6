"""One race on one data set, in the data's own names and units."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from featrace.data.dataset import FEWEST_ROWS, Dataset, too_few_rows
from featrace.engine.arrays import Floats
from featrace.engine.factors import Reduction, reduce
from featrace.engine.folds import Folds
from featrace.engine.model import Model
from featrace.engine.race import Race, run
from featrace.engine.rules import CV, P_VALUE, RULES, Judge, UndefinedRuleError
from featrace.engine.search import METHODS, Method
from featrace.jobs import Job, portion
from featrace.lab.relations import relations
from featrace.words import InputError, _

MAX_FOLD_CELLS = 30_000_000  # folds × columns², which the fits' memory is a multiple of


class Terms(NamedTuple):
    """What a race is run under."""

    rule: str = "cv"
    threshold: float | None = None  # None: the rule's default
    keep: tuple[str, ...] = ()  # features forced into every model


class Contest:
    """A data set, its folds, and the race on them."""

    def __init__(self, dataset: Dataset, folds: Folds, terms: Terms, race: Race) -> None:
        self.dataset, self.folds, self.terms, self.race = dataset, folds, terms, race
        self.judge, self.table, self.rule = race.judge, race.judge.table, race.judge.rule
        self._fitted: dict[frozenset[int], Floats] = {}  # the methods often end on one model

    def named(self, features: Iterable[int]) -> list[str]:
        return [self.dataset.names[feature] for feature in sorted(features)]

    @property
    def truth(self) -> frozenset[int] | None:
        truth = self.dataset.truth
        return None if truth is None else frozenset(map(self.dataset.names.index, truth))

    def coefficients(self, features: frozenset[int]) -> tuple[float, Floats]:
        """Intercept and slope of each column, fitted to every row, in the table's own units."""
        if features not in self._fitted:
            self._fitted[features] = Model.fit(self.table.whole, features).coefficients[0]
        return self.table.in_own_units(self._fitted[features])

    def fold_scores(self, features: frozenset[int]) -> Floats:
        """Each fold's R². Where predictions are pooled, their mean is the pooled R²."""
        weights = self.table.cv.weights
        return 1 - len(weights) * weights * Model.fit(self.table.cv, features).errors


def hold(
    dataset: Dataset, folds: Folds, terms: Terms, methods: Iterable[Method] = METHODS.values()
) -> Job[Contest]:
    """Run the race, or raise an InputError that says why it cannot be run."""
    judge, keep = yield from portion(appoint(dataset, folds, terms), 0, 0.3)
    try:
        race = yield from portion(run(judge, keep, methods), 0.3, 1)
    except UndefinedRuleError as error:
        raise undefined(error, dataset, judge.table) from None
    return Contest(dataset, folds, terms, race)


def appoint(dataset: Dataset, folds: Folds, terms: Terms) -> Job[tuple[Judge, frozenset[int]]]:
    """Check the terms against the data, and reduce the rows: the judge, and the kept features."""
    check_threshold(terms.rule, terms.threshold)
    keep = frozenset(map(dataset.names.index, terms.keep))
    _check_folds(dataset, folds)
    table = yield from reduce(dataset.X, dataset.y, dataset.widths, folds, dataset.precedence)
    _check_table(dataset, table)
    judge = Judge(RULES[terms.rule], table, terms.threshold)
    if not judge.factors.can_fit(keep):
        raise InputError(_("There are too few rows to fit the features that are forced in."))
    return judge, keep


def check_threshold(rule: str, threshold: float | None) -> None:
    if rule not in RULES:
        known = ", ".join(RULES)
        raise InputError(_("There is no rule {rule!r}. Choose from {all}.", rule=rule, all=known))
    if threshold is None:
        return
    if RULES[rule].threshold is None:
        raise InputError(_("Only the CV R² and p-value rules take a threshold."))
    if RULES[rule] is CV and not 0 <= threshold <= 1:
        raise InputError(_("The threshold must be from 0 to 1."))
    if RULES[rule] is P_VALUE and not 0 < threshold < 1:
        raise InputError(_("The threshold for p-values must be between 0 and 1."))


def check_fold_count(count: int, rows: int) -> None:
    if rows < FEWEST_ROWS:
        raise too_few_rows(rows)
    if not 2 <= count <= rows:
        raise InputError(_("With {rows} rows, there can be 2 to {rows} folds.", rows=rows))


def undefined(error: UndefinedRuleError, dataset: Dataset, table: Reduction) -> InputError:
    if error.perfect_fit:
        owners = table.cv.owners
        names = dict.fromkeys(dataset.names[owners[c]] for c in relations(table).giveaways)
        return InputError(
            _(
                "This rule is undefined here, because some features{names} fit the target "
                "perfectly. Use CV R², or leave out the column that gives the target away.",
                names=f" ({', '.join(names)})" if names else "",
            )
        )
    return InputError(
        _(
            "This rule is undefined here, because there are too few rows to fit every feature. "
            "Use another rule, or fewer features."
        )
    )


def _check_folds(dataset: Dataset, folds: Folds) -> None:
    most = MAX_FOLD_CELLS // (dataset.X.shape[1] + 2) ** 2
    if len(folds.tests) > most:
        raise InputError(_("With this many columns, use at most {most} folds.", most=most))


def _check_table(dataset: Dataset, table: Reduction) -> None:
    if not np.isfinite(table.scales).all():
        raise InputError(_("The table has numbers too large to add up. Use smaller units."))
    if (dataset.y == dataset.y[0]).all():
        raise InputError(
            _('The target "{name}" never varies: there is nothing to predict.', name=dataset.target)
        )
