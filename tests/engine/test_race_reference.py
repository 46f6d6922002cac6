"""R's step, add1 and drop1, and scikit-learn's selector, on published tables."""

import json

import pytest

import featrace
from featrace.cli import main
from tests.reference import REFERENCE, cases, design

RULES = {"aic": "aic", "bic": "bic", "p_value": "p", "cv_r2": "cv"}
RUNS = [
    pytest.param(
        case, run, id=f"{case['name']}-{run['criterion']}-{run['direction']}-{run['unit']}"
    )
    for case in cases()
    for run in case["runs"]
    if run["tool"] != "sklearn SFS"
]


def method_of(run):
    return "stepwise" if run["direction"] == "both" else run["direction"]


def check(moves, run, names):
    expected = [
        ({"drop": "remove"}.get(m["action"], "add"), names(m["name"])) for m in run["moves"]
    ]
    assert [(move["action"], move["feature"]) for move in moves] == expected
    values = [move["value"] for move in run["moves"]]
    assert [move["value"] for move in moves] == pytest.approx(values, rel=1e-6, abs=0)
    assert [move["value"] for move in moves] == pytest.approx(values, abs=1e-6)


@pytest.mark.parametrize(("case", "run"), RUNS)
def test_the_moves_and_their_values_agree(case, run, capsys):
    rule, table = RULES[run["criterion"]], design(case)
    if run["unit"] == "column":
        chosen = featrace.select(
            table.X, table.y, names=table.columns, method=method_of(run), rule=rule, cv=5
        )
        check(chosen.moves, run, str)
    # The file itself gives the same run, unless that splits a text column or averages tiny folds.
    whole = run["unit"] == "feature" or max(table.widths) == 1
    if whole and (rule != "cv" or case["rows_used"] >= 50):
        excluded = [word for name in case["ignored"] if name for word in ("--exclude", name)]
        file = [str(REFERENCE / "data" / case["file"]), "--target", case["target"], *excluded]
        assert main(["race", *file, "--rule", rule, "--no-shuffle", "--no-nested", "--json"]) == 0
        printed = json.loads(capsys.readouterr().out)
        if rule == "cv" and case["name"] == "wine_red":
            # It has copied rows, which share a fold here and do not in scikit-learn's KFold.
            assert printed["fold_plan"]["kind"] == "copies"
        else:
            moves = printed["methods"][method_of(run)]["moves"]
            check(moves, run, lambda name: name.partition("=")[0])


@pytest.mark.parametrize("case", [case for case in cases() if case["certified"]])
def test_longley_has_its_certified_coefficients(case):
    table = design(case)
    full = featrace.select(table.X, table.y, keep=range(6), cv=2)
    ours = [full.intercept, *full.coefficients.values()]
    assert ours == pytest.approx(case["certified"]["coef"], rel=1e-9)
