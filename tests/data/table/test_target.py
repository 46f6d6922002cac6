"""A target with just two values is two classes."""

import numpy as np
import pytest

from featrace.data.table import suggest_target
from featrace.data.table.arrays import from_arrays
from featrace.messages import InputError
from tests.data.table.tables import as_text, dataset, notes, read


def table(*cells):
    return as_text({"x": [4, 7, 5, 2, 8, 3], "y": cells * (6 // len(cells))})


@pytest.mark.parametrize(
    "classes",
    [
        *(("0", "1"), ("1", "2"), ("-1", "1"), ("No", "Yes"), ("False", "True"), ("nein", "ja")),
        *(("no", "sí"), ("female", "male"), ("not hired", "hired"), ("benign", "Malignant")),
    ],
)
def test_the_event_is_the_later_value_unless_that_is_a_denial(classes):
    found = dataset(table(*reversed(classes)))
    assert (found.classes, found.family, found.y.tolist()) == (classes, "logistic", [1, 0] * 3)


def test_a_tick_is_the_event():
    assert dataset(table("x", None)).y.tolist() == [1, 0] * 3


def test_booleans_in_an_array_are_classes():
    found = from_arrays(np.eye(4), np.array([True, False, False, True]))
    assert (found.classes, found.y.tolist()) == (("False", "True"), [1, 0, 0, 1])


def test_a_linear_model_keeps_numbers_and_counts_words():
    numbers, words = (dataset(table(*two), family="linear") for two in [(2, 5), ("yes", "no")])
    assert (numbers.classes, numbers.y.tolist()) == (None, [2, 5] * 3)
    assert (words.classes, words.y.tolist()) == (None, [1, 0] * 3)
    assert "“yes” counts as 1 and “no” as 0" in notes(words)


def test_three_values_are_no_classes():
    assert dataset(table(1, 2, 3)).classes is None
    with pytest.raises(InputError, match="just two different values"):
        dataset(table(1, 2, 3), family="logistic")
    with pytest.raises(InputError, match=r'"y" cannot be the target.*just two'):
        dataset(table("low", "mid", "high"))


def test_two_words_are_suggested_where_their_name_says_so():
    rows = "4,yes\n7,no\n5,yes\n2,no\n"
    assert suggest_target(read("x,outcome\n" + rows)) == "outcome"
    assert suggest_target(read("x,garden\n" + rows)) == "x"
