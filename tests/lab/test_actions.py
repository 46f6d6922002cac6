import pytest

from featrace.lab.job_runner import JobRunner
from featrace.lab.state import State
from featrace.view.html import frame
from tests import slow
from tests.races import Parsed, act, markup, opened, sample_race


def slots(controller):
    return frame.draw(controller.scene).slots


def test_steps_stay_between_the_start_and_the_finish():
    assert opened("", "back").fragment == ""
    assert opened("", *["next"] * 20, "back").fragment == "step=4"


def test_a_running_race_stops_at_the_finish():
    controller = opened("", "play", "tick")
    assert (controller.scene.state.step, controller.scene.session.running) == (2, True)
    assert not act(controller, *["tick"] * 3).scene.session.running


@pytest.mark.parametrize("action", ["reset", "new-data", "data pair", "setting rows:80"])
def test_a_late_tick_does_nothing_to_the_next_race(action):
    assert opened("", "play", action, "tick").scene.state.step == 0


def test_a_data_set_opens_at_its_own_size():
    controller = opened("rows=900&folds=20&seed=5&rule=bic", "data noise")
    assert controller.fragment == "data=noise&rule=bic"
    assert controller.scene.race.dataset.X.shape == (50, 30)


def test_a_refused_setting_states_the_limit_and_changes_nothing():
    controller = opened("step=2", "setting rows:9999")
    assert controller.scene.state == State(step=2)
    assert "50 to 5000" in slots(controller)["settings-complaint"].content


def test_a_new_rule_brings_its_own_threshold():
    assert opened("threshold=0.2", "setting rule:p").scene.race.judge.threshold == 0.05


def test_a_cancelled_survey_is_dropped():
    controller = opened("tab=many")
    controller.do("show", "samples:1000")
    controller.work(0.01)
    assert controller.runner.busy
    controller.do("show", "samples:0")
    assert not controller.runner.busy
    assert controller.scene.results is None


def test_a_survey_counts_what_the_single_races_show():
    survey = opened("data=pair&tab=many&samples=100").scene.results
    races = [sample_race("pair", seed) for seed in range(1, 101)]
    forward = [race.finals["forward"] for race in races]
    assert survey.records["forward"].picks[1] == sum(1 in look.features for look in forward)
    assert survey.records["forward"].work == sum(look.models_scored for look in forward)
    assert survey.records["backward"].won == sum(c.verdict.winner == "backward" for c in races)
    unusual, (seed, _steps) = survey.endings[1][0], survey.endings[1][1][0]
    assert unusual != survey.endings[0][0]
    assert races[seed - 1].verdict.winner == unusual.winner


def test_the_students_own_model_is_scored_ranked_and_counted():
    controller = opened("tab=models", "flip 1", "flip 3", "flip 0", "flip 0")
    race, atlas = controller.scene.race, controller.scene.results.atlas
    X, y, tests = race.dataset.X, race.dataset.y, race.folds.tests
    scores = [slow.cv_r2(X, y, [f for f in range(8) if key >> f & 1], tests) for key in range(256)]
    assert atlas.values == pytest.approx(scores, abs=1e-12)
    rank = 1 + sum(score > scores[0b1010] for score in scores)
    assert f"You2{scores[0b1010]:.4f}{rank}5 of 256" in Parsed(markup(controller)).text


def test_arrow_keys_and_the_pointer_reach_the_models():
    controller = opened("tab=models", "walk 1,0")
    atlas = controller.scene.results.atlas
    assert atlas.model(controller.scene.session.pointed) == atlas.top.features
    act(controller, "walk -1,0", "walk 0,1")
    assert len(atlas.model(controller.scene.session.pointed)) == atlas.top.size - 1
    assert "no features" in slots(act(controller, "point 0,0,2"))["readout"].content


def test_too_many_models_are_refused_with_their_count():
    assert "1,073,741,824 models" in markup(opened("data=noise&tab=models"))


def test_a_fault_in_a_job_is_shown_rather_than_waited_for(capsys):
    def faulty():
        yield 1 / 0

    runner = JobRunner()
    assert runner.ask(faulty) is None
    runner.work(1)
    assert "ZeroDivisionError" in str(runner.ask(faulty))
    assert "Traceback" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("action", "data", "seed"), [("new-data", "few", 2), ("data pair", "pair", 1)]
)
def test_the_next_race_is_ready_before_it_is_asked_for(monkeypatch, action, data, seed):
    controller, expected = opened(), sample_race(data, seed)
    monkeypatch.setattr(controller.runner, "work", lambda seconds: False)
    controller.do(*action.split())
    assert (controller.scene.race.dataset.y == expected.dataset.y).all()
