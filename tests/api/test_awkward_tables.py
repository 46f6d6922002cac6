"""Tiny, wide, tied and dependent tables give an answer or a message: never a crash or a NaN."""

import json
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import featrace
from featrace.engine.rules import RULES

SHAPES = st.tuples(st.integers(2, 14), st.integers(2, 6))
TABLES = arrays(
    float, SHAPES, elements=st.sampled_from([0, 1, 2, 0.1, -7.3, 1e6]), fill=st.nothing()
)


@settings(max_examples=400)
@given(
    TABLES,
    st.sampled_from(sorted(RULES)),
    st.sampled_from([None, 2, 3]),
    st.sampled_from([(), (0,)]),
)
def test_every_answer_is_finite(table, rule, cv, keep):
    X, y, options = table[:, :-1], table[:, -1], {"cv": cv, "keep": keep}
    with suppress(featrace.InputError):
        result = featrace.race(X, y, rule=rule, **options)
        json.dumps(result.to_dict(), allow_nan=False)
        assert "nan" not in repr(result)
        for chosen in result.methods.values():
            columns = [int(name[1:]) for name in chosen.features]
            afresh = featrace.select(X, y, method="backward", cv=cv, keep=columns, threshold=1)
            if afresh.features == chosen.features:
                assert np.isclose(chosen.cv_r2, afresh.cv_r2, rtol=1e-6, atol=1e-6)
    with suppress(featrace.InputError):
        json.dumps(featrace.subsets(X, y, rule=rule, **options), allow_nan=False)
    with suppress(featrace.InputError):
        json.dumps(featrace.lasso(X, y, **options), allow_nan=False)
