"""R's glm, drop1 and step on two published tables, where they lie beside the checkout."""

import json

import numpy as np
import pandas as pd
import pytest

from featrace.jobs import finish
from tests.engine.logistic.peers import table_of
from tests.reference import REFERENCE


@pytest.fixture(params=sorted((REFERENCE / "logistic").glob("*.json")), ids=lambda file: file.stem)
def case(request):
    expected = json.loads(request.param.read_text(encoding="utf-8"))
    frame = pd.read_csv(REFERENCE / "data" / expected["file"])
    y = frame.pop(expected["target"]).astype(str) == expected["event"]
    parts = [pd.get_dummies(frame[[name]], drop_first=True) for name in frame]
    table = table_of(np.hstack(parts).astype(float), y, [part.shape[1] for part in parts])
    return expected, table, list(frame)


def test_the_full_model_equals_r(case):
    expected, table, names = case
    full, family, every = expected["full_model"], table.family(), frozenset(range(len(names)))
    assert np.append(*finish(family.coefficients(every))) == pytest.approx(full["coef"], abs=1e-6)
    assert np.append(*finish(family.standard_errors(every))) == pytest.approx(full["se"], abs=1e-6)
    loss = finish(family.model(every, held_out=False).score()).loss
    deviances = full["deviance"], full["null_deviance"]
    assert family.deviance(np.array([loss, 1])) == pytest.approx(deviances, abs=1e-6)
    tests = table.looks("backward", "p")[0].judgement.values[:-1]
    assert tests == pytest.approx(full["drop1_p"], rel=1e-6)


def test_the_moves_and_their_figures_equal_r(case):
    expected, table, names = case
    for run in expected["runs"]:
        *moving, last = table.looks(run["method"], run["rule"])
        moves = [f"{'+-'[look.move in look.features]} {names[look.move]}" for look in moving]
        assert moves == run["moves"]
        values = [look.judgement.values[look.move] for look in moving]
        assert values == pytest.approx(run["values"], abs=1e-6)
        assert {names[feature] for feature in last.features} == set(run["final"])
