"""What a user is told about their own table, beside the numbers."""

import numpy as np
import pandas as pd
import pytest

from featrace.cli import main

RANDOM = np.random.RandomState(0)
CITY = RANDOM.permutation(np.arange(90) % 6)
NUMBERS = pd.DataFrame(RANDOM.standard_normal((90, 3)).round(3), columns=["a", "b", "noise"])
PLACES = NUMBERS[["a"]].assign(
    region=np.array([*"NNNEWS"])[CITY], city=np.array([*"pqrstu"])[CITY], y=NUMBERS.noise + CITY
)


@pytest.fixture
def told(tmp_path, capsys):
    def told(frame, *options, command="race", status=0, index=False):
        frame.to_csv(tmp_path / "table.csv", index=index)
        assert main([command, str(tmp_path / "table.csv"), "--target", "y", *options]) == status
        return " ".join("".join(capsys.readouterr()).split())

    return told


def test_the_index_of_a_sampled_frame_is_not_a_feature(told):
    ordered = NUMBERS.assign(y=np.arange(90) // 10).sample(50, random_state=0)
    text = told(ordered, index=True)
    assert "3 features" in text
    assert "Set aside “Column 1”: It holds IDs." in text


def test_coefficients_name_the_baseline(told):
    assert "compared with its baseline: region=N." in told(PLACES.drop(columns="city"))
    assert '"baselines": { "region": "N", "city": "p" }' in told(PLACES, "--json")


def test_nested_categories_get_one_note(told):
    text = told(PLACES)
    assert text.count("exactly from") == 1
    assert "3 levels of “city” follow exactly from “region”, so they add nothing." in text


def test_a_winner_that_predicts_nothing_is_called_so(told):
    noise = NUMBERS.rename(columns={"noise": "y"})
    assert "not clearly better than" in told(noise)
    assert "no better than their mean" in told(noise, "--no-nested")
    assert "not clearly better than" not in told(PLACES)
    assert "no better than their mean" not in told(PLACES, "--no-nested")


def test_a_tie_under_another_rule_says_what_it_is_a_tie_in(capsys):
    assert main(["race", "--data", "stand-in", "--rule", "aic", "--shuffle", "--no-nested"]) == 0
    assert "Backward and Stepwise tie on AIC." in " ".join(capsys.readouterr().out.split())


def test_a_perfect_fit_is_refused_with_its_columns(told):
    exact = NUMBERS.assign(y=NUMBERS.a - NUMBERS.b)
    for command in ("race", "subsets"):
        assert "features (a, b) fit" in told(exact, "--rule", "aic", command=command, status=2)


def test_every_faulty_column_is_named_at_once(told):
    days = pd.Series(CITY).replace(5, "5+")
    text = told(PLACES.assign(days=days, nights=days), status=2)
    assert 'column "days": "5+" is not a number' in text
    assert 'treat it as a category. There are such cells in "nights" too.' in text


def test_many_incomplete_rows_stay_and_the_other_way_is_named(told):
    gappy = PLACES.assign(a=PLACES.a.mask(CITY < 2))
    text = told(gappy)
    assert "Kept 30 incomplete rows. Empty cells: “a” (30)." in text
    assert "--missing drop" in text
    assert "Dropped 30 of 90 rows as incomplete" in told(gappy, "--missing", "drop")


def test_results_that_the_rows_cannot_give_are_explained(told):
    wide = pd.DataFrame(np.random.RandomState(1).standard_normal((15, 13))).add_prefix("x")
    wide = wide.assign(y=3 * wide.x0 + wide.pop("x12"))
    assert "Backward has no nested score" in told(wide.iloc[:, 2:])
    assert "largest models are missing" in told(wide, command="subsets")
    assert "largest models are missing" not in told(wide.iloc[:, 2:], command="subsets")
