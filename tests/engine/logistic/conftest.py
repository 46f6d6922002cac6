"""The tests' tables are small, so they reach the code for large ones only if told to."""

import pytest

from featrace.engine.logistic import small_table


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(small_table, "MOST_WORK", 0)


@pytest.fixture(params=["small", "large"])
def either_way(request):
    if request.param == "large":
        request.getfixturevalue("as_if_large")
