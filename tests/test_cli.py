import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import featrace
from featrace.cli import main
from featrace.data import examples
from tests import hostile


def meter_readings():
    """One column is the sum of two others, but for the rounding of a large number."""
    start, change, noise = np.random.RandomState(0).standard_normal((3, 60))
    table = pd.DataFrame({"before": 1e6 + 10 * start, "change": 10 * change}).round(2)
    table = table.assign(after=table.before + table.change, y=start + change + noise)
    return table.to_csv(index=False, float_format="%.2f")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for key in examples.EXAMPLES:
        (tmp_path / f"{key}.csv").write_bytes(examples.load(key))
    (tmp_path / "hostile.csv").write_text(hostile.table(), encoding="utf-8", newline="")
    (tmp_path / "readings.csv").write_text(meter_readings())

    def run(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return run


def test_the_json_is_the_librarys(run):
    printed = json.loads(run("race --data pair --seed 7 --json").out)
    assert printed == featrace.race(featrace.simulate("pair", seed=7)).to_dict()
    assert printed["truth"] == ["sales", "costs", "rating", "rivals"]
    assert set(printed["methods"]["forward"]["moves"][0]) == {"action", "feature", "value"}


def test_a_file_and_its_data_frame_give_the_same_race(run):
    output = run("race penguins.csv --target body_mass_g --json")
    frame = pd.read_csv("penguins.csv")
    result = featrace.race(frame.drop(columns="body_mass_g"), frame["body_mass_g"])
    assert json.loads(output.out) == result.to_dict()
    assert "Dropped 11 of 344 rows as incomplete. Empty cells: “sex” (11), “bill" in output.err
    assert "shuffled" in output.err


def test_a_saved_sample_repeats_its_race_through_a_pipe():
    command = [sys.executable, "-m", "featrace"]
    rows = subprocess.check_output([*command, "sample", "stand-in", "--seed", "3"])
    line = "race - --target price --no-shuffle --json"
    piped = json.loads(subprocess.check_output([*command, *line.split()], input=rows))
    for method, record in (
        featrace.race(featrace.simulate("stand-in", 3)).to_dict()["methods"].items()
    ):
        assert piped["methods"][method]["moves"] == record["moves"]


@pytest.mark.parametrize(
    "source",
    [
        "--data stand-in",
        "--data noise --threshold 0.9",
        "penguins.csv --target body_mass_g --keep island",
        "longley.csv --target TOTEMP --rule bic",
        "hitters.csv --target Salary --no-shuffle --folds 4 --category Years",
        "hostile.csv --target +y",
        "readings.csv --target y --keep before --keep change --keep after",
    ],
)
def test_the_exported_script_reproduces_the_scores(run, source, tmp_path):
    methods = json.loads(run(f"race {source} --json --export out").out)["methods"]
    printed = subprocess.check_output([sys.executable, *Path("out").glob("*.py")], text=True)
    scores = {line.split()[0]: float(line.split()[1]) for line in printed.splitlines()}
    assert scores == pytest.approx({name: one["cv_r2"] for name, one in methods.items()}, abs=1e-9)
    table = pd.read_csv(*Path("out").glob("*-result.csv"), index_col="name")
    assert table.loc["(intercept)", "forward"] == pytest.approx(methods["forward"]["intercept"])


def test_an_export_overwrites_nothing(run):
    run("race --data few --export out")
    assert "exists already" in run("race --data few --rule bic --export out", 2).err


def test_subsets_and_the_lasso_print_the_librarys_answers(run):
    sample = featrace.simulate("pair")
    best = json.loads(run("subsets --data pair --rule bic --json").out)
    assert best == featrace.subsets(sample, rule="bic")
    assert best["best"][3]["features"] == list(sample.truth)
    assert json.loads(run("lasso --data pair --json").out) == featrace.lasso(sample)
    assert "sales, costs, rating, rivals" in run("subsets --data pair").out
    assert "rating, rivals" in run("lasso --data pair").out


@pytest.mark.parametrize("command", ["race", "subsets", "lasso"])
def test_names_cannot_drive_the_terminal(run, command):
    output = run(f"{command} hostile.csv --target +y")
    assert "\\x1b[2J" in output.out
    assert "\x1b" not in output.out + output.err


def test_a_terminal_gets_colour(run, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\x1b[1;34mForward" in run("race --data few").out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("race", "either a FILE"),
        ("race --data nope", "few, most"),
        ("race --data few --seed -1", "seed"),
        ("race --data few --exclude pets", "does not go with"),
        ("race --data few --folds 1", "folds"),
        ("race missing.csv --target y", "missing.csv: No such file"),
        ("race . --target y", "directory"),
        ("race hitters.csv", "--target"),
        ("race hitters.csv --target salry", "Salary"),
        ("race penguins.csv --target species", "cannot be the target"),
        ("race hitters.csv --target Salary --keep Hits --exclude Hits", "both forced in and left out"),
        ("subsets --data noise", "1,073,741,824 models"),
        ("serve --port 99999", "cannot be used"),
    ],
)
def test_bad_input_gets_a_short_message_and_status_2(run, line, words):
    output = run(line, 2)
    assert words in output.err
    assert output.out == ""


def test_letter_case_does_not_hide_a_column(run):
    assert json.loads(run("race longley.csv --target totemp --json").out)["target"] == "TOTEMP"
