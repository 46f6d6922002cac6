import json
import runpy
import sys
from pathlib import Path

import pandas as pd
import pytest

from featrace.cli import analyse, saving


@pytest.fixture
def check(capsys, monkeypatch):
    """Run an exported script, and read the scores that it prints."""

    def check(script, *arguments):
        monkeypatch.setattr(sys, "argv", [str(script), *arguments])
        runpy.run_path(str(script))
        lines = capsys.readouterr().out.splitlines()
        return {name: float(score) for name, score in map(str.split, lines)}

    return check


@pytest.mark.parametrize(
    "source",
    [
        "--data stand-in",
        "--data noise --threshold 0.9",
        "--data few --fold-seed 4",
        "--data yes-no",
        "--data yes-no --threshold 0.9",
        "penguins.csv --target body_mass_g --keep island --missing keep",
        "penguins.csv --target sex --fold-seed 2",
        "longley.csv --target TOTEMP --rule bic",
        "hitters.csv --target Salary --no-shuffle --folds 4 --category Years",
        "hostile.csv --target +y",
        "readings.csv --target y --keep before --keep change --keep after",
        "clinic.csv --target y",
        "clinic.csv --target y --time visits --folds 3",
        "clinic.csv --target ill --exclude y --keep dose --keep ward",
        "clinic.csv --target ill --shuffle --folds 40",
        "clinic.csv --target ill --family linear",
    ],
)
def test_the_exported_script_reproduces_the_scores(run, check, source):
    result = json.loads(run(f"race {source} --json --no-nested --export out").out)
    methods = result["methods"]
    expected = {name: one["cv_r2"] for name, one in methods.items()}
    # A logistic fit is iterated, and its scores are promised to 1e-6.
    tolerance = 1e-9 if result["family"] == "linear" else 1e-6
    assert check(*Path("out").glob("*.py")) == pytest.approx(expected, abs=tolerance)
    table = pd.read_csv(*Path("out").glob("*-result.csv"), index_col="name")
    assert table.loc["(intercept)", "forward"] == pytest.approx(methods["forward"]["intercept"])


def test_files_are_named_for_their_data_and_seed(run):
    for source in ("--data pair --seed 7", "hitters.csv --target Salary --fold-seed 2"):
        run(f"race {source} --no-nested --export out")
    assert {path.name for path in Path("out").iterdir()} == {
        f"featrace-{data}-{ending}"
        for data in ("pair-7", "hitters-Salary-folds-2")
        for ending in ("rows.csv", "result.csv", "result.json", "check.py")
    }


@pytest.mark.parametrize("other", ["--data few --noise 2", "--data few --rows 100", "--data pair"])
def test_the_script_refuses_another_races_rows(run, check, other):
    run("race --data few --no-nested --export ours")
    run(f"race {other} --no-nested --export theirs")
    with pytest.raises(SystemExit, match="does not hold the rows of this race"):
        check("ours/featrace-few-1-check.py", *map(str, Path("theirs").glob("*-rows.csv")))


def test_the_result_says_what_was_raced(run):
    run("race clinic.csv --target y --exclude ill --keep ward --rule bic --no-nested --export .")
    table = pd.read_csv("featrace-clinic-y-result.csv")
    said = table[table["kind"] == "input"].groupby("name")["text"].agg(list)
    assert (said["target"], said["rule"], said["keep"]) == (["y"], ["bic"], ["ward"])
    assert said["left_out"] == ["ill", "subject_id"]
    assert "same “subject_id” share a fold" in said["folds"][0]


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--export out", "exists already"),
        ("--export hitters.csv/out", "not a folder"),
        ("--report hitters.csv", "not an HTML file"),
        ("--report out", "is a folder"),
    ],
)
def test_a_place_that_cannot_be_written_is_refused_before_the_race(run, monkeypatch, option, words):
    run("race --data few --no-nested --export out")
    monkeypatch.delattr(analyse, "run_race")
    assert words in run(f"race --data few --rule bic {option}", 2).err


def test_a_failed_export_leaves_no_file(tmp_path):
    def full_disk():
        yield b"half"
        raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        saving.save(tmp_path, {"first.csv": [b"whole"], "second.csv": full_disk()})
    assert list(tmp_path.iterdir()) == []


def test_a_refused_race_makes_no_folder(run):
    run("race hitters.csv --target salry --export out", 2)
    assert not Path("out").exists()


def test_the_report_is_one_file_and_replaces_an_earlier_one(run):
    for data, feature in (("few", "study"), ("pair", "rivals")):
        run(f"race --data {data} --no-nested --report out/report.html")
        assert feature in Path("out/report.html").read_text("utf-8")
    assert [path.name for path in Path("out").iterdir()] == ["report.html"]


@pytest.mark.parametrize(("first", "again"), [("", ""), ("--time visits", "--time time_id")])
def test_exported_rows_repeat_their_race(run, first, again):
    rest = "--target y --no-nested --json"
    raced = json.loads(run(f"race clinic.csv {rest} {first} --export .").out)
    repeated = json.loads(run(f"race featrace-clinic-y-rows.csv {rest} {again}").out)
    assert repeated["features"] == raced["features"]
    assert repeated["methods"]["forward"]["moves"] == raced["methods"]["forward"]["moves"]
