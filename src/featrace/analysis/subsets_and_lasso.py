"""Best subset and the lasso as plain data, for the library and the command line alike."""

from typing import Any

from featrace.analysis import best_subsets
from featrace.analysis.named_race import Problem, check_threshold, make_judge
from featrace.analysis.notes import MISSING_SIZES
from featrace.analysis.record import input_record
from featrace.engine.lasso.penalty import lasso
from featrace.engine.linear.family import Linear
from featrace.engine.rules import RULES
from featrace.engine.subsets.search import feature_limit
from featrace.jobs import Job, portion
from featrace.messages import InputError


def subsets_record(problem: Problem) -> Job[dict[str, Any]]:
    dataset, plan, terms = problem
    check_threshold(terms.rule, None)
    if not RULES[terms.rule].ranks_models:
        raise InputError("A model has no p-value of its own. Rank by cv, aic, bic, cp or adjr2.")
    free = len(dataset.names) - len(set(terms.keep))
    if free > feature_limit(RULES[terms.rule]):  # before any row is touched
        raise best_subsets.too_many_models(free, terms.rule)
    judge, keep = yield from portion(make_judge(problem), 0, 0.1)
    found = yield from portion(best_subsets.subsets(dataset, judge, keep), 0.1, 1)
    best = [
        {"size": size, "features": [dataset.names[f] for f in sorted(model)], "value": value}
        for size, model, value in found.best
        if size
    ]
    record = input_record(dataset, plan, judge)
    if found.best[-1].size < len(dataset.names):
        record["notes"].append(str(MISSING_SIZES))
    return record | {
        "rule": terms.rule,
        "models": found.count,
        "best": best,
        "best_size": best_subsets.best_of_all(judge, found).size,
    }


def lasso_record(problem: Problem) -> Job[dict[str, Any]]:
    dataset, plan, _terms = problem
    judge, keep = yield from portion(make_judge(problem), 0, 0.5)
    assert isinstance(judge.family, Linear)
    path = yield from portion(lasso(judge.family.reduction, keep), 0.5, 1)
    columns, table = dataset.column_names, judge.family.reduction
    intercept, slopes = table.in_own_units(path.chosen * table.rows**0.5 / table.scales[-1])
    events = [
        {"action": action, "column": columns[column], "alpha": float(alpha)}
        for action, column, alpha in path.events
    ]
    return input_record(dataset, plan, judge) | {
        "candidates": list(dataset.names),
        "entry_order": [dataset.names[feature] for feature in path.entry_order],
        "features": [dataset.names[feature] for feature in sorted(path.features)],
        "cv_r2": path.cv_r2,
        "alpha": path.alpha,
        "intercept": intercept,
        "coefficients": {n: b for n, b in zip(columns, slopes.tolist(), strict=True) if b},
        "events": events,
    }
