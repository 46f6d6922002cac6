import ast
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import featrace
from featrace.analysis.honest import honest_scores
from featrace.analysis.record import record_race
from featrace.analysis.stability import bootstrap
from featrace.jobs import finish
from featrace.view.report import report_html
from tests import hostile
from tests.races import Parsed
from tests.shown import Shown, number, text_of

EXAMPLE = Path(__file__).parents[2] / "examples" / "hitters.ipynb"


def report_of(result, resamples=40):
    race = result._race
    record = finish(record_race(race, finish(honest_scores(race))))
    return report_html(record._replace(survey=finish(bootstrap(race, resamples))))


VIEWS = {
    "race": lambda *data, **options: featrace.race(*data, **options)._repr_html_(),
    "select": lambda *data, **options: featrace.select(*data, **options)._repr_html_(),
    "subsets": lambda *data, **options: featrace.subsets(*data, **options)._repr_html_(),
    "lasso": lambda *data, **options: featrace.lasso(*data, **options)._repr_html_(),
    "stability": lambda *data, **options: featrace.stability(
        *data, resamples=3, **options
    )._repr_html_(),
    "report": lambda *data, **options: report_of(featrace.race(*data, **options), 3),
}


@pytest.mark.parametrize("view", VIEWS)
def test_names_stay_text(view):
    table = pd.read_csv(io.StringIO(hostile.table()))
    page = Parsed(VIEWS[view](table.iloc[:, :-1], table.iloc[:, -1]))
    assert hostile.NAMES[0] in page.text
    assert not {"img", "script", "link"} & set(page.tags)
    assert not [name for name, _ in page.attributes if name.startswith(("on", "src", "href"))]


@settings(max_examples=25)
@given(
    st.sampled_from(sorted(VIEWS)),
    st.sampled_from([6, 12, 40]),
    st.sampled_from([1, 2, 7]),
    st.sampled_from([0, 1, 1e9]),
    st.sampled_from([1e-12, 1, 1e15]),
    st.sampled_from([(), (0,)]),
)
def test_every_chart_of_any_table_has_finite_marks_and_a_text_equivalent(
    view, rows, columns, signal, unit, keep
):
    random = np.random.default_rng(rows + columns)
    X = random.normal(size=(rows, columns))
    page = Shown(VIEWS[view](X, unit * (signal * X[:, 0] + random.normal(size=rows)), keep=keep))
    for element in page.root.iter():
        assert not re.search(r"\b(nan|inf)\b", " ".join(map(str, element.attrib.values())))
    assert not re.search(r"\b(nan|inf)\b", page.text)
    for area in page.all("area"):
        assert area[0].get("role") == "img"
        assert re.search(r"\d", area[0].get("aria-label"))


def test_the_report_has_every_part_and_the_librarys_numbers():
    sample = featrace.simulate("pair")
    result = featrace.race(sample.X, sample.y, names=sample.names)
    page, winner = Shown(report_of(result)), result.methods[result.winner]
    assert len(page.root.findall(".//section")) == 8
    terms = page.table("Coefficients")
    for name, estimate in winner.coefficients.items():
        assert number(terms[name]["Estimate"]) == pytest.approx(estimate, rel=1e-3)
        assert " to " in terms[name]["95% interval"]
    honest = page.table("The honest score")[result.winner.capitalize()]["Nested CV R²"]
    assert number(honest) == pytest.approx(winner.honest_r2, abs=5e-4)
    path = page.chart("CV R²").marks(f"line {result.winner}")
    assert path[-1] == pytest.approx([len(winner.features), winner.cv_r2], abs=0.02)
    assert "40 bootstrap resamples" in text_of(page.all("methods")[0])


def test_a_race_in_a_notebook_has_its_paths_honest_score_and_coefficients():
    result = featrace.race(featrace.simulate("stand-in"))
    page = Shown(result._repr_html_())
    paths = {path.get("data-method"): text_of(path) for path in page.all("paths")[0]}
    assert re.search(r"\+rooms.*−rooms", paths["stepwise"])
    for method, selection in result.methods.items():
        shown = page.table("The honest score")[method.capitalize()]["R² on new rows"]
        assert number(shown) == pytest.approx(selection.honest_r2, abs=5e-4)
    assert list(page.table("Coefficients"))[1:] == result.methods[result.winner].features


@pytest.mark.parametrize("view", ["subsets", "lasso"])
def test_without_its_stylesheet_a_notebook_hides_the_charts_and_keeps_the_tables(view):
    page = Shown(VIEWS[view](featrace.simulate("few")))
    (hidden,) = (one for one in page.root.iter() if "hidden" in one.attrib)
    assert page.all("plot")
    assert set(page.all("plot")) <= set(hidden.iter())
    assert page.root.find(".//table") is not None
    assert hidden.find(".//table") is None


def test_a_notebook_view_loads_none_of_the_page():
    code = """
import sys, featrace
sample = featrace.simulate("few")
for run in featrace.race, featrace.subsets, featrace.lasso:
    run(sample)._repr_html_()
print([name for name in sys.modules if name.startswith(("featrace.lab", "featrace.view.html.race"))])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_example_notebook_runs_and_its_text_is_true():
    names, shown = {}, []
    for cell in json.loads(EXAMPLE.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            *statements, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(statements, []), EXAMPLE.name, "exec"), names)
            shown.append(eval(compile(ast.Expression(last.value), EXAMPLE.name, "eval"), names))
    assert (len(names["everyone"]), shown[0]) == (322, (263, 19))
    assert all("<table" in output._repr_html_() for output in shown[1:])
    # The book's own sizes, and its three different models of seven features.
    choices = names["best"].by_size["choices"]
    assert [choices[name] for name in ("bic", "cp", "adjr2", "one_se")] == [6, 10, 11, 4]
    assert len(set(map(tuple, names["seven"].values()))) == 3
    race = names["race"]
    (features,) = {tuple(selection.features) for selection in race.methods.values()}
    assert (len(features), round(names["model"].cv_r2, 2)) == (8, 0.46)
    scores = Shown(race._repr_html_()).table("The honest score")
    honest, full = (
        number(scores[n]["Nested CV R²"]) for n in ("Taking the winner", "Every feature")
    )
    assert round(honest, 2) == 0.35 <= full
    forward = names["again"]["methods"]["forward"]
    assert len(forward["models"]) > 100
    assert min(forward["inclusion"][name] for name in ("PutOuts", "Division")) > 0.7
    assert {"CRuns", "CRBI"} in [set(pair["features"]) for pair in forward["stand_ins"]]
