import pytest

from featrace.lab.job_runner import JobRunner
from featrace.lab.state import State
from featrace.view.html import frame
from tests.races import act, opened, sample_race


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


def test_a_result_goes_to_its_own_task_though_the_asking_was_broken_off():
    """As when a link needs code that has not arrived, while a race is run ahead of time."""

    def slow(name):
        yield from (0, 1)
        return name

    runner = JobRunner()
    runner.start_asking()
    runner.expect(slow, "ahead of time")
    runner.stop_asking()
    assert not runner.work(0)
    runner.start_asking()
    runner.ask(slow, "asked for")
    assert runner.work(60)
    assert runner.ask(slow, "asked for") == "asked for"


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
