"""What a user takes away: the rows and the result as CSV or JSON, and a script that checks them."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from featrace.data.dataset import Dataset
from featrace.engine.model import Model
from featrace.lab.contest import Contest
from featrace.lab.honest import Honest
from featrace.view.report import coefficient_rows, race_record

ROWS_FILE = "featrace-rows.csv"
FILE_NAMES = {
    "rows": ROWS_FILE,
    "csv": "featrace-result.csv",
    "json": "featrace-result.json",
    "script": "featrace_check.py",
}
BLOCK_ROWS = 5000
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")

_SCRIPT = '''\
"""Reproduces the race's CV R² with scikit-learn. Run it in the folder of {file}."""

import csv

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

MODELS = {{
{models}}}
LEVELS = {levels}  # of each text feature, without its baseline

with open({file!r}, encoding="utf-8-sig", newline="") as file:
    names, *rows = csv.reader(file)
table = dict(zip(names, np.array(rows).T))
y = table[names[-1]].astype(float)
folds = {folds}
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
    """Some folds cannot tell some columns apart. As in the race, the earliest of them are used."""

    def fit(self, X, y=None):
        self.kept_ = []
        for column in range(X.shape[1]):
            if np.linalg.matrix_rank(X[:, [*self.kept_, column]], tol=1e-9) > len(self.kept_):
                self.kept_.append(column)
        return self

    def transform(self, X):
        return X[:, self.kept_]

'''


def export(kind: str, contest: Contest, honest: Honest | None) -> Iterable[str]:
    """The text of one of the FILE_NAMES, in pieces."""
    if kind == "rows":
        return rows_csv(contest.dataset)
    if kind == "script":
        return [script(contest)]
    record = race_record(contest, honest)
    return [as_json(record) if kind == "json" else result_csv(contest, record)]


def encoding(kind: str) -> str:
    """Without a byte-order mark, Excel garbles a CSV file's accents."""
    return "utf-8-sig" if FILE_NAMES[kind].endswith(".csv") else "utf-8"


def as_json(record: dict[str, Any]) -> str:
    return json.dumps(record, indent=2, allow_nan=False) + "\n"


def cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def rows_csv(dataset: Dataset) -> Iterator[str]:
    """The exact rows that were raced, the target last, a block at a time."""
    yield _csv([map(cell, (*dataset.names, dataset.target))])
    for start in range(0, len(dataset.y), BLOCK_ROWS):
        rows, columns = slice(start, start + BLOCK_ROWS), []
        for feature, name in enumerate(dataset.names):
            cells = dataset.cells(feature, rows).tolist()
            labels = [cell(level) for level in dataset.levels.get(name, ())]
            columns.append([labels[int(place)] for place in cells] if labels else _digits(cells))
        columns.append(_digits(dataset.y[rows].tolist()))
        yield _csv(zip(*columns, strict=True))


def result_csv(contest: Contest, record: dict[str, Any]) -> str:
    """A column for each method: its scores, then its coefficients."""
    methods = [record["methods"][name] for name in contest.race.finals]
    honest = "nested_cv_r2" if contest.truth is None else "fresh_r2"
    rows: list[list[object]] = [["kind", "name", *contest.race.finals]]
    rows.append(["result", "winner", *(int(m == record["winner"]) for m in contest.race.finals)])
    for key in ("cv_r2", honest, "models_scored"):
        rows.append(["result", key, *(method[key] for method in methods)])
    rows += [["coefficient", cell(term), *slopes] for term, slopes in coefficient_rows(contest)]
    return _csv(rows)


def script(contest: Contest) -> str:
    """Names enter the code only through repr, so they stay text."""
    dataset, count = contest.dataset, len(contest.folds.tests)
    cv, finals = contest.table.cv, contest.race.finals.values()
    ambiguous = any(Model.fit(cv, look.features).dependence.decides for look in finals)
    order = cv.precedence if ambiguous else range(len(dataset.names))
    models = "".join(
        f"    {method!r}: {[cell(dataset.names[f]) for f in order if f in look.features]!r},"
        f"  # CV R² {look.cv_r2:.6f}\n"
        for method, look in contest.race.finals.items()
    )
    levels = {cell(name): list(map(cell, names[1:])) for name, names in dataset.levels.items()}
    shuffle = ", shuffle=True, random_state=0" if contest.folds.shuffled else ""
    if contest.table.pooled:
        score = "r2_score(y, cross_val_predict(model, X, y, cv=folds))"
    else:
        score = 'cross_val_score(model, X, y, cv=folds, scoring="r2").mean()'
    folds = f"KFold({count}{shuffle})"
    return _SCRIPT.format(
        file=ROWS_FILE,
        models=models,
        levels=levels,
        folds=folds,
        score=score,
        helper=_EARLIEST * ambiguous,
        step="Earliest(), " * ambiguous,
    )


def _digits(numbers: list[float]) -> list[str]:
    return [repr(number).removesuffix(".0") for number in numbers]


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
