import numpy as np
import pytest
import statsmodels.api as sm

from featrace.lab import repeated_races
from featrace.view.html.race import results
from tests.lab.tables import as_csv, give, plants
from tests.races import act, markup, opened
from tests.shown import Shown, number


def finished(table):
    return give(
        opened(),
        "plants.csv",
        as_csv(table),
        "choose target:4",
        "show tab:race",
        "survey 40",
        *["next"] * 6,
    )


def test_nothing_is_shown_or_resampled_before_the_finish():
    assert "How far to trust it" not in markup(opened("data=penguins&step=1"))


def test_methods_that_agree_share_one_table_with_statsmodels_errors():
    controller = opened("step=99")
    page, race = Shown(markup(controller)), controller.scene.race
    assert len(page.all("terms")) == 1
    features = sorted(race.finals["forward"].features)
    fit = sm.OLS(race.dataset.y, sm.add_constant(race.dataset.X[:, features])).fit()
    rows = page.table("Coefficients").values()
    assert [number(row["Estimate"]) for row in rows] == pytest.approx(fit.params, rel=1e-3)
    assert [number(row["Std. error"]) for row in rows] == pytest.approx(fit.bse, rel=1e-2)
    dots = page.chart("Actual minus predicted").marks("cloud")
    assert dots[:, 1] == pytest.approx(fit.resid, abs=np.ptp(fit.resid) / 300)


def test_the_other_methods_model_waits_behind_a_click():
    page = Shown(markup(opened("data=pair&step=99")))
    others = page.root.find(".//details[@id='others']")
    assert "open" not in others.attrib
    assert "Forward and Stepwise: 2 features" in "".join(others.itertext())
    assert "sales" in page.table("Coefficients of Backward")


def test_a_yes_or_no_target_gets_odds_ratios_auc_and_accuracy():
    page = Shown(markup(opened("data=yes-no&step=99")))
    _intercept, *terms = page.table("Coefficients").values()
    for term in terms:
        assert number(term["Odds ratio"]) == pytest.approx(np.exp(number(term["Estimate"])), 0.01)
    scores = page.table("The honest score")
    assert number(scores["Forward"]["AUC"]) > number(scores["No features"]["AUC"]) == 0.5
    assert number(scores["Forward"]["Accuracy"]) > number(scores["No features"]["Accuracy"])


def test_a_table_is_resampled_by_itself_and_no_button_is_redrawn_meanwhile(monkeypatch):
    monkeypatch.setattr(repeated_races, "ROUND_SECONDS", 0)
    controller, frames = opened("data=penguins"), []
    controller.open("data=penguins&step=99")
    while len(frames) < 2:
        below = controller.scene.results.below if controller.work(0.001) else None
        if below and below.resamples.done > 1:
            frames.append(results.slots(controller.scene))
    assert frames[0]["below"] == frames[1]["below"]
    assert frames[0]["steadiness"] != frames[1]["steadiness"]
    page = Shown(markup(act(controller)))
    assert "In 200 resamples" in page.text
    assert {"Picked", "95% interval"} <= set(page.table("Coefficients")["(intercept)"])
    scores = page.table("The honest score")
    assert all("±" in scores[name]["Nested CV R²"] for name in ("Every feature", "The lasso"))


def test_slow_resamples_wait_to_be_asked_for(monkeypatch):
    monkeypatch.setattr(repeated_races, "unasked_resamples", lambda race: 0)
    controller = opened("data=longley&step=99")
    assert "Check it on 200 resamples" in markup(controller)
    assert "Picked" not in markup(controller)
    assert "Picked" in markup(act(controller, "survey 5"))


def test_the_button_beside_a_wild_cell_leaves_its_row_out():
    table = plants()
    table.loc[7, "sun"] = 1040
    controller = finished(table)
    (warning,) = Shown(markup(controller)).all("warning")
    button = warning.find(".//button")
    assert button.text == "Leave out row 9"
    act(controller, f"{button.get('data-action')} {button.get('value')}", "survey 1", *["next"] * 6)
    assert controller.scene.race.dataset.X.max() < 20
    assert len(controller.scene.race.dataset.y) == 59
    assert "How far to trust it" in markup(controller)
    assert not Shown(markup(controller)).all("warning")


def test_the_notes_are_open_only_if_a_column_gives_the_target_away():
    def is_open(table):
        notes = Shown(markup(finished(table))).root.find(".//details[@id='data-notes']")
        return "open" in notes.attrib

    assert not is_open(plants())
    assert is_open(plants().assign(rest=lambda table: table.height - table.sun - table.wind))
