import re
from collections import Counter

import pytest

import featrace
from featrace.lab import repeated_races
from featrace.view.html.tabs.many_samples import slots
from tests.lab.tables import plants, with_plants
from tests.races import act, markup, opened, sample_race
from tests.shown import Shown, number, text_of

METHODS = {"forward": "Forward", "backward": "Backward", "stepwise": "Stepwise"}


def ending(race):
    fits = [
        "missed" if race.truth - look.features else look.features == race.truth
        for look in race.finals.values()
    ]
    return race.verdict.winner, *fits


def run_until(controller, done):
    while controller.scene.results.samples.done < done:
        controller.work(0.01)


@pytest.fixture
def short_rounds(monkeypatch):
    monkeypatch.setattr(repeated_races, "ROUND_SECONDS", 0)


@pytest.fixture(scope="module")
def pair():
    page = Shown(markup(opened("data=pair&tab=many&samples=100")))
    return page, [sample_race("pair", seed) for seed in range(1, 101)]


def test_the_tables_count_what_the_single_races_show(pair):
    page, races = pair
    outcomes, picks = page.table("Over samples 1 to 100"), page.table("How often")
    for method, name in METHODS.items():
        ends = [race.finals[method] for race in races]
        assert number(picks["sales true"][name]) == sum(1 in look.features for look in ends)
        assert number(outcomes["Won"][name]) == sum(r.verdict.winner == method for r in races)
        found = sum(look.features == races[0].truth for look in ends)
        assert number(outcomes["Found the truth"][name]) == found
        work = sum(look.models_scored for look in ends) / 100
        assert number(outcomes["Models scored"][name]) == pytest.approx(work, abs=0.051)


def test_the_unusual_sample_has_the_rarest_ending(pair):
    page, races = pair
    link = page.root.find(".//a[@id='unusual']").get("href")
    scene, shares = opened(link).scene, Counter(map(ending, races))
    assert scene.finished
    assert shares[ending(scene.race)] == min(shares.values()) <= 10


def test_a_common_ending_is_not_called_unusual():
    page = markup(opened("data=noise&tab=many&samples=9"))
    assert "None of these endings is rare" in page
    assert "unusual" not in page


def test_the_picture_fills_in_while_cancel_stays_in_place(short_rounds):
    controller = opened("tab=many")
    controller.do("survey", "100")
    frames = []
    for done in (2, 3):
        run_until(controller, done)
        frames.append(slots(controller.scene))
    assert "Over samples 1 to 2" in frames[0]["survey"].content
    assert "Over samples 1 to 3" in frames[1]["survey"].content
    assert frames[0]["many"] == frames[1]["many"]
    assert "Cancel" in frames[0]["many"].content


def test_cancelling_a_thousand_keeps_the_finished_samples_and_can_go_on(short_rounds):
    controller = opened("tab=many&samples=20&rows=50")
    before = Shown(markup(controller)).table("Over samples 1 to 20")
    controller.do("survey", "1000")
    controller.do("cancel")
    assert not controller.runner.busy
    page = Shown(markup(controller))
    assert page.table("Over samples 1 to 20") == before
    assert "Stopped after 20 of 1,000." in page.text
    controller.do("resume")
    run_until(controller, 21)
    assert "Over samples 1 to 21" in markup(controller)


def test_a_smaller_survey_follows_a_larger_one():
    smaller = opened("tab=many&samples=12&data=pair", "survey 5")
    assert markup(smaller) == markup(opened("tab=many&samples=5&data=pair"))


def test_a_table_is_resampled_unasked_as_the_library_does_it():
    controller = with_plants("choose target:4", "show tab:many")
    table = plants()
    expected = featrace.stability(table.drop(columns="height"), table.height)
    picks = Shown(markup(controller)).table("How often")
    for method, name in METHODS.items():
        for feature, share in expected["methods"][method]["inclusion"].items():
            assert number(picks[feature][name]) == pytest.approx(100 * share, abs=0.51)
            chosen = feature in expected["methods"][method]["features"]
            assert ("★" in picks[feature][name]) == chosen


def test_each_listed_shuffle_opens_on_its_winning_model():
    controller = opened("data=hitters&tab=many&samples=1")
    page = Shown(markup(controller))
    assert 15 <= int(re.search(r"50 shuffles of the folds gave (\d+)", page.text)[1]) <= 25
    cases = page.all("cases")[0]
    assert len(cases) == 5
    for _share, features, link in cases:
        controller.open(link.get("href"))
        while controller.scene.race is None:
            controller.work(1)
        race = controller.scene.race
        assert controller.scene.finished
        assert ", ".join(race.named(race.finals[race.verdict.winner].features)) == text_of(features)


def test_shuffles_are_left_out_where_the_folds_do_not_steer_the_search():
    controller = opened("data=penguins&tab=many&samples=2")
    assert "Do the folds matter?" in markup(controller)
    assert "Do the folds matter?" not in markup(act(controller, "setting rule:bic", "survey 2"))
