"""Every step of every lesson sets up its race, and what it says is true of that race."""

import pytest

from featrace.lab import lesson, link, predict_game
from featrace.lab.controller import Controller
from featrace.lab.state import LessonPlace
from featrace.lab.student_progress import restored, saved
from featrace.lessons import LESSON_IDS, lesson_named
from featrace.lessons.facts import told
from featrace.lessons.steps import Call, Choose
from tests.races import Parsed, act, call_every_move, markup, opened

PLACES = [LessonPlace(n, step) for n in LESSON_IDS for step in range(len(lesson_named(n).steps))]


def at(name, number):
    return opened(link.write(lesson.state_for(LessonPlace(name, number - 1), "en")))


def guide(controller):
    return Parsed(markup(controller).partition('id="guide"')[2].partition("</section>")[0]).text


def right_option(controller):
    options = lesson.step_at(controller.scene.state.lesson).question.options
    (right,) = [n for n, one in enumerate(options) if one.holds(controller.scene.results.facts)]
    return right


@pytest.mark.parametrize("place", PLACES, ids=str)
def test_a_steps_link_is_valid(place):
    assert link.read(lesson.step_at(place).link)[1] == []


@pytest.mark.parametrize("name", LESSON_IDS)
def test_a_student_does_a_whole_lesson_and_ends_at_their_summary(name):
    controller, choices = at(name, 1), 0
    for number, step in enumerate(lesson_named(name).steps):
        if isinstance(step.question, Call):
            assert call_every_move(controller, step.question.to_the_finish) >= 3
        else:
            if step.question.after_finish and not controller.scene.finished:
                assert "First run the race" in guide(controller)
                act(controller, *["next"] * 40)
            if isinstance(step.question, Choose):
                act(controller, f"answer {right_option(controller)}")
                assert "✓ Right" in guide(controller)
                choices += not step.question.guess
            else:
                act(controller, "write <b>my own words</b>", "answer")
            assert told(step.why, controller.scene.results.facts) in guide(controller)
        assert "Skip" not in guide(controller)
        act(controller, f"lesson-step {number + 1}")
    summary = Parsed(markup(controller)).text
    assert controller.scene.state.tab == "lesson"
    assert f"Choices: {choices} of {choices} right." in summary
    assert "Not answered" not in summary
    assert ("<b>my own words</b>" in summary) == (name != "tour")


def test_what_lesson_one_says_in_words_is_so():
    def facts(number):
        return at("methods", number).scene.results.facts

    assert (facts(1).forward.kept, facts(1).forward.move) == (3, None)
    assert (facts(4).least_work, facts(6).least_work) == ("forward", "backward")
    assert facts(6).backward.moves == 1
    stand_in, pair, frozen = facts(8), facts(9), facts(12)
    assert stand_in.forward.move == "rooms"
    assert stand_in.forward.last["rooms"] > -0.005
    assert abs(stand_in.forward.score - stand_in.backward.score) < 0.005
    assert stand_in.forward.kept == stand_in.backward.kept + 1
    assert stand_in.found_the_truth == {"backward", "stepwise"}
    assert pair.forward.last["sales"] < 0.005 < -pair.backward.last["sales"]
    assert frozen.stepwise.move == "rooms"
    assert frozen.stepwise.move_number < max(frozen.stepwise.now.values())  # the margin decides


def test_with_fewer_features_some_luck_is_left():
    assert at("overfitting", 5).scene.results.facts.forward.mean_optimism > 0.05


def test_the_first_answer_stands_and_a_wrong_one_is_corrected():
    controller = at("tour", 1)
    right = right_option(controller)
    act(controller, f"answer {right + 1}", f"answer {right}")
    assert "✗ Not quite. The answer is: study." in guide(controller)
    assert "Choices: 0 of 1 right." in Parsed(markup(act(controller, "show tab:lesson"))).text


def test_the_screen_does_not_print_an_answer_beside_its_question():
    tour, pair = at("tour", 1), act(at("methods", 9), *["next"] * 9)
    assert not any(clue in markup(tour) for clue in ("data-next", "next: add"))
    assert "next: add study" in markup(act(tour, "answer 0"))
    assert not any(clue in markup(pair) for clue in ("leaves out", "Honest score"))
    assert "leaves out" in markup(act(pair, "write so", "answer"))


def test_a_guess_is_not_marked():
    controller = act(at("methods", 5), "answer 0")
    assert "A fair guess, but it turns out: Backward." in guide(controller)
    summary = Parsed(markup(act(controller, "show tab:lesson"))).text
    assert "✗" not in summary
    assert "A fair guess" in summary


def test_a_lessons_calls_go_into_its_summary_and_not_into_the_tally_of_predict():
    controller = at("methods", 11)
    assert call_every_move(controller, False) == 3
    assert controller.scene.session.progress.called == 0
    assert "3 of 3 right" in Parsed(markup(act(controller, "show tab:lesson"))).text


def test_a_step_is_not_answered_on_another_race():
    controller = act(at("tour", 1), "new-data", "answer 0")
    assert "another race" in guide(controller)
    assert controller.scene.session.progress.answers == {}
    assert "which of these" in guide(act(controller, "lesson-step 0"))


def test_answers_and_drafts_outlive_a_reload_and_a_step_back():
    before = act(at("methods", 12), "write half a thought", "lesson-step 0", "answer 1")
    after = Controller(progress=restored(saved(before.scene.session.progress)))
    after.open(before.fragment)
    assert "✓ Right" in guide(act(after))
    assert "half a thought" in guide(act(after, "lesson-step 11"))


def test_a_race_that_was_called_to_its_end_is_done_when_the_student_comes_back():
    controller = at("methods", 3)
    made = call_every_move(controller, True)
    assert f"{made} of {made} right" in guide(act(controller, "lesson-step 3", "lesson-step 2"))
    assert "Continue" in guide(controller)


def test_a_step_that_was_answered_at_the_finish_opens_there_again():
    controller = act(at("methods", 6), *["next"] * 9, "write so", "answer", "lesson-step 6")
    assert act(controller, "lesson-step 5").scene.finished


def test_the_frozen_tracks_are_asked_only_once():
    controller = at("methods", 11)
    assert len(predict_game.waiting(controller.scene)) == 3
    assert predict_game.waiting(act(controller, "lesson-step 11", "lesson-step 10").scene) == []
    assert "You have seen these moves" in guide(controller)


@pytest.mark.parametrize("text", [None, "", "[1]", '[{"a": 1}, 0, 0, {}, ""]', "{}"])
def test_progress_that_cannot_be_read_is_a_fresh_start(text):
    assert restored(text) == Controller().scene.session.progress
