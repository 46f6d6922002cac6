"""The bootstrap of the whole selection, against a plain loop over another selector."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import featrace
from featrace.analysis.fold_plans import FoldOptions
from featrace.analysis.stability import Resamples, Samples, Shuffles, Survey, bootstrap, fill
from featrace.analysis.tally import MOST_RACES, Tails
from featrace.jobs import finish
from featrace.lab.state import State


def table(seed=0, rows=80):
    random = np.random.default_rng(seed)
    X = random.standard_normal((rows, 6))
    X[:, 1] = X[:, 0] + 0.1 * X[:, 1]
    return X, X[:, 0] + X[:, 1] + 0.2 * X[:, 2] + random.standard_normal(rows)


def fitted(X, y, model):
    """The AIC, and the intercept with a slope for every column."""
    places = [0, *(1 + column for column in sorted(model))]
    columns, found = np.column_stack([np.ones(len(y)), X])[:, places], np.zeros(1 + X.shape[1])
    found[places] = np.linalg.lstsq(columns, y)[0]
    errors = y - columns @ found[places]
    return len(y) * np.log(errors @ errors / len(y)) + 2 * len(places), found


def plain_step(X, y, method):
    everything = frozenset(range(X.shape[1]))
    model = everything if method == "backward" else frozenset()
    while True:
        flips = {"forward": everything - model, "backward": model, "stepwise": everything}[method]
        best = min([model, *(model ^ {f} for f in flips)], key=lambda m: fitted(X, y, m)[0])
        if best == model:
            return model
        model = best


@pytest.mark.parametrize("method", ["forward", "backward", "stepwise"])
def test_shares_and_intervals_are_a_plain_loops_on_the_same_resamples(method):
    X, y = table()
    plan = featrace.race(X, y)._race.plan
    drawn = [np.concatenate(finish(plan.resample(number)).folds.tests) for number in range(1, 51)]
    models = [plain_step(X[rows], y[rows], method) for rows in drawn]
    fits = [fitted(X[rows], y[rows], model)[1] for rows, model in zip(drawn, models, strict=True)]
    found = featrace.stability(X, y, rule="aic", resamples=50)["methods"][method]
    assert found["inclusion"] == {f"x{f}": sum(f in m for m in models) / 50 for f in range(6)}
    assert found["models"] == [
        {"features": [f"x{f}" for f in sorted(model)], "share": count / 50}
        for model, count in Counter(models).most_common()
    ]
    assert found["came_back"] == models.count(plain_step(X, y, method)) / 50
    expected = np.percentile(fits, [2.5, 97.5], axis=0).T
    assert np.array(list(found["intervals"].values())) == pytest.approx(expected)


def test_shares_agree_with_a_loop_that_draws_its_own_resamples():
    (X, y), random = table(), np.random.default_rng(1)
    drawn = random.integers(len(y), size=(400, len(y)))
    models = [plain_step(X[rows], y[rows], "forward") for rows in drawn]
    survey = finish(bootstrap(featrace.select(X, y, rule="aic", method="forward")._race, 400))
    shares = [sum(f in model for model in models) / 400 for f in range(6)]
    assert survey.tallies["forward"].inclusion == pytest.approx(shares, abs=0.1)  # 3 SEs


def test_twins_stand_in_for_each_other_and_nothing_else_does():
    found = featrace.stability(*table(), rule="bic", resamples=100)
    (pair,) = found["methods"]["forward"]["stand_ins"]
    assert (sorted(pair["features"]), pair["either"]) == (["x0", "x1"], 1)
    assert "stand in for each other" in " ".join(found.summary().split())


def test_a_survey_that_is_dropped_and_extended_equals_one_run_at_once():
    race = featrace.race(*table())._race
    survey = Survey(race, Resamples(race))
    job = fill(survey, 20)
    while next(job) < 0.52:
        assert {tally.raced for tally in survey.tallies.values()} <= {survey.done}
    assert survey.done == 10
    extended, whole = finish(fill(survey, 45)).tallies, finish(bootstrap(race, 45)).tallies
    assert extended["stepwise"].commonest() == whole["stepwise"].commonest()
    assert extended["stepwise"].intervals().tolist() == whole["stepwise"].intervals().tolist()
    assert finish(fill(survey, 3)).tallies["stepwise"].raced == 3


def test_simulated_samples_are_tallied_as_their_own_races_end():
    results = [featrace.race(featrace.simulate("stand-in", seed)) for seed in range(1, 11)]
    survey = finish(fill(Survey(results[0]._race, Samples(State("stand-in").setup)), 10))
    for method, tally in survey.tallies.items():
        assert tally.won == sum(result.winner == method for result in results)
        assert tally.fresh_r2 == pytest.approx(sum(r.methods[method].honest_r2 for r in results))
    assert sum(ending.share for ending in survey.endings) == pytest.approx(1)
    assert all(results[found.seed - 1].winner == found.ending.winner for found in survey.endings)


def test_shuffles_are_the_races_of_other_fold_seeds():
    X, y = table()
    race = featrace.race(X, y)._race
    survey = finish(fill(Survey(race, Shuffles(race, FoldOptions())), 8))
    assert survey.winners.distinct > 1
    for features, _share, seed in survey.winners.commonest():
        result = featrace.race(X, y, fold_seed=seed - 1)
        assert result.methods[result.winner].features == race.named(features)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.sampled_from([1, 2, 40, 41, 533, 535, 1000, MOST_RACES]), st.integers(0, 99))
def test_the_tails_give_numpys_percentiles(count, seed):
    random = np.random.default_rng(seed)
    values = random.standard_normal((count, 3)) * (random.random((count, 3)) < [1, 0.5, 0.03])
    tails = Tails(3)
    for row in values:
        tails.add(row)
    assert tails.interval() == pytest.approx(np.percentile(values, [2.5, 97.5], axis=0).T)


def test_too_few_resamples_give_no_interval():
    assert featrace.stability(*table(), resamples=5)["methods"]["forward"]["intervals"] == {}


@pytest.mark.parametrize("resamples", [0, -1, 2.5, "many", MOST_RACES + 1])
def test_a_count_of_resamples_that_makes_no_sense_is_refused(resamples):
    with pytest.raises(featrace.InputError, match="resamples"):
        featrace.stability(*table(), resamples=resamples)
