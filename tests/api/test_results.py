"""What the library returns: as data, as text, and after a copy."""

import copy
import json
import pickle

import numpy as np
import pytest

import featrace
from tests.analysis.examples import example

X, y = example("penguins", "body_mass_g")
SEARCHES = {
    "subsets": featrace.subsets,
    "lasso": featrace.lasso,
    "stability": lambda *rows, **options: featrace.stability(*rows, resamples=5, **options),
}


@pytest.mark.parametrize("search", SEARCHES)
def test_a_result_is_still_its_json(search):
    found = SEARCHES[search](X, y)
    assert json.loads(json.dumps(found, allow_nan=False)) == found
    assert found.target == found["target"] == "body_mass_g"
    assert not hasattr(found, "absent")
    assert len(repr(found)) < 200
    for twin in pickle.loads(pickle.dumps(found)), copy.deepcopy(found):
        assert (twin, twin.summary()) == (found, found.summary())


@pytest.mark.parametrize("search", [featrace.race, featrace.select, *SEARCHES.values()])
def test_every_result_says_what_it_holds(search):
    gappy = X.assign(bill_length_mm=X["bill_length_mm"].where(X.index % 5 > 0))
    result = search(gappy, y.where(y.index > 1), keep="sex", exclude="year", groups="island")
    found = result.to_dict()
    assert (found["family"], found["event"]) == ("linear", None)
    assert found["fold_plan"] == {"kind": "groups", "column": "island"}
    assert (found["keep"], found["excluded"]) == (["sex"], ["year"])
    assert list(found["filled"]) == ["bill_length_mm"]
    printed = " ".join(str(result).split())
    assert "Dropped 2 " in printed
    assert all(f"“{name}”" in printed for name in ("sex", "year", "island", "bill_length_mm"))


def test_a_yes_or_no_result_names_its_event():
    result = featrace.race(*example("penguins", "sex"))
    assert (result.family, result.event) == ("logistic", "male")
    assert "Target: sex = male" in str(result)


def test_methods_that_agree_share_one_table_of_coefficients():
    summary = featrace.race(featrace.simulate("few")).summary(40)
    assert summary.count("(intercept)") == 1
    assert repr(summary) == summary
    assert featrace.race(featrace.simulate("pair")).summary(0).count("(intercept)") == 2


def test_a_races_selection_reads_as_that_method_run_alone():
    raced, alone = featrace.race(X, y).methods["backward"], featrace.select(X, y, method="backward")
    assert (raced.to_dict(), raced.honest_r2) == (alone.to_dict(), alone.honest_r2)
    assert raced.summary(0) == alone.summary(0)


@pytest.mark.parametrize("seed", range(9))
def test_tiny_and_degenerate_tables_give_clean_text_and_json(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(5, 14), random.integers(1, 7)
    X = random.integers(4, size=(rows, columns)) * 10.0 ** random.integers(-9, 9)
    y = [X[:, 0] + 1, np.arange(rows) % 2, random.standard_normal(rows)][seed % 3]
    for result in (
        featrace.race(X, y),
        featrace.stability(X, y, resamples=4),
        featrace.subsets(X, y),
    ):
        json.dumps(result.to_dict(), allow_nan=False)
        assert "nan" not in str(result).split()
