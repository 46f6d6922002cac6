"""Tables for the logistic tests, and their scores by scikit-learn, one plain fit at a time."""

import warnings
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from featrace.engine.folds import Folds, blocks
from featrace.engine.logistic.family import Logistic
from featrace.engine.rules import RULES, Judge
from featrace.engine.search import METHODS, Bounds, search
from featrace.jobs import finish


class Table(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    widths: list[int]
    folds: Folds

    def family(self):
        precedence = range(len(self.widths))
        return finish(Logistic.prepare(self.X, self.y, self.widths, self.folds, precedence))

    def columns(self, features):
        spans = [range(*edges) for edges in pairwise(accumulate(self.widths, initial=0))]
        return self.X[:, [column for feature in sorted(features) for column in spans[feature]]]

    def looks(self, method, rule="cv"):
        return finish(search(METHODS[method], Judge(RULES[rule], self.family()), Bounds()))

    def adding(self, *columns):
        """With one more feature, of these columns."""
        X = np.column_stack([self.X, *columns])
        return self._replace(X=X, widths=[*self.widths, len(columns)])


def table_of(X, y, widths=None):
    folds = blocks(len(y), 5, shuffle=True)
    return Table(X, np.asarray(y, dtype=float), widths or [1] * X.shape[1], folds)


def ordinary(seed, rows=150, features=5, correlation=0.4, levels=0):
    """About half of the features matter. With `levels`, the last one is a category."""
    random = np.random.default_rng(seed)
    X = (1 - correlation) ** 0.5 * random.standard_normal((rows, features))
    X += correlation**0.5 * random.standard_normal((rows, 1))
    odds = X @ (random.normal(0, 1, features) * (np.arange(features) % 2 == 0)) - 0.4
    level = random.permutation(rows) % max(levels, 1)
    table = table_of(X, odds + 0.4 * level + random.logistic(size=rows) > 0)
    return table.adding(*(level == later for later in range(1, levels))) if levels else table


def plain_log_odds(X, y, new):
    """Unpenalised, and tightly converged."""
    if not X.shape[1]:
        return np.full(len(new), np.log(y.mean() / (1 - y.mean())))
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-13, max_iter=200)
    return peer.fit(X, y).decision_function(new)


def restrained_log_odds(X, y, new):
    """By the rule in docs/logistic.md: the earliest independent columns, and a faint restraint."""
    X, new = (np.column_stack([np.ones(len(part)), part]) for part in (X, new))
    kept = []
    for column in range(X.shape[1]):
        if np.linalg.matrix_rank(X[:, [*kept, column]], tol=1e-8) > len(kept):
            kept.append(column)
    axes = np.linalg.inv(np.linalg.qr(X[:, kept], mode="r"))
    peer = LogisticRegression(
        C=1e11, fit_intercept=False, solver="newton-cholesky", tol=1e-17, max_iter=500
    )
    with warnings.catch_warnings(action="ignore"):  # that it has met rounding error
        return peer.fit(X[:, kept] @ axes, y).decision_function(new[:, kept] @ axes)


def deviance(y, log_odds):
    """As scikit-learn's log loss, but without its rounding of probabilities near 1."""
    costs = np.logaddexp(0, np.where(y, -log_odds, log_odds))
    return 2 * np.minimum(costs, -np.log(np.finfo(float).eps)).sum()


def null_deviance(y):
    return deviance(y, np.log(y.mean() / (1 - y.mean())))


def cv_score(table, features, log_odds=plain_log_odds, pooled=False):
    X, y, folds = table.columns(features), table.y, table.folds
    deviances = []
    for fold, test in enumerate(folds.tests):
        train = folds.training_rows(fold)
        deviances.append(deviance(y[test], log_odds(X[train], y[train], X[test])))
    if pooled:
        return 1 - sum(deviances) / null_deviance(y[np.concatenate(folds.tests)])
    return 1 - np.mean(np.divide(deviances, [null_deviance(y[test]) for test in folds.tests]))


def chips(family, features, held_out=True):
    """The score after each flip and, last, as the model stands."""
    return 1 - finish(family.model(features, held_out=held_out).score_flips()).losses


def flipped(features, count):
    return [*(frozenset(features) ^ {feature} for feature in range(count)), frozenset(features)]
