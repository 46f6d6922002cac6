"""The pieces of the exported script."""

from typing import NamedTuple

SCRIPT = '''\
"""Reproduces the race's cross-validated scores. Needs scikit-learn 1.6 or later."""

import csv
import sys
import zlib
from pathlib import Path

import numpy as np
from sklearn.dummy import {dummy}
from sklearn.linear_model import {regression}
from sklearn.metrics import {metric}
from sklearn.model_selection import check_cv
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

ROWS = {file!r}  # beside this script, unless you name another file after it
MODELS = {{
{models}}}
LEVELS = {levels}  # of each text feature, without its baseline
FILLED = {filled}  # what stands in a feature's gaps; a second column marks them
CHECKSUM = {checksum}  # of the columns that were raced

given = [word for word in sys.argv[1:] if word.lower().endswith(".csv")]
here = Path(globals().get("__file__", "notebook"))  # pasted code has no file
path = Path(given[0]) if given else here.with_name(ROWS)
if not path.exists():
    sys.exit(f"{{path}} is missing. Export the race's rows, and put them there.")
with path.open(encoding="utf-8-sig", newline="") as file:
    names, *rows = csv.reader(file)
table = dict(zip(names, np.array(rows, dtype=object).T))


def columns(name):
    cells = table[name]
    if name in LEVELS:
        return [1.0 * (cells == level) for level in LEVELS[name]]
    if name in FILLED:
        return [np.where(cells == "", FILLED[name], cells).astype(float), 1.0 * (cells == "")]
    return [cells.astype(float)]


try:
    y = {target}
    groups = {groups}
    used = [column for name in sorted(set().union(*MODELS.values())) for column in columns(name)]
    checksum = zlib.crc32((np.array([y, groups, *used]) + 0.0).astype("<f8").tobytes())
except (KeyError, ValueError):
    checksum = None
if checksum != CHECKSUM:
    sys.exit(f"{{path}} does not hold the rows of this race. Export them again with this script.")

{folds}
{helpers}

for method, features in MODELS.items():
    X = np.array([column for name in features for column in columns(name)] or [0 * y]).T
    # Scaled, so that units cannot change the fit.
    model = make_pipeline({scaler}(), {steps}) if features else {dummy}()
    held_out = [
        (y[test], model.fit(X[train], y[train]).{predict})
        for train, test in check_cv(folds).split(X, y)
    ]
    print(method, {score})
'''


EARLIEST = '''

class Earliest(StandardScaler):
    """Some columns follow from others. As in the race, the earliest of them are used."""

    def fit(self, X, y=None):
        X = super().fit(X).scaled(X)
        self.kept_ = []
        for column in range(X.shape[1]):
            rank = np.linalg.matrix_rank(X[:, [*self.kept_, column]], tol={tolerance:.1e})
            if rank > len(self.kept_):
                self.kept_.append(column)
        return self

    def scaled(self, X):
        return (X - self.mean_) / self.scale_

    def transform(self, X):
        return self.scaled(X)[:, {kept}]
'''

_LINEAR = """
regression = LinearRegression()
regression.tol = 1e-12  # or newer versions would drop a column that is nearly dependent
"""

_LOGISTIC = '''
# So large a C changes no ordinary fit, and keeps one finite where features separate the classes.
regression = LogisticRegression(
    C=1e11, fit_intercept=False, solver="newton-cholesky", tol=1e-14, max_iter=1000
)


class Orthonormal(StandardScaler):
    """Makes the intercept and the columns orthonormal, so that C acts on the log-odds alone."""

    def fit(self, X, y=None):
        self.axes_ = np.linalg.inv(np.linalg.qr(self.terms(X), mode="r"))
        return self

    def terms(self, X):
        return np.column_stack([np.ones(len(X)), X])

    def transform(self, X):
        return self.terms(X) @ self.axes_
'''


class FamilyText(NamedTuple):
    dummy: str
    regression: str
    metric: str
    definitions: str
    steps: str
    predict: str
    kept: str  # the columns that Earliest passes on, where it has kept none too


FAMILIES = {
    "linear": FamilyText(
        dummy="DummyRegressor",
        regression="LinearRegression",
        metric="r2_score",
        definitions=_LINEAR,
        steps="regression",
        predict="predict(X[test])",
        kept="self.kept_ or [0]",
    ),
    "logistic": FamilyText(
        dummy="DummyClassifier",
        regression="LogisticRegression",
        metric="d2_log_loss_score",
        definitions=_LOGISTIC,
        steps="Orthonormal(), regression",
        predict="predict_proba(X[test])",
        kept="self.kept_",
    ),
}
