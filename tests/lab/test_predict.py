"""Predict is a fair game."""

import pytest

from featrace.lab import predict_game
from featrace.lab.controller import Controller
from featrace.lab.student_progress import restored, saved
from featrace.view.html import frame
from tests.races import Parsed, act, call_every_move, markup, opened


def tally(controller):
    progress = controller.scene.session.progress
    return progress.right, progress.called


def said(controller, slot):
    return Parsed(frame.draw(controller.scene).slots[slot].content).text


def test_no_move_is_given_away_until_it_is_called():
    page = markup(opened("data=pair&predict=1&step=2"))
    assert "data-next" not in page
    assert not any(word in page for word in ("next:", "stopped", "next move", "passes over"))


@pytest.mark.parametrize("press", [["next"], ["play", "tick", "tick"]])
def test_the_race_waits_for_each_call(press):
    controller = opened("predict=1", "stops forward", "stops backward", *press)
    assert controller.scene.state.step == 0
    assert act(controller, "stops stepwise", *press[-1:]).scene.state.step == 1


def test_each_track_keeps_its_own_feedback_with_the_feature_and_its_number():
    controller = opened("predict=1", "chip forward:1", "chip backward:1")
    assert said(controller, "forward-status") == "✓ Right: add study (+0.4298)"
    assert said(controller, "backward-status").startswith(
        "✗ You called “study”. The move is: remove height (+0.0045)"
    )
    assert "is worth keeping" in said(controller, "result-text")
    assert tally(controller) == (1, 2)


def test_no_move_scores_twice():
    controller = opened("predict=1")
    made = call_every_move(controller, to_the_finish=True)
    act(controller, "reset", "chip forward:1", "stops backward", "next", "stops forward")
    assert tally(controller) == (made, made) == (14, 14)


@pytest.mark.parametrize(
    "peek",
    [
        ["predict 0", "predict 1", "back"],
        ["predict 0", "next", "back", "predict 1", "reset"],
        ["show sheet:key", "show sheet:"],
    ],
)
def test_a_move_that_was_shown_never_scores(peek):
    controller = opened("predict=1", *peek)
    assert (controller.scene.state.step, predict_game.waiting(controller.scene)) == (0, [])
    assert tally(act(controller, "chip forward:1")) == (0, 0)


def test_the_switch_asks_about_a_move_that_has_not_been_shown():
    assert opened("step=2", "back", "predict 1").fragment == "step=3&predict=1"
    assert opened("step=9", "predict 1").fragment == "seed=2&predict=1"


def test_the_last_stop_is_asked_for_before_the_finish_is_shown():
    controller = opened("predict=1&step=5")
    assert predict_game.waiting(controller.scene) == ["backward"]
    assert "data-true" not in markup(controller)
    assert 'data-winner="forward"' in markup(act(controller, "stops backward", "next"))


def test_the_tally_survives_a_chip_a_link_and_a_reload_but_stays_out_of_the_link():
    controller = opened("predict=1", "chip forward:1", "chip forward:2")
    assert controller.fragment == "predict=1&chip=forward.3"
    controller.open("data=pair")
    again = Controller(progress=restored(saved(controller.scene.session.progress)))
    again.open("predict=1")
    assert tally(act(again)) == (1, 1)
    assert predict_game.waiting(again.scene) == ["backward", "stepwise"]
