"""Best subset and the lasso as plain data, for the library and the command line alike."""

from typing import Any

from featrace.api.inputs import Problem
from featrace.engine import lasso
from featrace.engine.rules import RULES
from featrace.engine.subsets import feature_limit
from featrace.jobs import Job, portion
from featrace.lab import opinions
from featrace.lab.contest import appoint, check_threshold
from featrace.view.report import input_record
from featrace.view.vocabulary import missing_sizes
from featrace.words import InputError


def subsets_record(problem: Problem) -> Job[dict[str, Any]]:
    dataset, folds, terms = problem
    check_threshold(terms.rule, None)
    if terms.rule == "p":
        raise InputError("A model has no p-value of its own. Rank by cv, aic, bic, cp or adjr2.")
    free = len(dataset.names) - len(set(terms.keep))
    if free > feature_limit(RULES[terms.rule]):  # before any row is touched
        raise opinions.too_many_models(free, terms.rule)
    judge, keep = yield from portion(appoint(*problem), 0, 0.1)
    found = yield from portion(opinions.subsets(dataset, judge, keep), 0.1, 1)
    best = [
        {"size": size, "features": [dataset.names[f] for f in sorted(model)], "value": value}
        for size, model, value in found.best
        if size
    ]
    record = input_record(dataset, folds, judge)
    if note := missing_sizes(found.best[-1].size, len(dataset.names)):
        record["notes"].append(note)
    return record | {
        "rule": terms.rule,
        "models": found.count,
        "best": best,
        "best_size": opinions.best_of_all(judge, found).size,
    }


def lasso_record(problem: Problem) -> Job[dict[str, Any]]:
    dataset, folds, _terms = problem
    judge, keep = yield from portion(appoint(*problem), 0, 0.5)
    path = yield from portion(lasso.lasso(judge.table, keep), 0.5, 1)
    columns, table = dataset.column_names, judge.table
    intercept, slopes = table.in_own_units(path.chosen * table.rows**0.5 / table.scales[-1])
    events = [
        {"action": action, "column": columns[column], "alpha": float(alpha)}
        for action, column, alpha in path.events
    ]
    return input_record(dataset, folds, judge) | {
        "candidates": list(dataset.names),
        "entry_order": [dataset.names[feature] for feature in path.entry_order],
        "features": [dataset.names[feature] for feature in sorted(path.features)],
        "cv_r2": path.cv_r2,
        "alpha": path.alpha,
        "intercept": intercept,
        "coefficients": {n: b for n, b in zip(columns, slopes.tolist(), strict=True) if b},
        "events": events,
    }
