"""The manual's samples run, and its tables name what the product has."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import featrace
from featrace.api.options import DEFAULTS
from featrace.cli import main
from featrace.lab import link

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(language):
    return [
        pytest.param(code, id=page.stem)
        for page in PAGES
        for code in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
        if "build.py" not in code
    ]


@pytest.mark.parametrize("code", samples("python"))
def test_a_python_sample_runs(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("code", samples("sh"))
def test_a_shell_sample_runs(code, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for line in code.splitlines():
        subprocess.run(line, shell=True, check=True, cwd=tmp_path, env=os.environ | {"PATH": path})


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_every_link_key_is_documented():
    table = (ROOT / "docs/links.md").read_text("utf-8")
    assert [key for key in link.OPTIONS if not re.search(rf"^\|[^|]*`{key}`", table, re.M)] == []


@pytest.mark.parametrize("command", ["race", "stability"])
def test_every_option_is_in_the_reference(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    flags = set(re.findall(r"--[a-z][a-z-]*[a-z]\b(?!-)", capsys.readouterr().out))
    assert "--target" in flags
    assert [flag for flag in flags if flag not in reference] == []
    assert [name for name in DEFAULTS if f"`{name}=" not in reference] == []


def test_every_key_of_the_json_is_in_the_reference():
    sample, reference = featrace.simulate("few"), (ROOT / "docs/reference.md").read_text("utf-8")
    results = [featrace.race(sample).to_dict(), featrace.stability(sample, resamples=5)]
    results += [result["methods"]["forward"] for result in results]
    results += [featrace.subsets(sample), featrace.lasso(sample)]
    assert {key for result in results for key in result if f"`{key}`" not in reference} == set()
