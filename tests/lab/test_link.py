import pytest

from featrace.lab import link
from featrace.lab.state import Chip, State
from tests.races import markup, opened

EVERYTHING = (
    "data=pair&seed=7&step=2&tab=models&predict=1&lang=es&rows=300&features=12&noise=1.5&folds=10"
    "&rule=p&threshold=0.01&chip=backward.3&chart=1&samples=100&mine=1.4&tried=9&zoom=1&sheet=key"
)


def test_a_link_with_every_key_keeps_its_meaning():
    state = State(
        "pair", 7, 2, "models", True, "es", 300, 12, 1.5, 10, "p", 0.01,
        Chip("backward", 2), True, 100, frozenset({0, 3}), 9, True, "key",
    )  # fmt: skip
    assert link.read("#" + EVERYTHING) == (state, [])
    assert link.write(state) == EVERYTHING


def test_every_field_of_the_state_is_in_the_table():
    assert {*link.OPTIONS, "chosen"} == set(State._fields)


def test_defaults_are_left_out_and_unknown_keys_ignored():
    state, refused = link.read("data=few&seed=1&rows=200&threshold=0.005&utm=x&&=")
    assert (link.write(state), refused) == ("", [])


@pytest.mark.parametrize(
    ("key", "good", "bad"),
    [
        ("rows", ["50", "5000"], ["49", "5001", "1e9", "9" * 5000]),
        ("features", ["8", "30"], ["7", "31"]),
        ("folds", ["2", "20"], ["1", "21"]),
        ("noise", ["0", "5"], ["-0.1", "5.1", "nan", "inf"]),
        ("threshold", ["0", "1"], ["-1", "1.01", "nan"]),
        ("seed", ["0", "999999999"], ["-1", "1000000000", "", "1.5"]),
        ("samples", ["1000"], ["-1", "1001"]),
        ("chip", ["forward.8"], ["forward.9", "forward.0", "sideways.1", "forward"]),
        ("mine", ["1.8"], ["9", "1..2"]),
    ],
)
def test_each_limit_holds_from_both_sides(key, good, bad):
    for value in good:
        assert opened(f"{key}={value}").scene.session.refused == ()
    for value in bad:
        controller = opened(f"{key}={value}")
        assert controller.scene.state == State()
        assert f"Bad value in the link ({key})" in markup(controller)


def test_folds_need_ten_rows_each():
    assert link.read("rows=60&folds=6")[1] == []
    assert link.read("rows=69&folds=7") == (State(rows=69), ["folds"])


def test_only_two_rules_take_a_threshold():
    assert link.read("rule=aic&threshold=0.1") == (State(rule="aic"), ["threshold"])
    assert link.read("rule=p&threshold=0")[1] == ["threshold"]


def test_the_embed_takes_only_the_plain_race():
    state, refused = link.read("data=noise&seed=4&rows=60&predict=1", embed=True)
    assert (state, refused) == (State(seed=4, predict=True), ["data", "rows"])


def test_a_step_past_the_finish_is_the_finish():
    assert opened("step=999").fragment == "step=5"
