"""Sorting and shuffling in steps give what they do at once."""

import numpy as np
import pytest

from featrace.engine import slices
from featrace.engine.shuffling import shuffle_each
from featrace.engine.sorting import SORTING, in_order, ranks, value_counts
from featrace.jobs import finish


@pytest.fixture(params=[1, 70, 1000], autouse=True)
def values_per_step(request, monkeypatch):
    monkeypatch.setattr(slices, "SLICE", SORTING * request.param)
    return request.param


@pytest.mark.parametrize("kind", [np.float64, np.uint64])
def test_values_counts_and_ranks_are_those_of_numpy(kind):
    values = np.random.RandomState(0).randint(0, 60, 333).astype(kind)
    np.testing.assert_equal(finish(value_counts(values)), np.unique(values, return_counts=True))
    np.testing.assert_equal(finish(ranks(values)), np.unique(values, return_inverse=True)[1])


def test_gaps_share_the_last_rank():
    assert finish(ranks(np.array([np.nan, 5, 2, np.nan, 5]))).tolist() == [2, 1, 0, 2, 1]


def test_no_step_sorts_more_than_its_share(values_per_step):
    steps = 1 + len(list(in_order(np.arange(333.0)[::-1])))
    assert steps >= 333 / values_per_step


@pytest.mark.parametrize("seed", range(5))
def test_packs_are_shuffled_as_numpy_shuffles_them(seed):
    random, sizes = np.random.RandomState(seed), (9000, 1, 0, 2, 700)
    packs = [np.arange(size) for size in sizes]
    finish(shuffle_each(packs, seed))
    np.testing.assert_equal(packs, [random.permutation(size) for size in sizes])
