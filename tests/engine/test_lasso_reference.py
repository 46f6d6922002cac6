"""The lasso's path on published tables, against scikit-learn's recorded answers."""

import numpy as np
import pytest

from featrace.engine.folds import blocks
from featrace.engine.lasso.penalty import lasso
from featrace.engine.linear.factors import reduce
from featrace.jobs import finish
from tests.reference import cases, design


@pytest.mark.parametrize("case", cases(), ids=lambda case: case["name"])
def test_the_path_has_the_recorded_order_and_knots(case):
    X, y, columns, features, widths = design(case)
    found = finish(lasso(finish(reduce(X, y, widths, blocks(len(y), 5)))))

    expected = case["lasso"]
    assert [(event.action == "add", columns[event.column]) for event in found.events] == [
        (event["action"] == "add", event["name"]) for event in expected["events"]
    ]
    assert [event.alpha for event in found.events] == pytest.approx(
        [event["alpha"] for event in expected["events"]], rel=1e-6
    )
    np.testing.assert_allclose(found.alphas, expected["alphas"], rtol=1e-6, atol=1e-10)
    np.testing.assert_allclose(found.coefficients, expected["coefs"], rtol=1e-6, atol=1e-9)
    first_entries = dict.fromkeys(name.split("=")[0] for name in expected["entry_order"])
    assert [features[feature] for feature in found.entry_order] == list(first_entries)
