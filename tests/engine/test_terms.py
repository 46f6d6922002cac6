"""A race under other terms: a size, AICc, a figure that names the winner, and less detail."""

from dataclasses import replace

import numpy as np
import pytest

from featrace.analysis.fold_plans import FoldOptions, plan_folds
from featrace.analysis.named_race import Problem, Terms, run_race
from featrace.data.dataset import Dataset
from featrace.engine.rules import RULES
from featrace.jobs import finish
from featrace.messages import InputError
from tests.engine.test_race import generated
from tests.races import flips, sample_race, table_race


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("size", [1, 2, 5, 6])
def test_forward_and_backward_end_on_the_size_and_stepwise_never_passes_it(rule, size):
    free, race = (table_race(*generated(), rule=rule, keep=("x1",), size=k) for k in (None, size))
    for method in "forward", "backward":
        assert (len(race.finals[method].features), race.finals[method].stop) == (size, "size")
        usual, moves = flips(free, method), flips(race, method)
        assert moves[: len(usual)] == usual[: len(moves)]
        assert [look.forced for look in race.tracks[method][: len(usual) + 1]] == [
            step == len(usual) < len(moves) for step in range(min(len(usual), len(moves)) + 1)
        ]
    assert max(len(look.features) for look in race.tracks["stepwise"]) <= size
    assert not any(look.forced for look in race.tracks["stepwise"])


def test_stepwise_at_its_size_may_still_remove():
    race = sample_race("stand-in")
    largest = max(len(look.features) for look in race.tracks["stepwise"])
    capped = finish(run_race(race.problem._replace(terms=Terms(size=largest))))
    assert len(capped.finals["stepwise"].features) < largest
    assert flips(capped, "stepwise") == flips(race, "stepwise")


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"size": 31}, "from 0 to 30, not 31"),
        ({"size": -1}, "not -1"),
        ({"size": 2.5}, "whole number"),
        ({"size": True}, "whole number"),
        ({"size": 1, "keep": ("x0", "x1")}, "at least 2"),
        ({"size": 12}, "too few rows to fit 12 features"),
    ],
)
def test_a_size_that_cannot_be_had_is_refused(terms, words):
    with pytest.raises(InputError, match=words):
        table_race(*generated(rows=15, features=30), **terms)


def test_the_last_look_says_why_its_method_stopped():
    X, y = generated(rows=2000)
    stops = [look.stop for look in table_race(X[:, :2], y).finals.values()]
    assert stops == ["exhausted", "rule", "rule"]
    assert table_race(*generated(rows=10, features=30), rule="aic").finals["forward"].stop == "rows"
    assert {look.stop for look in table_race(X, y).tracks["backward"][:-1]} == {None}


@pytest.mark.parametrize("rows", [7, 10, 40])
def test_aicc_is_aic_with_its_correction_and_never_runs_out_of_rows(rows):
    X, y = generated(rows=rows, features=8)
    race = table_race(X, y, folds=rows, rule="aicc")
    for look in race.tracks["forward"]:
        for feature in look.legal:
            terms = np.column_stack([np.ones(rows), X[:, [*look.features, feature]]])
            rss, k = np.linalg.lstsq(terms, y)[1][0], terms.shape[1] + 1
            aicc = rows * np.log(rss / rows) + 2 * (k - 1) + 2 * k * (k + 1) / (rows - k - 1)
            assert look.judgement.values[feature] == pytest.approx(aicc)
    assert race.judge.capacity == rows - 4
    assert bool(race.tracks["backward"]) == (rows == 40)


@pytest.mark.parametrize("rule", ["cp", "adjr2"])
def test_a_rule_that_needs_an_error_variance_is_refused_for_a_yes_or_no_target(rule):
    race = table_race(*generated())
    dataset = replace(race.dataset, y=1.0 * (race.dataset.y > 0), classes=("no", "yes"))
    with pytest.raises(InputError, match=f"rule {rule} .* from cv, aic, aicc, bic, p\\."):
        finish(run_race(Problem(dataset, race.plan, Terms(rule))))


def test_too_many_folds_for_a_yes_or_no_target_are_refused_before_any_fit():
    X, y = generated(rows=5000)
    dataset = Dataset(X, 1.0 * (y > 0), tuple("abcdef"), "y", classes=("no", "yes"))
    plan = finish(plan_folds(dataset, FoldOptions(5000, in_order=True)))
    with pytest.raises(InputError, match="at most 3000 folds"):
        next(run_race(Problem(dataset, plan, Terms())))


@pytest.mark.parametrize("rule", ["bic", "adjr2"])
def test_the_best_figure_wins_and_only_equal_figures_tie(rule):
    outcomes = set()
    for seed in range(1, 25):
        race = sample_race("pair" if seed % 2 else "crowd", seed, rule=rule)
        figures = {name: look.judgement.values[-1] for name, look in race.finals.items()}
        best = (min if rule == "bic" else max)(figures, key=figures.get)
        same = [m for m, look in race.finals.items() if look.features == race.finals[best].features]
        assert list(race.verdict.tied) == same
        assert race.verdict.winner in same
        outcomes.add(len(same))
    assert len(outcomes) > 1


@pytest.mark.parametrize("rule", ["cv", "aic", "p"])
@pytest.mark.parametrize("detail", ["ends", "moves"])
def test_less_detail_gives_the_same_moves_and_winner(rule, detail):
    for seed in range(4):
        full = table_race(*generated(seed, features=12), [2, 1, 3, 1, 5], rule=rule)
        lean = finish(run_race(full.problem, detail=detail))
        assert lean.verdict == full.verdict
        for method, look in lean.finals.items():
            assert flips(lean, method) == flips(full, method)
            assert look.models_scored == full.finals[method].models_scored
            scored = detail == "ends" or rule != "aic"
            expected = full.finals[method].cv_r2 if scored else np.nan
            assert look.cv_r2 == pytest.approx(expected, nan_ok=True)
