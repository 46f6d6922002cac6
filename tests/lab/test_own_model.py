"""The student races too, under the methods' own rule."""

import pytest

from tests import slow
from tests.races import Parsed, act, markup, opened


def ending(link, *flips):
    return Parsed(markup(opened(f"you=1&step=99&{link}", *(f"flip {f}" for f in flips)))).text


def test_each_flip_is_scored_and_counted():
    scene = opened("you=1", "flip 1", "flip 3", "flip 0", "flip 0").scene
    data, own = scene.race.dataset, scene.results.own
    assert own.cv_r2 == pytest.approx(slow.cv_r2(data.X, data.y, [1, 3], scene.race.folds.tests))
    assert own.models_scored == 5


@pytest.mark.parametrize(
    ("link", "flips", "words"),
    [
        ("", [1], "Forward beats you. Your CV R² is 0.406, and Forward's is 0.748."),
        (
            "",
            [1, 3, 5],
            "You beat the methods! Score and size tie with Forward's, so less work wins",
        ),
        ("tried=40", [1, 3, 5], "Forward beats you. Score and size tie"),
        ("", [1, 3, 5, 4], "the smaller model wins: you keep 4, and Forward keeps 3."),
        ("rule=bic", [1, 3, 5, 4], "Forward beats you. Your BIC is"),
    ],
)
def test_the_finish_says_whether_they_beat_the_methods(link, flips, words):
    assert words in ending(link, *flips)


def test_fewer_features_take_only_the_missing_ones_from_the_students_model():
    scene = opened("features=12&you=1", "flip 0", "flip 11", "setting features:8").scene
    assert (scene.state.mine, scene.session.refused) == ({0}, ())


def test_a_change_of_rule_keeps_the_students_model():
    controller = opened("you=1", "flip 1", "setting rule:bic")
    assert (controller.scene.results.own.features, controller.scene.state.tried) == ({1}, 2)
    assert act(controller, "new-data").scene.results.own.features == set()
