"""Best subsets of published tables, against R's leaps."""

from math import log

import pytest

from featrace.engine.folds import blocks
from featrace.engine.linear import costs
from featrace.engine.linear.factors import reduce
from featrace.engine.linear.family import Linear
from featrace.engine.rules import RULES, Judge
from featrace.engine.subsets import search
from featrace.jobs import finish
from tests.reference import cases, design


@pytest.mark.parametrize("unpruned", [0, 30], ids=["pruned", "every model"])
@pytest.mark.parametrize("rule", ["aic", "bic", "cp", "adjr2"])
@pytest.mark.parametrize("case", cases(), ids=lambda case: case["name"])
def test_the_best_of_each_size_is_that_of_leaps(case, rule, unpruned, monkeypatch):
    monkeypatch.setattr(costs, "UNPRUNED", unpruned)
    X, y, columns, _, _ = design(case)
    table = finish(reduce(X, y, [1] * len(columns), blocks(len(y), 5)))
    found = finish(search.best_subsets(Judge(RULES[rule], Linear(table)))).best[1:]

    expected, rows = case["subsets"]["exhaustive"], len(y)
    for best, leaps in zip(found, expected["sizes"], strict=True):
        # leaps has no AIC, and its BIC differs by a constant: both follow from its RSS.
        deviance, terms = rows * log(leaps["rss"] / rows), leaps["size"] + 1
        values = leaps | {"aic": deviance + 2 * terms, "bic": deviance + log(rows) * terms}
        assert [columns[column] for column in sorted(best.features)] == leaps["columns"]
        assert best.value == pytest.approx(values[rule], abs=1e-6)
    if rule in expected["best_size"]:
        pick = max if rule == "adjr2" else min
        assert pick(found, key=lambda best: best.value).size == expected["best_size"][rule]
