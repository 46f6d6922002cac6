import re
from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.preprocessing import scale

from featrace.view.html import frame
from tests import slow
from tests.races import act, markup, opened
from tests.shown import Shown, number, text_of, with_classes


def test_the_students_own_model_is_scored_ranked_and_counted():
    controller = opened("tab=models", "flip 1", "flip 3", "flip 0", "flip 0")
    race, page = controller.scene.race, Shown(markup(controller))
    X, y, tests = race.dataset.X, race.dataset.y, race.folds.tests
    models = [model for size in range(9) for model in combinations(range(8), size)]
    scores = {model: slow.cv_r2(X, y, list(model), tests) for model in models}
    rank = 1 + sum(score > scores[1, 3] for score in scores.values())
    expected = {"Size": "2", "CV R²": f"{scores[1, 3]:.4f}", "Rank": str(rank)}
    assert page.table("Standings")["You"] == expected | {"Models scored": "5"}
    chart = page.chart("CV R² (better is up)")
    assert np.sort(chart.marks("crowd")[:, 1]) == pytest.approx(sorted(scores.values()), abs=0.003)
    assert chart.marks("dots you")[0, 1] == pytest.approx(scores[1, 3], abs=0.003)


def test_arrow_keys_and_the_pointer_reach_the_models():
    def readout(*actions):
        return frame.draw(act(controller, *actions).scene).slots["readout"].content

    controller = opened("tab=models")
    best = readout("walk 1,0")
    assert "rank 1: " in best
    assert readout("walk -1,0", "walk 0,1").count(",") == best.count(",") - 1
    assert "no features" in readout("point 0,0,2")


def test_models_that_were_ruled_out_are_not_said_to_have_been_scored():
    pruned = Shown(markup(opened("tab=models&features=17&rule=bic")))
    assert "ruled out" in pruned.text
    assert pruned.table("Standings")["Best subset"]["Models scored"] == "not all"
    scored = Shown(markup(opened("tab=models&features=13&rule=bic")))
    assert "ruled out" not in scored.text
    assert scored.table("Standings")["Best subset"]["Models scored"] == "8,192"


def test_past_the_limit_the_count_is_given_and_the_methods_are_still_shown_by_size():
    page = Shown(markup(opened("data=noise&tab=models&sizes=1")))
    assert "1,073,741,824 models" in page.text
    assert list(page.table("Forward's model of each size")) == [str(size) for size in range(31)]


def test_a_yes_or_no_target_has_its_models_and_a_reason_for_no_lasso():
    page = Shown(markup(opened("data=yes-no&tab=models&sizes=1")))
    assert "All 256 models" in page.text
    assert "numeric target" in page.text
    assert {"AIC", "BIC"} <= set(page.table("The best model of each size")["1"])
    assert "too many to search" in markup(opened("data=yes-no&tab=models&features=30"))


def test_a_cancelled_search_leaves_the_lasso_and_can_go_on():
    controller = opened("features=14")
    controller.do("show", "tab:models")
    while controller.scene.results.lasso is None:
        controller.work(0.001)
    controller.do("cancel")
    page = markup(act(controller))
    assert "a fourth opinion" in page
    assert "All 16,384 models" not in page
    assert "All 16,384 models" in markup(act(controller, "resume"))


def test_the_charts_by_size_wait_for_a_click_and_draw_statsmodels_figures():
    controller = opened("data=stand-in&tab=models&rule=bic")
    assert "lower is better" not in markup(controller)
    page, data = Shown(markup(act(controller, "show sizes:1"))), controller.scene.race.dataset
    fits = [
        min(
            (
                sm.OLS(data.y, sm.add_constant(data.X[:, m])).fit()
                for m in combinations(range(8), k)
            ),
            key=lambda fit: fit.ssr,
        )
        for k in range(1, 9)
    ]
    training = page.chart("Error").marks("training")
    assert training[:, 0] == pytest.approx(range(1, 9), abs=0.03)
    assert training[:, 1] == pytest.approx([1 - fit.rsquared for fit in fits], abs=0.002)
    adjusted = page.chart("adjusted R²").marks("line")[:, 1]
    assert adjusted == pytest.approx([fit.rsquared_adj for fit in fits], abs=0.002)
    bic, chart = np.array([fit.bic for fit in fits]), page.chart("BIC (lower is better)")
    drawn = chart.marks("line")[:, 1]
    assert drawn - drawn[0] == pytest.approx(bic - bic[0], abs=0.5)  # they differ by a constant
    assert chart.marks("chosen")[0, 0] == pytest.approx(1 + bic.argmin(), abs=0.03)
    ticks = sorted(with_classes(chart.element, "y"), key=lambda tick: number(tick.get("y")))
    assert number(ticks[0].text) > number(ticks[-1].text)  # low is at the bottom


def test_the_one_standard_error_mark_is_the_first_size_under_the_dashed_line():
    chart = Shown(markup(opened("data=stand-in&tab=models&sizes=1"))).chart("Error")
    held_out, line = chart.marks("held-out"), chart.marks("cut")[0, 1]
    assert chart.marks("one-se")[0] == pytest.approx(held_out[held_out[:, 1] <= line][0])
    assert chart.marks("one-se")[0, 0] < chart.marks("chosen")[0, 0]


def test_the_lassos_sentence_and_marks_give_scikit_learns_share_on_one_scale():
    controller = opened("data=stand-in&tab=models")
    page, data, path = (
        Shown(markup(controller)),
        controller.scene.race.dataset,
        controller.scene.results.lasso,
    )
    X = scale(data.X)
    whole = np.abs(LinearRegression().fit(X, data.y).coef_).sum()
    said = re.search(r"coefficients at (\d+)%.* error at (\d+)%", page.text).groups()
    for choice, mark, percent in zip(
        (path.best, path.one_se), ("chosen", "one-se"), said, strict=True
    ):
        share = 100 * np.abs(Lasso(choice.alpha, tol=1e-10).fit(X, data.y).coef_).sum() / whole
        assert float(percent) == pytest.approx(share, abs=0.51)
        assert page.chart("CV R²").marks(mark)[0, 0] == pytest.approx(share, abs=0.2)


def test_each_named_line_of_the_lasso_has_a_colour_of_its_own():
    chart = Shown(markup(opened("tab=models&features=12"))).chart("Standardised").element
    hues = [re.findall(r"hue-\d", one.get("class")) for one in with_classes(chart, "line")]
    named = {text_of(one): one.get("class").split()[-1] for one in with_classes(chart, "label")}
    assert sorted(hue for found in hues for hue in found) == sorted(set(named.values()))
    assert len(named) == 8
