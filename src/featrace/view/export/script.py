"""A script that reproduces a race's scores with scikit-learn, from the exported rows."""

from featrace.analysis.named_race import NamedRace
from featrace.engine.linear.family import Linear
from featrace.engine.linear.model import LinearModel
from featrace.view.export.csv_text import ROWS_FILE, cell

_SCRIPT = '''\
"""Reproduces the race's CV R² with scikit-learn 1.7 or later. Run it beside {file}."""

import csv

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

MODELS = {{
{models}}}
LEVELS = {levels}  # of each text feature, without its baseline

with open({file!r}, encoding="utf-8-sig", newline="") as file:
    names, *rows = csv.reader(file)
table = dict(zip(names, np.array(rows).T))
y = table[names[-1]].astype(float)
{folds}
{helper}
for method, features in MODELS.items():
    columns = []
    for name in features:
        columns += [table[name] == level for level in LEVELS.get(name, [])] or [table[name]]
    X = np.array([column.astype(float) for column in columns or [0 * y]]).T
    # Scaled, and with a small tolerance, so that units cannot change the fit.
    fit = make_pipeline(StandardScaler(), {step}LinearRegression(tol=1e-12))
    model = fit if features else DummyRegressor()
    print(method, {score})
'''


_EARLIEST = '''

class Earliest(StandardScaler):
    """Some columns follow from others. As in the race, the earliest of them are used."""

    def fit(self, X, y=None):
        self.kept_ = []
        for column in range(X.shape[1]):
            rank = np.linalg.matrix_rank(X[:, [*self.kept_, column]], tol={tolerance:.1e})
            if rank > len(self.kept_):
                self.kept_.append(column)
        return self

    def transform(self, X):
        return X[:, self.kept_ or [0]]

'''


def script(race: NamedRace) -> str:
    """Names enter the code only through repr, so they stay text."""
    dataset = race.dataset
    assert isinstance(race.family, Linear)
    cv, endings = race.family.reduction.cv, {look.features for look in race.finals.values()}
    ambiguous = any(LinearModel.fit(cv, features).dependence.has_choice for features in endings)
    order = cv.precedence if ambiguous else range(len(dataset.names))
    models = "".join(
        f"    {method!r}: {[cell(dataset.names[f]) for f in order if f in look.features]!r},"
        f"  # CV R² {look.cv_r2:.6f}\n"
        for method, look in race.finals.items()
    )
    levels = {cell(name): list(map(cell, names[1:])) for name, names in dataset.levels.items()}
    if race.family.pooled:
        score = "r2_score(y, cross_val_predict(model, X, y, cv=folds))"
    else:
        score = 'cross_val_score(model, X, y, cv=folds, scoring="r2").mean()'
    folds = race.plan.as_code()
    rounding = cv.grain[:-1].max() * len(dataset.y) ** 0.5  # in a standardised column
    return _SCRIPT.format(
        file=ROWS_FILE,
        models=models,
        levels=levels,
        folds=folds,
        score=score,
        helper=_EARLIEST.format(tolerance=rounding) * ambiguous,
        step="Earliest(), " * ambiguous,
    )
