import json
import os
import shlex
import subprocess
import sys

import pandas as pd
import pytest

import featrace
from featrace.cli import console
from featrace.data.simulated.recipes import RECIPES
from featrace.engine.rules import RULES
from featrace.selector import StepwiseSelector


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


def test_subsets_and_the_lasso_print_the_librarys_answers(run):
    sample = featrace.simulate("pair")
    best = json.loads(run("subsets --data pair --rule bic --json").out)
    assert best == featrace.subsets(sample, rule="bic")
    assert best["best"][3]["features"] == list(sample.truth)
    detail = json.loads(run("subsets --data pair --json --detail").out)
    assert detail["by_size"] == featrace.subsets(sample).by_size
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
        (
            "race hitters.csv --target Salary --keep Hits --exclude Hits",
            "both forced in and left out",
        ),
        ("subsets --data noise", "1,073,741,824 models"),
        ("race hitters.csv --target Salary --rule acc", "aic, aicc"),
        ("race hitters.csv --target Salary --na Hits", "--na age=999"),
        ("race hitters.csv --target Salary --group League --shuffle", "huffle"),
        ("race --data few --group pets", "--group does not go with"),
        ("race --data few --family logistic", "raced as linear"),
        ("stability --data few --resamples 0", "from 1 to 10000,"),
        ("serve --port 99999", "cannot be used"),
    ],
)
def test_bad_input_gets_a_short_message_and_status_2(run, line, words):
    output = run(line, 2)
    assert words in output.err
    assert output.out == ""


def test_letter_case_does_not_hide_a_column(run):
    assert json.loads(run("race longley.csv --target totemp --json").out)["target"] == "TOTEMP"


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("--missing drop", {"missing": "drop"}),
        ("--na visits=0 --na visits=1", {"na": {"visits": [0, 1]}}),
        ("--as-is age", {"as_is": "age"}),
        ("--exclude dose --category visits", {"exclude": ["dose"], "category": "visits"}),
        ("--include subject_id --keep ward", {"include": "subject_id", "keep": "ward"}),
        ("--group ward", {"groups": "ward"}),
        ("--time visits", {"time": "visits"}),
        ("--shuffle --folds 4", {"shuffle": True, "folds": 4}),
        ("--no-shuffle", {"shuffle": False}),
        ("--fold-seed 3", {"fold_seed": 3}),
        ("--rule aicc", {"rule": "aicc"}),
        ("--size 1", {"size": 1}),
        ("--exclude-row 2 --exclude-row 9", {"exclude_rows": [1, 8]}),
    ],
)
def test_a_choice_gives_one_answer_in_every_interface(run, line, options):
    def stepwise(line):
        printed = run(f"race clinic.csv --target y --exclude ill --no-nested --json {line}").out
        return json.loads(printed)["methods"]["stepwise"]

    X = pd.read_csv("clinic.csv").drop(columns="ill")
    y, expected = X.pop("y"), stepwise(line)
    assert expected != stepwise("")
    chosen, selector = featrace.select(X, y, **options), StepwiseSelector(**options).fit(X, y)
    assert chosen.features == selector.get_feature_names_out().tolist() == expected["features"]
    assert [chosen.cv_r2, selector.cv_r2_] == pytest.approx([expected["cv_r2"]] * 2, abs=1e-12)


@pytest.mark.parametrize("family", [None, "linear"])
def test_two_values_are_raced_as_logistic_unless_linear_is_asked_for(run, family):
    option = f"--family {family}" if family else ""
    printed = json.loads(run(f"race clinic.csv --target ill --no-nested --json {option}").out)
    X = pd.read_csv("clinic.csv")
    result = featrace.race(X, X.pop("ill"), family=family)
    assert printed["family"] == result.family == (family or "logistic")
    assert printed["methods"]["forward"]["cv_r2"] == pytest.approx(result.methods["forward"].cv_r2)


def test_stability_prints_the_librarys_answer(run):
    printed = json.loads(run("stability --data pair --rule bic --resamples 12 --json").out)
    assert printed == featrace.stability(featrace.simulate("pair"), rule="bic", resamples=12)
    assert printed["resamples"] == 12
    assert "rivals" in run("stability --data pair --resamples 12").out


def test_the_option_that_a_note_names_answers_it(run):
    line = "race clinic.csv --target y --no-nested --json"
    note = next(note for note in run(line).err.splitlines() if "999" in note)
    option = note[note.index("--") : -1]
    assert shlex.split(option) == ["--as-is", "age"]
    assert "999" not in run(f"{line} {option}").err


def test_a_column_that_is_not_found_comes_with_the_assumed_encoding(run, tmp_path):
    rows = "".join(f"{n % 7},{n * n % 11}\n" for n in range(30))
    (tmp_path / "ru.csv").write_bytes(f"возраст,балл\n{rows}".encode("cp1251"))
    assert "--encoding" in run("race ru.csv --target балл", 2).err
    printed = run("race ru.csv --target балл --encoding cp1251 --no-nested --json").out
    assert json.loads(printed)["features"] == ["возраст"]


def test_help_needs_no_numpy_and_survives_a_windows_pipe():
    command = [sys.executable, "-X", "importtime", "-m", "featrace", "race", "--help"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "COLUMNS": "200"}
    shown = subprocess.run(command, capture_output=True, check=True, env=environment)
    assert b"numpy" not in shown.stderr
    words = shown.stdout.decode().replace(",", " ").split()
    assert [name for name in (*RULES, *RECIPES, "α") if name not in words] == []


def test_the_version_is_the_librarys(run, capsys):
    with pytest.raises(SystemExit):
        run("--version")
    assert capsys.readouterr().out == f"featrace {featrace.__version__}\n"


def test_piped_progress_appears_after_a_second_even_across_short_jobs(monkeypatch, capsys):
    now = [0.0]
    monkeypatch.setattr(console, "monotonic", lambda: now[0])

    def job():
        now[0] += 0.6
        yield 0.5

    console.start_clock(0.0)
    for label in ("Reading", "Racing", "Scoring"):
        console.run(label, job())
    assert capsys.readouterr().err == "Racing: 50%\n"


def test_long_work_says_so_before_it_starts(run, monkeypatch):
    assert "may take" not in run("race --data few --json").err
    monkeypatch.setattr("featrace.analysis.durations.LONG", 0)
    first = run("race --data few --json").err.splitlines()[0]
    assert first.startswith("This may take")
    assert "--no-nested" in first
    with pytest.warns(RuntimeWarning, match="This may take") as caught:
        featrace.select(featrace.simulate("few"))
    assert caught[0].filename == __file__
