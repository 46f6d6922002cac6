import numpy as np
import pytest

from featrace.analysis.honest import honest_scores
from featrace.data.simulated.recipes import RECIPES
from featrace.data.simulated.samples import Population, draw
from featrace.jobs import finish
from featrace.view.export.csv_text import rows_csv
from tests.data.pinned import CHECKSUMS, checksum
from tests.races import flips, sample_race


def usual(data, seed, rows=None):
    return draw(Population(data, RECIPES[data].width), seed, rows or RECIPES[data].rows)


def rates(data, story):
    """How often each claim holds in 400 samples. Sample 1 must show them all."""
    outcomes = []
    for seed in range(1, 401):
        race = sample_race(data, seed)
        models = [set(race.named(look.features)) for look in race.finals.values()]
        work = [look.models_scored for look in race.finals.values()]
        outcomes.append(story(race, *models, work))
    assert all(outcomes[0])
    return np.mean(outcomes, axis=0)


@pytest.mark.parametrize(("data", "seed"), CHECKSUMS)
def test_a_data_set_and_a_seed_fix_the_sample_for_good(data, seed):
    assert checksum("".join(rows_csv(usual(data, seed)))) == CHECKSUMS[data, seed]


def test_few_useful_features_favour_forward():
    def story(race, f, b, s, work):
        return f == b == s, f == b == s == set(race.dataset.truth), work[0] < work[1]

    assert (rates("few", story) >= [0.95, 0.85, 0.85]).all()


def test_most_useful_features_favour_backward():
    def story(race, f, b, s, work):
        return f == b == s == set(race.dataset.truth), work[1] < min(work[0], work[2])

    assert (rates("most", story) >= [0.95, 0.99]).all()


def test_the_stand_in_usually_fools_forward():
    def story(race, f, b, s, work):
        return ["rooms" in f - b - s and flips(race, "stepwise").count(3) == 2]

    assert 0.85 <= rates("stand-in", story)[0] <= 0.97


def test_forward_usually_misses_the_pair():
    def story(race, f, b, s, work):
        return [{"sales", "costs"} <= b - f]

    assert 0.85 <= rates("pair", story)[0] <= 0.97


def test_stepwise_usually_wins_in_a_crowd():
    def story(race, f, b, s, work):
        return [race.verdict.winner == "stepwise" and s == set(race.dataset.truth)]

    assert rates("crowd", story)[0] >= 0.85


def test_forward_finds_a_pattern_in_pure_noise():
    races = [sample_race("noise", seed) for seed in range(1, 151)]
    finals = [race.finals["forward"] for race in races]
    assert 4 < np.mean([len(look.features) for look in finals]) < 6.5
    assert 0.03 < np.mean([look.cv_r2 for look in finals]) < 0.15
    assert -0.55 < np.mean([finish(honest_scores(c)).scores["forward"] for c in races]) < -0.25


def test_houses_are_believable():
    houses = usual("stand-in", 1, 5000)
    column = dict(zip(houses.names, houses.X.T, strict=True))
    assert column["beds"].min() >= 1
    assert column["baths"].min() >= 1
    assert (column["rooms"] > column["beds"] + column["baths"]).all()
    assert (column["beds"] % 1 == 0).all()
    assert houses.y.min() > 0


@pytest.mark.parametrize("data", RECIPES)
def test_no_feature_is_negative(data):
    assert usual(data, 5, 5000).X.min() >= 0


def test_more_rows_features_and_noise_extend_the_same_sample():
    small, large = usual("pair", 4), draw(Population("pair", 30), 4, 900)
    assert (large.X[:200, :8] == small.X).all()
    assert (large.y[:200] == small.y).all()
    noisy = draw(Population("pair", 8, noise=3), 4, 200)
    assert (noisy.X == small.X).all()
    assert noisy.y.std() > small.y.std()
